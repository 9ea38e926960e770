#include "backend/opencl/routine.h"

enum {
    GPU_LANES = 128,
    CPU_LANES = 4,
    PLAIN_SLICE_BYTES = 2048
};

#define KIND(name) #name,
static const char *const kind_names[] = {UOP_KINDS(KIND)};
#undef KIND

routine_choice routine_choose(const uop *op, uint64_t bytes) {
    uint64_t slices = op->flags & UOP_SERIAL ? 1 : ceil_div(bytes, PLAIN_SLICE_BYTES);
    return (routine_choice){op->kind, (uint16_t)MIN(slices, MAX_SLICES)};
}

bool routine_continues(uint32_t routine, const uop *previous, const uop *next) {
    (void)routine, (void)previous, (void)next;
    return false;
}

size_t routine_lanes(const processor *p, uint32_t routine) {
    (void)routine;
    return p->is_cpu ? CPU_LANES : GPU_LANES;
}

char *routine_text(const processor *p, uint32_t routine) {
    const char *kind = kind_names[routine];
    return text_format("#define LANES %zu\n#define RECORD uop_%s\n#define PLAIN_RUN %s_run\n"
                       "#include \"uop/kinds/%s.h\"\n#include \"backend/opencl/kernels/plain.cl\"\n",
                       routine_lanes(p, routine), kind, kind, kind);
}
