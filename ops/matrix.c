#include "matrix.h"

#include <stdint.h>
#include <string.h>

enum {
    SQUARE_ROW_BYTES = 16
};

/* Defines a copy of one square, from a source with adjacent rows to a destination with adjacent columns.
 * Riffling the square's two halves log2(side) times transposes it. */
#define DEFINE_COPY_SQUARE(bits, first_halves, second_halves)                                                \
    static inline void copy_square_##bits(view dst, view src) {                                              \
        enum {                                                                                               \
            SIDE = SQUARE_ROW_BYTES * 8 / (bits)                                                             \
        };                                                                                                   \
        uint##bits##_t __attribute__((vector_size(SQUARE_ROW_BYTES))) lines[SIDE], before[SIDE];             \
        UNROLLED                                                                                             \
            for (size_t i = 0; i < SIDE; i++)                                                                \
                memcpy(&lines[i], src.data + i * src.column, SQUARE_ROW_BYTES);                              \
        UNROLLED                                                                                             \
            for (int round = 0; round < __builtin_ctz(SIDE); round++) {                                      \
                UNROLLED                                                                                     \
                    for (size_t i = 0; i < SIDE; i++)                                                        \
                        before[i] = lines[i];                                                                \
                UNROLLED                                                                                     \
                    for (size_t i = 0; i < SIDE / 2; i++) {                                                  \
                        lines[2 * i] =                                                                       \
                            __builtin_shufflevector(before[i], before[i + SIDE / 2], first_halves);          \
                        lines[2 * i + 1] =                                                                   \
                            __builtin_shufflevector(before[i], before[i + SIDE / 2], second_halves);         \
                    }                                                                                        \
            }                                                                                                \
        UNROLLED                                                                                             \
            for (size_t i = 0; i < SIDE; i++)                                                                \
                memcpy(dst.data + i * dst.row, &lines[i], SQUARE_ROW_BYTES);                                 \
    }
#define UNROLLED _Pragma("GCC unroll 16")
#define RIFFLE_2(i, side) (i), (i) + (side), (i) + 1, (i) + 1 + (side)
#define RIFFLE_4(i, side) RIFFLE_2(i, side), RIFFLE_2((i) + 2, side)
#define RIFFLE_8(i, side) RIFFLE_4(i, side), RIFFLE_4((i) + 4, side)

DEFINE_COPY_SQUARE(8, RIFFLE_8(0, 16), RIFFLE_8(8, 16))
DEFINE_COPY_SQUARE(16, RIFFLE_4(0, 8), RIFFLE_4(4, 8))
DEFINE_COPY_SQUARE(32, RIFFLE_2(0, 4), RIFFLE_2(2, 4))

#define INLINED static inline __attribute__((always_inline))

INLINED void copy_elements(view dst, view src, size_t rows, size_t columns, size_t size) {
    for (size_t row = 0; columns && row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            memcpy(view_from(dst, row, column).data, view_from(src, row, column).data, size);
}

INLINED void copy_sized(view dst, view src, size_t rows, size_t columns, size_t size) {
    size_t side = SQUARE_ROW_BYTES / size;
    size_t down = src.row == size && dst.column == size ? rows - rows % side : 0,
           across = columns - columns % side;
    for (size_t row = 0; row < down; row += side)
        for (size_t column = 0; column < across; column += side)
            (size == 1   ? copy_square_8
             : size == 2 ? copy_square_16
                         : copy_square_32)(view_from(dst, row, column), view_from(src, row, column));
    copy_elements(view_from(dst, 0, across), view_from(src, 0, across), down, columns - across, size);
    copy_elements(view_from(dst, down, 0), view_from(src, down, 0), rows - down, columns, size);
}

void copy_matrix(view dst, view src, size_t rows, size_t columns, size_t size) {
    if (dst.column == size && src.column == size)
        for (size_t row = 0; row < rows; row++)
            memcpy(dst.data + row * dst.row, src.data + row * src.row, columns * size);
    else if (size == 1)
        copy_sized(dst, src, rows, columns, 1);
    else if (size == 2)
        copy_sized(dst, src, rows, columns, 2);
    else if (size == 4)
        copy_sized(dst, src, rows, columns, 4);
    else
        copy_elements(dst, src, rows, columns, size);
}
