/* The plain definition of any micro-operation. Valid C and OpenCL C. */
#ifndef UOP_RUN_H
#define UOP_RUN_H

#include "uop_kind_headers.h"

static inline void uop_run(GLOBAL uint8_t *memory, const uop *op, uint32_t lane, uint32_t lanes) {
    switch (op->kind) {
#define KIND(name)                                                                                           \
    case UOP_##name:                                                                                         \
        name##_run(memory, (const uop_##name *)op, lane, lanes);                                             \
        break;
        UOP_KINDS(KIND)
#undef KIND
    default:
        break;
    }
}

#endif
