/* A facet's normal only repeats its winding, and is often wrong, so it is not read. */
#include "geometry/import/stl/stl.h"

#include <inttypes.h>

#include "geometry/base/srgb.h"
#include "geometry/import/common/binary.h"
#include "geometry/import/common/groups.h"

enum {
    TITLE_SIZE = 80,
    HEADER_SIZE = TITLE_SIZE + 4,
    VECTOR_SIZE = 12,
    FACET_SIZE = 4 * VECTOR_SIZE + 2,
    COLOR_FLAG = 0x8000,
};

static bool add_corner(struct reader *reader, const double point[3], vec3 color) {
    struct corner corner = {.color = color};
    return builder_share_point(reader->builder, point, &corner.point) &&
           builder_add_corner(reader->builder, corner);
}

/* Magics marks its files with "COLOR=" and four bytes, the colour of facets that set the flag; the
 * others have five bits each of red, green and blue, from the lowest. In other files, facets that
 * set the flag have blue, green and red. */
struct palette {
    bool is_magics;
    vec3 common;
    float levels[32];
};

static struct palette palette_of(const char *title) {
    static const char mark[] = "COLOR=";
    const char *found = memmem(title, TITLE_SIZE - 4, mark, strlen(mark));
    struct palette palette = {.is_magics = found != NULL};
    for (size_t channel = 0; found && channel < 3; channel++)
        palette.common.axis[channel] =
            (float)srgb_to_linear((unsigned char)found[strlen(mark) + channel] / 255.0);
    for (int level = 0; level < 32; level++)
        palette.levels[level] = (float)srgb_to_linear(level / 31.0);
    return palette;
}

static bool find_color(const struct palette *palette, uint64_t bits, vec3 *color) {
    float low = palette->levels[bits & 31], middle = palette->levels[bits >> 5 & 31];
    float high = palette->levels[bits >> 10 & 31];
    if (!palette->is_magics) {
        *color = vec3_make(high, middle, low);
        return bits & COLOR_FLAG;
    }
    /* Writers that only copy the title leave every bit zero. */
    *color = bits & COLOR_FLAG || bits == 0 ? palette->common : vec3_make(low, middle, high);
    return true;
}

static bool read_binary_facet(struct reader *reader, const struct palette *palette, uint64_t index,
                              uint32_t material) {
    const char *facet = reader->text.rest.begin;
    vec3 color;
    if (find_color(palette, binary_unsigned(facet + 4 * VECTOR_SIZE, 2, false), &color) &&
        !builder_vertex_color_material(reader->builder, 1, &material))
        return false;
    for (size_t side = 1; side <= 3; side++) {
        double point[3];
        for (size_t axis = 0; axis < 3; axis++)
            point[axis] = binary_real(facet + side * VECTOR_SIZE + 4 * axis, sizeof(float), false);
        if (!isfinite(point[0] + point[1] + point[2]))
            return READER_FAIL(reader, "facet %" PRIu64 " has a coordinate that is not finite",
                               index);
        if (!add_corner(reader, point, color))
            return false;
    }
    return builder_close_polygon(reader->builder, material);
}

static bool read_binary(struct reader *reader, uint32_t material) {
    struct span *rest = &reader->text.rest;
    if (span_length(*rest) < HEADER_SIZE)
        return READER_FAIL(reader, "not an STL file: it does not begin with \"solid\", and is too "
                                   "short to be binary");
    struct palette palette = palette_of(rest->begin);
    uint64_t count = binary_unsigned(rest->begin + TITLE_SIZE, 4, false);
    rest->begin += HEADER_SIZE;
    uint64_t held = span_length(*rest) / FACET_SIZE;
    if (count > held)
        return READER_FAIL(reader, "the file ends after %" PRIu64 " of %" PRIu64 " facets", held,
                           count);
    /* A writer that streams may never go back to fill in the count. */
    if (count == 0 && span_length(*rest) % FACET_SIZE == 0)
        count = held;
    if (count == 0 && !builder_may_lack_faces(reader->builder, 0))
        return READER_FAIL(reader, "the file has no facets");
    if (held > count)
        messages_add(reader->messages, MESSAGE_WARNING, reader->text.place,
                     "the header counts %" PRIu64 " facets, but there is room for %" PRIu64
                     "; the rest is skipped",
                     count, held);
    for (uint64_t index = 0; index < count; index++, rest->begin += FACET_SIZE) {
        if (!read_binary_facet(reader, &palette, index, material))
            return false;
        text_forget_read(&reader->text);
    }
    return true;
}

static bool read_vertex(struct reader *reader, struct span *line) {
    double point[3];
    for (int axis = 0; axis < 3; axis++) {
        if (span_length(span_trim(*line)) == 0)
            return READER_FAIL(reader, "a vertex needs 3 numbers, but has %d", axis);
        if (!reader_take_number(reader, line, &point[axis]))
            return false;
        if (isnan(point[axis]))
            return READER_FAIL(reader, "the vertex has a coordinate that is not finite");
    }
    return add_corner(reader, point, vec3_all(1));
}

struct ascii {
    uint32_t material;
    size_t facet_count, vertex_count; /* the latter of the open facet */
    bool is_in_solid;
};

static bool enter_solid(struct reader *reader, struct span name) {
    const struct group *groups = NULL;
    if (!groups_enter(reader->asset, name, &groups))
        return error_out_of_memory(reader->err);
    builder_set_groups(reader->builder, groups);
    return true;
}

static bool read_ascii_word(struct reader *reader, struct ascii *ascii, struct span word,
                            struct span *line) {
    if (span_is(word, "vertex")) {
        ascii->vertex_count++;
        return read_vertex(reader, line);
    }
    if (span_is(word, "outer") || span_is(word, "loop") || span_is(word, "endloop"))
        return true;
    if (span_is(word, "endfacet")) {
        ascii->facet_count++;
        ascii->vertex_count = 0;
        return builder_close_polygon(reader->builder, ascii->material);
    }
    if (ascii->vertex_count > 0)
        return reader_unexpected(reader, word, "vertex, endloop or endfacet");
    if (span_is(word, "normal")) {
        for (int axis = 0; axis < 3; axis++)
            (void)span_next_word(line, &word);
    } else if (span_starts_with(word, "solid") || span_starts_with(word, "endsolid") ||
               span_is(word, "end") || span_is(word, "color")) {
        ascii->is_in_solid = !span_starts_with(word, "end");
        if (span_is(word, "solid") && !enter_solid(reader, span_trim(*line)))
            return false;
        line->begin = line->end;
    } else if (!span_is(word, "facet")) {
        return reader_unexpected(reader, word, "facet, vertex or endsolid");
    }
    return true;
}

static bool read_ascii(struct reader *reader, uint32_t material) {
    struct ascii ascii = {.material = material};
    struct span line, word;
    while (text_next_line(&reader->text, &line)) {
        while (span_next_word(&line, &word))
            if (!read_ascii_word(reader, &ascii, word, &line))
                return false;
        text_forget_read(&reader->text);
    }
    if (ascii.vertex_count > 0)
        return READER_FAIL(reader, "the file ends inside facet %zu", ascii.facet_count);
    if (ascii.is_in_solid && ascii.facet_count > 0)
        messages_add(reader->messages, MESSAGE_WARNING, reader->text.place,
                     "the file ends without endsolid; it may be cut short");
    reader->text.place.line = 0;
    return ascii.facet_count > 0 ||
           (!ascii.is_in_solid && builder_may_lack_faces(reader->builder, 0)) ||
           READER_FAIL(reader, "the file has no facets");
}

/* A binary file may begin with "solid" too, but the top byte of its count is then seldom text. */
static bool is_binary(struct span bytes) {
    if (span_length(bytes) < HEADER_SIZE)
        return false;
    uint64_t count = binary_unsigned(bytes.begin + TITLE_SIZE, 4, false);
    bool is_utf16 = span_starts_with(bytes, "\xFF\xFE") || span_starts_with(bytes, "\xFE\xFF");
    return HEADER_SIZE + count * FACET_SIZE == span_length(bytes) ||
           (!is_utf16 && (unsigned char)bytes.begin[HEADER_SIZE - 1] < '\t');
}

bool stl_read(struct reader *reader) {
    uint32_t material = 0;
    if (!builder_add_material(reader->builder, material_default(), &material))
        return false;
    if (is_binary(reader->text.rest))
        return read_binary(reader, material);
    if (!text_check_encoding(&reader->text, reader->err))
        return false;
    if (span_starts_with(span_trim(reader->text.rest), "solid"))
        return read_ascii(reader, material);
    return READER_FAIL(reader, "not an STL file: it is not binary STL, and does not begin with "
                               "\"solid\"");
}
