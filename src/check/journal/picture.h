#ifndef CHECK_JOURNAL_PICTURE_H
#define CHECK_JOURNAL_PICTURE_H

#include "base/journal.h"
#include "isa/load3d/load3d.h"

/* Describes a Load3D that has just run, and returns its cells, which the caller frees. */
journal_cell *picture_take(core *c, const uop_img2col *op, journal_picture *picture, size_t *cell_count);

#endif
