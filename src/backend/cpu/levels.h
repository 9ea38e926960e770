/* Whether this CPU runs each set of fast paths. The compiler flags are in cmake/Library.cmake. */
#ifndef BACKEND_CPU_LEVELS_H
#define BACKEND_CPU_LEVELS_H

#include <stdbool.h>

#if defined(__x86_64__)
/* Every CPU with AVX2 and FMA has F16C, which clang cannot ask about. */
static inline bool avx2_usable(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

static inline bool avx512_usable(void) {
    return avx2_usable() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}
#elif defined(__aarch64__)
static inline bool neon_usable(void) {
    return true;
}
#endif

#endif
