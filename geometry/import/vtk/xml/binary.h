/* The bytes of a binary array: raw or in base64, and whole or compressed in blocks. */
#ifndef GEOMETRY_IMPORT_VTK_XML_BINARY_H
#define GEOMETRY_IMPORT_VTK_XML_BINARY_H
#include <nettle/base64.h>

#include "geometry/import/vtk/xml/file.h"

/* Starts zeroed, but for the first four. Errors blame the reader's place. */
struct xml_binary {
    const struct xml_file *file;
    const char *name; /* for messages */
    struct span rest;
    bool is_base64;
    struct base64_decode_ctx decoder;
    size_t size; /* unpacked */
    size_t block_count, block_size;
};

/* Reads the header, which gives the size. */
bool xml_binary_begin(struct xml_binary *binary);
bool xml_binary_read(struct xml_binary *binary, char *bytes);
#endif
