/* What host code asks in order to tile its work. */
#include "host/host.h"

uint64_t ascsim_host_buffer_bytes(ascsim_site at, ascsim_space space) {
    if (space == ASCSIM_GM)
        ascsim_host_not_implemented(at, "the size of L2 or of global memory");
    const ascsim_profile *profile = ascsim_host_device()->profile;
    uint32_t bytes = ascsim_profile_buffer_bytes(profile, space);
    return bytes - MIN(space == ASCSIM_UB || space == ASCSIM_L1 ? profile->platform_reserved : 0, bytes);
}

uint32_t ascsim_blocks_for_slices(uint32_t slices, uint32_t cubes, uint32_t vectors) {
    return cubes && cubes <= vectors ? (uint32_t)ceil_div(slices, vectors / cubes) : slices;
}
