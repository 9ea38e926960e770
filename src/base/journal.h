/* The journal: what a run records so that `ascsim compare` can hold it against another. The library writes it
 * and the same version's command reads it, so the records are plain structs. Each is a journal_head, the
 * struct of its type, and any data, padded to 8 bytes. */
#ifndef BASE_JOURNAL_H
#define BASE_JOURNAL_H

#include "base/base.h"

/* "LAUNCH,BLOCK,MEMBER,TICK": the one step to record in full. "none" records no steps, which is quicker. */
#define JOURNAL_FOCUS_VARIABLE "ASCSIM_JOURNAL_FOCUS"

typedef enum journal_type {
    JOURNAL_INPUT, /* journal_data, without data: an allocation as the first launch finds it */

    /* The results of a run are its records of the last of these three types that it has. */
    JOURNAL_WRITTEN,  /* journal_data: an allocation that a launch wrote to, as the launch left it */
    JOURNAL_DOWNLOAD, /* journal_data */
    JOURNAL_OUTPUT,   /* journal_data: an output of a case, which `ascsim test` adds */
    JOURNAL_STEPS,    /* an array of journal_step */
    JOURNAL_DETAIL,   /* journal_data: what one micro-operation of the focused step wrote */
    JOURNAL_PICTURE,  /* journal_picture */
} journal_type;

typedef struct journal_head {
    uint64_t type, bytes;
} journal_head;

typedef struct journal_site {
    char file[1024], name[60];
    int32_t line;
} journal_site;

/* `kept` bytes of data follow. */
typedef struct journal_data {
    journal_site site;
    uint64_t hash, bytes, kept;
    uint32_t dtype, space;
    uint32_t is_padded, pad; /* for a Load3D that emits padding: the 32 bits that repeat */
} journal_data;

/* One instruction. `tick` counts a block's instructions over all its cores. The hash of what it wrote ignores
 * the order of the 32-byte blocks, so that fractal layouts do not matter. */
typedef struct journal_step {
    uint32_t launch, block, member, tick;
    uint64_t site_hash, hash;
} journal_step;

typedef enum journal_cell_kind {
    CELL_REAL,
    CELL_PADDED,
    CELL_UNDEFINED
} journal_cell_kind;

typedef struct journal_cell {
    uint32_t bits, kind;
} journal_cell;

/* A Load3D. Cells follow: one channel of the feature map with its ring, then the tile. Only a window of a
 * large map is kept. */
typedef struct journal_picture {
    journal_site site;
    uint32_t dtype, block, focused, channel;
    uint32_t height, width, filter_h, filter_w;
    int32_t map_top, map_left; /* the coordinates of the first cell */
    uint32_t map_rows, map_columns;
    uint32_t m_start, k_start, rows, columns;
} journal_picture;

uint64_t journal_hash(uint64_t hash, const void *bytes, size_t size);
journal_site journal_site_of(ascsim_site at, const char *name);

/* Appends one record. Several threads may do so at once. */
void journal_put(FILE *file, journal_type type, const void *record, size_t size, const void *data,
                 size_t data_size);

#endif
