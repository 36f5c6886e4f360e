#include "geometry/import/vtk/xml/xml.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "geometry/base/array.h"
#include "geometry/base/path.h"
#include "geometry/import/common/groups.h"
#include "geometry/import/vtk/surface.h"
#include "geometry/import/vtk/xml/cells.h"
#include "geometry/import/vtk/xml/lattices.h"

enum { MAX_FILE_DEPTH = 16, MAX_FILE_COUNT = 100000 };

/* All the files of one model. */
struct model {
    struct reader *reader;
    struct xml_cells cells;
    struct xml_lattices lattices;
    struct xml_allowance allowance;
    struct stat open_files[MAX_FILE_DEPTH]; /* from the outermost */
    size_t depth, file_count;
    const struct group *groups; /* of the cells that wait in the grid */
    bool has_surface;           /* among those that have left it */
};

static const struct dataset {
    const char *name;
    enum { BY_LATTICE, BY_POLYDATA, BY_CELLS } way;
    enum lattice_kind kind;
} datasets[] = {{"UnstructuredGrid", .way = BY_CELLS},
                {"PolyData", .way = BY_POLYDATA},
                {"StructuredGrid", BY_LATTICE, LATTICE_CURVED},
                {"RectilinearGrid", BY_LATTICE, LATTICE_RECTILINEAR},
                {"ImageData", BY_LATTICE, LATTICE_EVEN}};

static const char *const composites[] = {"vtkMultiBlockDataSet", "vtkMultiPieceDataSet",
                                         "vtkPartitionedDataSet",
                                         "vtkPartitionedDataSetCollection"};

static bool read_open_file(struct model *model);

static bool check_file(struct model *model, const char *path) {
    struct reader *reader = model->reader;
    struct stat status;
    char reason[128];
    if (stat(path, &status) != 0)
        return READER_FAIL(reader, "cannot read '%s': %s", path,
                           strerror_r(errno, reason, sizeof reason));
    for (size_t outer = 0; outer < model->depth; outer++)
        if (model->open_files[outer].st_dev == status.st_dev &&
            model->open_files[outer].st_ino == status.st_ino)
            return READER_FAIL(reader, "files form a cycle: '%s' is already being read", path);
    if (model->depth == MAX_FILE_DEPTH)
        return READER_FAIL(reader, "files nest deeper than the limit of %d", MAX_FILE_DEPTH);
    if (++model->file_count > MAX_FILE_COUNT)
        return READER_FAIL(reader, "the model is over the limit of %d files", MAX_FILE_COUNT);
    model->open_files[model->depth] = status;
    return true;
}

static bool read_file(struct model *model, const char *path) {
    struct reader *reader = model->reader;
    if (!check_file(model, path))
        return false;
    struct text outer = reader->text;
    reader->text = (struct text){0};
    model->depth++;
    bool is_read = reader_open(reader, path, true) && read_open_file(model);
    model->depth--;
    text_close(&reader->text);
    reader->text = outer;
    return is_read;
}

/* An element that names no file stands for a block or a piece that is empty. */
static bool read_named_file(struct model *model, const struct xml_element *element,
                            const char *attribute) {
    struct reader *reader = model->reader;
    const char *name = xml_attribute(element, attribute);
    if (!name || !*name)
        return true;
    reader->text.place.line = element->line;
    char *path = path_resolve(reader->text.place.file, span_of(name));
    bool is_read = path ? read_file(model, path) : error_out_of_memory(reader->err);
    free(path);
    return is_read;
}

/* Cells wait for one another, so that the faces between them can be left out; but not for those of
 * another part. */
static bool change_groups(struct model *model, const struct group *groups) {
    struct vtk_grid *grid = &model->cells.grid;
    if (groups == model->groups)
        return true;
    if (!xml_lattices_finish(&model->lattices) ||
        (grid->cells.count > 0 && !vtk_add_surface(model->reader, grid)))
        return false;
    model->has_surface |= grid->has_surface;
    vtk_grid_free(grid);
    model->cells = (struct xml_cells){.plain_material = model->cells.plain_material};
    builder_set_groups(model->reader->builder, model->groups = groups);
    return true;
}

static bool enter_block(struct model *model, const struct xml_element *element,
                        const struct group *groups) {
    for (; element; element = element->parent) {
        const char *name = xml_attribute(element, "name");
        if (name && !groups_enter(model->reader->asset, span_of(name), &groups))
            return error_out_of_memory(model->reader->err);
    }
    return change_groups(model, groups);
}

/* The lattices of a block that is itself in pieces wait for the last of them. */
static bool read_composite(struct model *model, const struct xml_element *top) {
    const struct group *outer = model->groups;
    for (const struct xml_element *element = top; element; element = xml_following(element, top)) {
        if (!xml_is(element, "DataSet"))
            continue;
        bool is_piece = xml_is(element->parent, "Piece") || xml_is(element->parent, "Partitions") ||
                        xml_is(element->parent, "vtkPartitionedDataSet");
        if (!enter_block(model, element, outer) || !read_named_file(model, element, "file") ||
            (!(is_piece && element->next) && !xml_lattices_finish(&model->lattices)))
            return false;
    }
    return true;
}

static bool read_pieces(struct model *model, const struct xml_file *file,
                        const struct xml_element *top, const struct dataset *dataset) {
    if (xml_attribute(top, "TimeValues"))
        messages_add(model->reader->messages, MESSAGE_WARNING,
                     (struct place){model->reader->text.place.file, top->line},
                     "of the times within one file only the first is read; save a file for each");
    for (const struct xml_element *piece = top->first_child; piece; piece = piece->next)
        if (xml_is(piece, "Piece") &&
            !(dataset->way == BY_LATTICE
                  ? xml_lattices_read_piece(&model->lattices, file, piece, dataset->kind)
                  : xml_cells_read_piece(&model->cells, file, piece, dataset->way == BY_POLYDATA)))
            return false;
    return true;
}

static bool read_parallel(struct model *model, const struct xml_element *top) {
    for (const struct xml_element *piece = top->first_child; piece; piece = piece->next)
        if (xml_is(piece, "Piece") && !read_named_file(model, piece, "Source"))
            return false;
    return true;
}

static bool read_dataset(struct model *model, const struct xml_file *file) {
    const struct xml_element *root = file->document.root;
    const char *type = xml_attribute(root, "type");
    const struct xml_element *top = type ? xml_child(root, type) : NULL;
    if (!top)
        return XML_FAIL(model->reader, root, "<VTKFile> needs a type, and an element of that name");
    for (size_t index = 0; index < ARRAY_COUNT(datasets); index++) {
        if (xml_is(top, datasets[index].name))
            return read_pieces(model, file, top, &datasets[index]);
        if (*type == 'P' && span_is(span_of(type + 1), datasets[index].name))
            return read_parallel(model, top);
    }
    for (size_t index = 0; index < ARRAY_COUNT(composites); index++)
        if (xml_is(top, composites[index]))
            return read_composite(model, top);
    if (xml_is(top, "Collection"))
        return XML_FAIL(model->reader, root,
                        "a Collection is a sequence: it must end in .pvd, and stand in no other");
    return XML_FAIL(model->reader, root,
                    "the type %.80s is not read; convert the file in ParaView with the Extract "
                    "Surface filter",
                    type);
}

static bool read_open_file(struct model *model) {
    struct xml_file file;
    bool is_read =
        xml_file_parse(model->reader, &model->allowance, &file) && read_dataset(model, &file);
    xml_free(&file.document);
    return is_read;
}

static bool begin(struct model *model) {
    bool is_begun = builder_add_material(model->reader->builder, material_default(),
                                         &model->cells.plain_material);
    model->lattices.plain_material = model->cells.plain_material;
    return is_begun;
}

static bool finish(struct model *model, bool is_read) {
    struct reader *reader = model->reader;
    struct vtk_grid *grid = &model->cells.grid;
    reader->text.place.line = 0;
    is_read = is_read && xml_lattices_finish(&model->lattices) &&
              (model->has_surface || grid->has_surface || model->lattices.has_surface ||
               vtk_allow_no_surface(reader, grid->cells.count > 0)) &&
              (grid->cells.count == 0 || vtk_add_surface(reader, grid));
    xml_lattices_clear(&model->lattices);
    vtk_grid_free(grid);
    return is_read;
}

bool vtk_xml_read(struct reader *reader) {
    struct model model = {.reader = reader, .depth = 1};
    (void)stat(reader->text.place.file, model.open_files);
    return finish(&model, begin(&model) && read_open_file(&model));
}

bool vtk_xml_read_blocks(struct reader *reader, const char *const *paths, size_t count) {
    struct model model = {.reader = reader};
    bool is_read = begin(&model);
    for (size_t index = 0; is_read && index < count; index++)
        is_read = read_file(&model, paths[index]);
    return finish(&model, is_read);
}
