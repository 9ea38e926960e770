/* What kernels write to standard output. It appears when the launch ends, block by block, however the cores
 * were interleaved. */
#ifndef RUNTIME_OUTPUT_H
#define RUNTIME_OUTPUT_H

#include <ascsim/types.h>

typedef struct launch launch;

typedef struct output_piece {
    uint32_t block;
    char *text;
    size_t size;
} output_piece;

typedef struct core_output {
    output_piece *pieces;
    size_t count, printed;
} core_output;

void output_capture(const launch *l);
void output_release(const launch *l);

#endif
