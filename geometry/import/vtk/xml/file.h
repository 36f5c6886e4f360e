/* One open XML VTK file, and the way that it stores binary arrays. */
#ifndef GEOMETRY_IMPORT_VTK_XML_FILE_H
#define GEOMETRY_IMPORT_VTK_XML_FILE_H
#include "geometry/import/common/xml.h"

/* A small file can unpack to a vast one. The arrays that are read may hold this many numbers for
 * each byte of their file, and an allowance more in all. Real meshes have under 10 to a byte. The
 * fields of a straight volume can be nearly all zeros, and only its sides become a mesh. */
enum { XML_NUMBERS_PER_BYTE = 32, XML_SPARE_NUMBERS = 1 << 23, XML_SPARE_VOLUME_NUMBERS = 1 << 28 };

enum xml_compressor { COMPRESSOR_NONE, COMPRESSOR_ZLIB, COMPRESSOR_LZ4, COMPRESSOR_LZMA };

/* Of all the files of one model. */
struct xml_allowance {
    size_t byte_count, number_count;
};

struct xml_file {
    struct reader *reader; /* whose text it is */
    struct xml_document document;
    struct span appended; /* within the reader's text: from after the underscore to the end */
    enum xml_compressor compressor;
    size_t header_size; /* in bytes, of each number that gives a size */
    bool is_big_endian, is_appended_raw;
    struct xml_allowance *allowance;
    size_t spare_numbers;
};

extern const struct xml_kind vtk_xml_kind;

/* Of the file that the reader has open. Free its document even if this fails. */
bool xml_file_parse(struct reader *reader, struct xml_allowance *allowance, struct xml_file *file);
#endif
