/* The types of cell in an unstructured grid, and their faces. */
#ifndef GEOMETRY_IMPORT_VTK_SHAPES_H
#define GEOMETRY_IMPORT_VTK_SHAPES_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum vtk_form {
    FORM_UNKNOWN,
    FORM_THIN,           /* empty, vertices or lines */
    FORM_SHEET,          /* one face, from the table */
    FORM_SOLID,          /* faces from the table, all wound alike */
    FORM_POLYGON,        /* its corners */
    FORM_CURVED_POLYGON, /* its corners, then the middles of its edges */
    FORM_STRIP,
    FORM_POLYHEDRON /* its number of faces, then for each its number of corners and those */
};

struct vtk_shape {
    /* A point of the cell is a letter, counted from 'a', and a space ends each face or edge. */
    const char *faces;
    const char *edges; /* whose middles follow the corners, in this order */
    enum vtk_form form;
    uint8_t corner_count, middle_count;
    bool is_straightened; /* it is of a high order, and only its corners are used */
};

enum {
    VTK_EMPTY_CELL = 0,
    VTK_POLY_VERTEX = 2,
    VTK_POLY_LINE = 4,
    VTK_TRIANGLE_STRIP = 6,
    VTK_POLYGON = 7,
    VTK_POLYHEDRON = 42
};
enum { VTK_MOST_FACE_CORNERS = 6, VTK_NO_MIDDLE = -1 };

const struct vtk_shape *vtk_shape_of(uint8_t type);
/* The number in the cell of the point on the edge between two of its corners. */
int vtk_shape_middle(const struct vtk_shape *shape, char first, char second);
#endif
