#include <libdeflate.h>
#include <lz4.h>
#include <lzma.h>
#include <nettle/base64.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/geometry/mesh_checks.h"

#define FILE_OF(type, attributes, body)                                                            \
    "<VTKFile type='" type "'><" type " " attributes ">\n" body "</" type "></VTKFile>"
#define NAMED(name, numbers) "<DataArray type='Int32' Name='" name "'>" numbers "</DataArray>\n"
#define POINTS(numbers)                                                                            \
    "<Points><DataArray type='Float32' NumberOfComponents='3' format='ascii'>" numbers             \
    "</DataArray></Points>\n"
#define CELLS(points, ends, types, more)                                                           \
    "<Cells>" NAMED("connectivity", points) NAMED("offsets", ends) NAMED("types", types) more      \
        "</Cells>"
#define PIECE(point_count, cell_count, body)                                                       \
    "<Piece NumberOfPoints='" #point_count "' NumberOfCells='" #cell_count "'>" body "</Piece>"
#define GRID(body) FILE_OF("UnstructuredGrid", "", body)
#define BOX_POINTS(low, high)                                                                      \
    POINTS(#low " 0 0 " #high " 0 0 " #low " 1 0 " #high " 1 0 " #low " 0 1 " #high " 0 1 " #low   \
                " 1 1 " #high " 1 1")
#define VOXEL(low, high, data)                                                                     \
    PIECE(8, 1, BOX_POINTS(low, high) CELLS("0 1 2 3 4 5 6 7", "8", "11", "") "" data)
#define TETRAHEDRON(faces) GRID(PIECE(8, 1, BOX_POINTS(0, 1) CELLS("0 1 2 4", "4", "42", faces)))
#define GHOSTS(numbers) "<CellData>" NAMED("vtkGhostType", numbers) "</CellData>"
#define BLOCKS(body) FILE_OF("vtkMultiBlockDataSet", "", body)
#define TETRAHEDRON_AREA 2.3660254

enum { INLINE, APPENDED, RAW, PLACE_COUNT };
enum { PLAIN, ZLIB, LZ4, LZMA, COMPRESSOR_COUNT };
enum { BLOCK_SIZE = 24, ROOM = 2048 };

struct encoding {
    int place, compressor;
    size_t header_size;
    bool is_big_endian;
};

struct buffer {
    char bytes[ROOM];
    size_t size;
};

static void put_integer(struct buffer *buffer, size_t value, size_t size, bool is_big_endian) {
    for (size_t index = 0; index < size; index++)
        buffer->bytes[buffer->size++] =
            (char)(value >> 8 * (is_big_endian ? size - 1 - index : index));
}

static size_t pack(int compressor, const char *bytes, size_t size, char *packed) {
    size_t packed_size = 0;
    if (compressor == ZLIB) {
        struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(1);
        packed_size = libdeflate_zlib_compress(deflater, bytes, size, packed, ROOM / 8);
        libdeflate_free_compressor(deflater);
    } else if (compressor == LZ4) {
        packed_size = (size_t)LZ4_compress_default(bytes, packed, (int)size, ROOM / 8);
    } else {
        assert_int_equal(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, (const uint8_t *)bytes,
                                                 size, (uint8_t *)packed, &packed_size, ROOM / 8),
                         LZMA_OK);
    }
    return packed_size;
}

/* An array of Int16, with its header. */
static void put_array(struct buffer *out, struct encoding encoding, const int *numbers,
                      size_t count) {
    struct buffer plain = {0}, parts[2] = {0};
    for (size_t index = 0; index < count; index++)
        put_integer(&plain, (size_t)numbers[index], 2, encoding.is_big_endian);
    size_t header[8] = {plain.size}, header_count = 1;
    if (encoding.compressor == PLAIN) {
        parts[1] = plain;
    } else {
        header[0] = (plain.size + BLOCK_SIZE - 1) / BLOCK_SIZE;
        header[header_count++] = BLOCK_SIZE;
        header[header_count++] = plain.size % BLOCK_SIZE;
        for (size_t start = 0; start < plain.size; start += BLOCK_SIZE)
            parts[1].size += header[header_count++] =
                pack(encoding.compressor, plain.bytes + start,
                     plain.size - start < BLOCK_SIZE ? plain.size - start : BLOCK_SIZE,
                     parts[1].bytes + parts[1].size);
    }
    for (size_t index = 0; index < header_count; index++)
        put_integer(parts, header[index], encoding.header_size, encoding.is_big_endian);
    for (struct buffer *part = parts; part < parts + 2; part++) {
        if (encoding.place == RAW)
            memcpy(out->bytes + out->size, part->bytes, part->size);
        else
            base64_encode_raw(out->bytes + out->size, part->size, (const uint8_t *)part->bytes);
        out->size += encoding.place == RAW ? part->size : BASE64_ENCODE_RAW_LENGTH(part->size);
    }
}

/* A box of 3 by 2 by 1. The caller frees it. */
static char *encode_box(struct encoding encoding, size_t *size) {
    static const char *const compressors[] = {"", "vtkZLibDataCompressor", "vtkLZ4DataCompressor",
                                              "vtkLZMADataCompressor"};
    static const struct {
        const char *before, *name;
        int numbers[24];
        size_t count;
    } arrays[] = {{"<Points>",
                   "p",
                   {-1, 0, 0, 2, 0, 0, -1, 2, 0, 2, 2, 0, -1, 0, 1, 2, 0, 1, -1, 2, 1, 2, 2, 1},
                   24},
                  {"</Points><Cells>", "connectivity", {0, 1, 2, 3, 4, 5, 6, 7}, 8},
                  {"", "offsets", {8}, 1},
                  {"", "types", {11}, 1}};
    char *text = NULL;
    FILE *file = open_memstream(&text, size);
    assert_non_null(file);
    (void)fprintf(
        file,
        "<VTKFile type='UnstructuredGrid' compressor='%s' header_type='UInt%zu' byte_order="
        "'%sEndian'><UnstructuredGrid><Piece NumberOfPoints='8' NumberOfCells='1'>",
        compressors[encoding.compressor], 8 * encoding.header_size,
        encoding.is_big_endian ? "Big" : "Little");
    struct buffer appended = {0};
    for (size_t index = 0; index < ARRAY_COUNT(arrays); index++) {
        struct buffer own = {0};
        size_t offset = appended.size;
        put_array(encoding.place == INLINE ? &own : &appended, encoding, arrays[index].numbers,
                  arrays[index].count);
        (void)fprintf(
            file, "%s<DataArray type='Int16' Name='%s' format='%s' offset='%zu'>\n%s\n</DataArray>",
            arrays[index].before, arrays[index].name,
            encoding.place == INLINE ? "binary" : "appended", offset, own.bytes);
    }
    (void)fprintf(file, "</Cells></Piece></UnstructuredGrid><AppendedData encoding='%s'>\n_",
                  encoding.place == RAW ? "raw" : "base64");
    (void)fwrite(appended.bytes, 1, appended.size, file);
    (void)fputs("\n</AppendedData></VTKFile>", file);
    assert_int_equal(fclose(file), 0);
    return text;
}

static void every_encoding_gives_the_same_box(void **state) {
    struct reading *reading = *state;
    for (int kind = 0; kind < 4 * PLACE_COUNT * COMPRESSOR_COUNT; kind++) {
        struct encoding encoding = {kind / 4 % PLACE_COUNT, kind / 4 / PLACE_COUNT,
                                    kind & 1 ? 8 : 4, kind & 2};
        size_t size = 0;
        char *text = encode_box(encoding, &size), name[16];
        (void)snprintf(name, sizeof name, "%d.VTU", kind);
        const char *path = scratch_write_bytes(&reading->scratch, name, text, size);
        free(text);
        const struct mesh *mesh = read_file(reading, path);
        assert_near(total_area(mesh), 22, 0);
        assert_vec3(mesh->lower, -1, 0, 0);
    }
}

static void damage_is_an_error_or_harmless(void **state) {
    struct reading *reading = *state;
    uint64_t seed = 1;
    for (int compressor = 0; compressor < COMPRESSOR_COUNT; compressor++) {
        size_t size = 0;
        char *text =
            encode_box((struct encoding){compressor % PLACE_COUNT, compressor, 8, false}, &size);
        for (int trial = 0; trial < 150; trial++) {
            size_t place = random_below(&seed, size);
            char byte = text[place], name[16];
            bool is_cut = trial % 5 == 0;
            text[place] = (char)random_below(&seed, 256);
            (void)snprintf(name, sizeof name, "%d_%d.vtu", compressor, trial);
            const struct mesh *mesh = try_file(
                reading, scratch_write_bytes(&reading->scratch, name, text, is_cut ? place : size));
            text[place] = byte;
            assert_true(mesh ? !is_cut : reading->err.kind == ERROR_INPUT);
            if (mesh)
                assert_sound(mesh);
        }
        free(text);
    }
}

static void every_dataset_has_its_outer_surface(void **state) {
    static const struct {
        const char *name, *text;
        double area;
    } files[] = {
        {"a.vtp",
         "\xEF\xBB\xBF\r\n<?xml version='1.0'?>" FILE_OF(
             "PolyData", "",
             "<Piece NumberOfPoints='8' NumberOfPolys='1' NumberOfStrips='1' "
             "NumberOfLines='1'>" BOX_POINTS(0, 2) "<Strips>" NAMED("connectivity", "4 5 6 7")
                 NAMED("offsets", "4") "</Strips><Polys>" NAMED("connectivity", "0 1 2")
                     NAMED("offsets", "3") "</Polys><Lines>" NAMED("connectivity", "0 4")
                         NAMED("offsets", "2") "</Lines></Piece>"),
         3},
        {"a.vti", FILE_OF("ImageData", "Spacing='1 2 3'", "<Piece Extent='-1 0 4 5 0 1'/>"), 22},
        {"a.vtr",
         FILE_OF("RectilinearGrid", "WholeExtent='0 2 0 1 0 0'",
                 "<Piece><Coordinates>" NAMED("x", "0 1 5") NAMED("y", "0 2")
                     NAMED("z", "7") "</Coordinates></Piece>"),
         10},
        {"a.vts",
         FILE_OF("StructuredGrid", "",
                 "<Piece Extent='0 1 0 1 0 1'>" BOX_POINTS(
                     0, 1) "</Piece><Piece Extent='1 2 0 1 0 1'>" BOX_POINTS(1, 2) "</Piece>"),
         10},
        {"overlap.vti",
         FILE_OF("ImageData", "",
                 "<Piece Extent='0 3 0 1 0 1'/><Piece Extent='0 -1 0 -1 0 -1'/><Piece Extent='2 4 "
                 "0 1 0 1'/>"),
         18},
        {"apart.vti",
         FILE_OF("ImageData", "", "<Piece Extent='0 1 0 1 0 1'/><Piece Extent='2 3 0 1 0 1'/>"),
         12},
        {"blanked.vti",
         FILE_OF("ImageData", "", "<Piece Extent='0 3 0 1 0 1'>" GHOSTS("0 32 0") "</Piece>"), 12},
        {"left.vtu", GRID(VOXEL(0, 1, "")), 6},
        {"right.vtu", GRID(PIECE(0, 0, "") VOXEL(1, 2, "") VOXEL(5, 6, GHOSTS("1"))), 6},
        {"twice.vtu", GRID(VOXEL(0, 1, "") VOXEL(-0, 1, "")), 6},
        {"a.pvtu",
         FILE_OF("PUnstructuredGrid", "", "<Piece Source='left.vtu'/><Piece Source='right.vtu'/>"),
         10},
        {"sub/a.vtm",
         BLOCKS("<Block><DataSet/><DataSet file='../a.pvtu'/></Block><DataSet file='..\\A.vtr'/>"),
         20},
        {"a.vtm", BLOCKS("<DataSet file='a.vti'/><DataSet file='sub/a.vtm'/>"), 42},
        {"old.vtu",
         TETRAHEDRON(NAMED("faces", "4 3 0 2 1 3 0 1 4 3 1 2 4 3 2 0 4")
                         NAMED("faceoffsets", "17")),
         TETRAHEDRON_AREA},
        {"new.vtu",
         TETRAHEDRON(NAMED("face_connectivity", "0 2 1 0 1 4 1 2 4 2 0 4")
                         NAMED("face_offsets", "3 6 9 12") NAMED("polyhedron_to_faces", "3 2 1 0")
                             NAMED("polyhedron_offsets", "4")),
         TETRAHEDRON_AREA},
    };
    for (size_t index = 0; index < ARRAY_COUNT(files); index++)
        assert_near(total_area(read_text(*state, files[index].name, files[index].text)),
                    files[index].area, 1e-6);
}

static void each_piece_keeps_its_own_colours(void **state) {
#define COLOURS(numbers)                                                                           \
    "<CellData><DataArray type='UInt8' Name='c' NumberOfComponents='3'>" numbers                   \
    "</DataArray></CellData>"
    static const char *const texts[] = {
        GRID(VOXEL(0, 1, COLOURS("255 0 0")) VOXEL(1, 2, COLOURS("0 0 255"))),
        FILE_OF(
            "ImageData", "",
            "<Piece Extent='1 2 0 1 0 1'>" COLOURS(
                "0 0 255") "</Piece><Piece Extent='0 1 0 1 0 1'>" COLOURS("255 0 0") "</Piece>")};
    for (size_t index = 0; index < ARRAY_COUNT(texts); index++) {
        const struct mesh *mesh = read_text(*state, "a.vtu", texts[index]);
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            const uint32_t *corners = mesh->triangles[triangle];
            bool is_left = mesh->positions[corners[0]].x + mesh->positions[corners[1]].x +
                               mesh->positions[corners[2]].x <
                           3;
            assert_vec3(corner_color(mesh, triangle, 0), is_left, 0, !is_left);
        }
    }
}

/* The header says: one block, of 1,200,000,000 bytes, packed into 4. */
#define BOMB(count)                                                                                \
    "<VTKFile type='PolyData' compressor='vtkZLibDataCompressor'><PolyData>\n<Piece "              \
    "NumberOfPoints='" #count "'><Points>\n<DataArray type='Float32' format='binary'>"             \
    "AQAAAACMhkcAAAAABAAAAA==AAAAAA==</DataArray></Points></Piece></PolyData></VTKFile>"

static void bad_files_get_their_line_and_cause(void **state) {
    static const struct refusal refusals[] = {
        {"x", 1, "not an XML VTK file"},
        {"# vtk DataFile Version 3.0", 0, "legacy VTK"},
        {"<html/>", 1, "begins with <html>"},
        {"<VTKFile>\n<a>\n</b>", 3, "mismatched tag"},
        {"<VTKFile>\n<Piece>\n1 2", 3, "ends inside <Piece>"},
        {"<VTKFile>\n<AppendedData>_12", 2, "ends inside its appended data"},
        {"\n<!DOCTYPE a [<!ENTITY b 'c'>]><VTKFile/>", 2, "DOCTYPE"},
        {"<VTKFile compressor='zip'/>", 1, "the compressor \"zip\" is not known"},
        {FILE_OF("Table", "", ""), 1, "the type Table is not read"},
        {GRID(PIECE(-1, 0, "")), 2, "NumberOfPoints must be a count"},
        {GRID(PIECE(2000000000, 0, POINTS("0 0 0"))), 2, "holds 3 numbers, but 6000000000"},
        {GRID(PIECE(2, 0, POINTS("0 0 0\n1 0,5 0"))), 3, "decimal point"},
        {GRID(PIECE(1, 0, POINTS("0 nan 0"))), 2, "point 0 has a coordinate that is not finite"},
        {GRID(PIECE(1, 0, POINTS("0 0 0"))), 0, "--radius"},
        {GRID(PIECE(8, 1, BOX_POINTS(0, 1))), 2, "has no <Cells>"},
        {GRID(PIECE(8, 1, BOX_POINTS(0, 1) CELLS("0 1 8", "3", "5", ""))), 3, "uses point 8"},
        {GRID(PIECE(8, 2, BOX_POINTS(0, 1) CELLS("0 1 2", "3 2", "5 5", ""))), 4, "must rise"},
        {GRID(PIECE(8, 1, BOX_POINTS(0, 1) CELLS("0 1 2", "3", "10", ""))), 3, "needs 4"},
        {TETRAHEDRON(""), 3, "no right list of faces"},
        {TETRAHEDRON(NAMED("faces", "1 9 0 1") NAMED("faceoffsets", "4")), 3, "list of faces"},
        {FILE_OF("ImageData", "", "<Piece Extent='0 9999 0 9999 0 9999'/>"), 2, "over the limit"},
        {FILE_OF("ImageData", "", "<Piece/>"), 2, "needs an Extent"},
        {BOMB(3), 3, "holds 300000000 numbers, but 9"},
        {BOMB(100000000), 3, "over the limit"},
        {BLOCKS("<DataSet file='gone.vtu'/>"), 2, "gone.vtu': No such file"},
        {BLOCKS("<Block>\n<DataSet file='./a.vtm'/></Block>"), 3, "files form a cycle"},
    };
    assert_all_refused(*state, "a.vtm", refusals, ARRAY_COUNT(refusals));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(every_encoding_gives_the_same_box),
        READING_TEST(every_dataset_has_its_outer_surface),
        READING_TEST(each_piece_keeps_its_own_colours),
        READING_TEST(bad_files_get_their_line_and_cause),
        READING_TEST(damage_is_an_error_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
