#include "geometry/import/vtk/vtk.h"

#include "geometry/base/array.h"
#include "geometry/import/vtk/polydata.h"
#include "geometry/import/vtk/structured.h"
#include "geometry/import/vtk/unstructured.h"

static const struct {
    const char *name;
    bool (*read)(struct vtk_scanner *scanner);
} datasets[] = {
    {"POLYDATA", vtk_polydata_read},
    {"UNSTRUCTURED_GRID", vtk_unstructured_read},
    {"STRUCTURED_GRID", vtk_structured_grid_read},
    {"RECTILINEAR_GRID", vtk_rectilinear_grid_read},
    {"STRUCTURED_POINTS", vtk_structured_points_read},
};

static bool read_signature(struct reader *reader) {
    struct span line = span_of(""), word;
    while (span_length(line) == 0 && text_next_line(&reader->text, &line))
        line = span_trim(line);
    if (span_starts_with(line, "<?xml") || span_starts_with(line, "<VTKFile"))
        return READER_FAIL(reader, "this is XML VTK, not legacy VTK; rename it to end as its kind "
                                   "does, such as .vtp or .vtu, or convert it in ParaView");
    if (span_starts_with(line, "#")) {
        line.begin++;
        if (span_next_word(&line, &word) && span_is(word, "vtk"))
            return true;
    }
    return READER_FAIL(reader, "not a VTK file: it does not begin with \"# vtk DataFile Version\"");
}

static bool take_encoding(struct vtk_scanner *scanner) {
    scanner->is_binary = vtk_take_keyword(scanner, "BINARY");
    return scanner->is_binary || vtk_take_keyword(scanner, "ASCII");
}

/* The title is one line of free text, which may be empty or look like keywords. */
static bool read_title_and_encoding(struct vtk_scanner *scanner) {
    struct span title = span_of(""), word;
    bool has_title = text_next_line(&scanner->reader->text, &title);
    if (take_encoding(scanner))
        return true;
    /* A blank line that an editor put before the title. */
    if (has_title && span_length(span_trim(title)) == 0 && vtk_next_word(scanner, &word)) {
        scanner->line.begin = scanner->line.end;
        if (take_encoding(scanner))
            return true;
    }
    return READER_FAIL(scanner->reader, "a line of title and then ASCII or BINARY must follow the "
                                        "first line");
}

bool vtk_read(struct reader *reader) {
    struct vtk_scanner scanner = {.reader = reader, .file_size = span_length(reader->text.rest)};
    struct span kind;
    if (!read_signature(reader) || !read_title_and_encoding(&scanner) ||
        !vtk_expect_keyword(&scanner, "DATASET") || !vtk_expect_word(&scanner, "DATASET", &kind))
        return false;
    for (size_t index = 0; index < ARRAY_COUNT(datasets); index++)
        if (span_is(kind, datasets[index].name))
            return datasets[index].read(&scanner);
    return reader_unexpected(
        reader, kind,
        "POLYDATA, UNSTRUCTURED_GRID, STRUCTURED_GRID, RECTILINEAR_GRID or STRUCTURED_POINTS");
}
