#include "uop/kinds/image.h"

#include "uop/region.h"

int image_footprint(const uop_image *op, region *regions) {
    uint64_t pixels = (uint64_t)image_extent(op->across) * image_extent(op->down);
    uint32_t width = (uint32_t)op->across.size, height = (uint32_t)op->down.size;
    region_start(&regions[0], &op->head, 0, ACCESS_WRITE, 0,
                 pixels * op->padded_channels * ascsim_dtype_bits((ascsim_dtype)op->dtype) / 8);
    region_repeat(region_start(&regions[1], &op->head, 1, ACCESS_READ, 0, (uint64_t)width * op->pixel_bytes),
                  height, op->pitch);
    if (!op->has_chroma)
        return 2;
    region_repeat(region_start(&regions[2], &op->head, 2, ACCESS_READ, 0, width + width % 2),
                  (height + 1) / 2, op->pitch);
    return 3;
}
