/* Copying a host matrix from one layout to another. */
#ifndef OPS_MATRIX_H
#define OPS_MATRIX_H

#include <stddef.h>

/* A matrix in memory. Strides count bytes. */
typedef struct view {
    char *data;
    size_t row, column;
} view;

static inline view view_from(view v, size_t row, size_t column) {
    return (view){v.data + row * v.row + column * v.column, v.row, v.column};
}

static inline view transposed(view v) {
    return (view){v.data, v.column, v.row};
}

/* Copies elements of `size` bytes. It is fastest if the destination's columns are adjacent. */
void copy_matrix(view dst, view src, size_t rows, size_t columns, size_t size);

#endif
