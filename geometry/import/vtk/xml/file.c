#include "geometry/import/vtk/xml/file.h"

#include <string.h>

#include "geometry/base/array.h"

const struct xml_kind vtk_xml_kind = {"an XML VTK file", "VTKFile", "AppendedData",
                                      .max_elements = 1000000, .max_depth = 100};

/* Arrays that nobody asks for are never looked at, so the last tag shows that they are whole. */
static bool find_appended(struct xml_file *file) {
    static const char last_tag[] = "</VTKFile>";
    enum { TAIL_BYTES = 4096 };
    struct span rest = file->document.raw;
    if (!rest.begin)
        return true;
    size_t tail = span_length(rest) < TAIL_BYTES ? span_length(rest) : TAIL_BYTES;
    if (!memmem(rest.end - tail, tail, last_tag, strlen(last_tag)))
        return READER_FAIL(file->reader,
                           "the file ends inside its appended data; is it cut short?");
    (void)span_skip_blanks(&rest);
    file->appended = (struct span){*rest.begin == '_' ? rest.begin + 1 : rest.end, rest.end};
    return true;
}

/* The first word is the default. */
static bool choose(struct reader *reader, const struct xml_element *element, const char *name,
                   const char *const *words, size_t word_count, size_t *choice) {
    const char *value = xml_attribute(element, name);
    for (*choice = 0; *choice < word_count; ++*choice)
        if (!value || xml_attribute_is(element, name, words[*choice]))
            return true;
    return XML_FAIL(reader, element, "the %s \"%.80s\" is not known", name, value);
}

bool xml_file_parse(struct reader *reader, struct xml_allowance *allowance, struct xml_file *file) {
    static const char *const compressors[] = {"", "vtkZLibDataCompressor", "vtkLZ4DataCompressor",
                                              "vtkLZMADataCompressor"};
    static const char *const orders[] = {"LittleEndian", "BigEndian"};
    static const char *const headers[] = {"UInt32", "UInt64"};
    static const char *const encodings[] = {"base64", "raw"};
    *file = (struct xml_file){
        .reader = reader, .allowance = allowance, .spare_numbers = XML_SPARE_NUMBERS};
    allowance->byte_count += span_length(reader->text.rest);
    if (span_starts_with(reader->text.rest, "# vtk"))
        return READER_FAIL(reader, "this is legacy VTK; rename it to end in .vtk");
    if (!xml_parse(reader, &vtk_xml_kind, &file->document) || !find_appended(file))
        return false;
    const struct xml_element *root = file->document.root;
    size_t compressor = 0, order = 0, header = 0, encoding = 0;
    if (!choose(reader, root, "compressor", compressors, ARRAY_COUNT(compressors), &compressor) ||
        !choose(reader, root, "byte_order", orders, ARRAY_COUNT(orders), &order) ||
        !choose(reader, root, "header_type", headers, ARRAY_COUNT(headers), &header) ||
        !choose(reader, xml_child(root, "AppendedData"), "encoding", encodings,
                ARRAY_COUNT(encodings), &encoding))
        return false;
    file->compressor = (enum xml_compressor)compressor;
    file->is_big_endian = order > 0;
    file->header_size = header > 0 ? sizeof(uint64_t) : sizeof(uint32_t);
    file->is_appended_raw = encoding > 0;
    return true;
}
