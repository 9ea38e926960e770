#include "uop/kinds/function.h"

#include "uop/region.h"

int function_footprint(const uop_function *op, region *regions) {
    return map_footprint(&op->map, regions);
}
