#include "geometry/import/vtk/xml/file.h"

#include "geometry/base/array.h"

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
    if (!xml_parse(reader, &file->document))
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
