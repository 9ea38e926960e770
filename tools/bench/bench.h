/* The benchmark. Each row times some work beside its ceiling in the same run, and checks the work's result.
 */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <ascsim/ascsim.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void bench_work(void *context);

/* The best time of one call, in seconds. It also works inside a kernel, to time a single instruction. */
double bench_best(bench_work *work, void *context);
double bench_now(void);

/* Ceilings, on one thread, in seconds a call. */
double bench_memcpy(size_t bytes);
double bench_sgemm(int m, int n, int k);

/* Records a row. Its ratio, ceiling over time, should reach `target`; 0 sets none. */
void bench_row(const char *name, double seconds, const char *ceiling, double ceiling_seconds, double target,
               bool correct);

/* A device that prints its diagnostics. `backend` may be NULL for the CPU. Exits on failure. */
ascsim_device *bench_device(const char *product, const char *backend, bool checks);

/* Seeded values in [-1, 1], or small integers. */
void bench_fill(void *array, ascsim_dtype dtype, size_t count, uint32_t seed);

/* Suites start on one OpenMP thread; this many are available. */
int bench_max_threads(void);

/* With --quick, times mean nothing: suites should use small sizes, so that only the results are checked. */
bool bench_quick(void);

void bench_register(const char *name, void (*suite)(void), bool by_default);

#define BENCH_DEFINE(name, by_default)                                                                       \
    static void suite_##name(void);                                                                          \
    __attribute__((constructor)) static void register_##name(void) {                                         \
        bench_register(#name, suite_##name, by_default);                                                     \
    }                                                                                                        \
    static void suite_##name(void)

/* A suite that runs by default, and one that runs only when named. */
#define BENCH_SUITE(name) BENCH_DEFINE(name, true)
#define BENCH_EXTRA_SUITE(name) BENCH_DEFINE(name, false)

#ifdef __cplusplus
}
#endif

#endif
