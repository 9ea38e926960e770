/* Timing, ceilings and the table of results. */
#include "bench/bench.h"
#include "base/base.h"

#include <cblas.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct row {
    char *name, *ceiling;
    double seconds, ceiling_seconds, target;
    bool correct;
} row;

typedef struct suite {
    const char *name;
    void (*run)(void);
    bool by_default;
} suite;

static row *rows;
static suite *suites;
static size_t row_count, suite_count;
static bool quick;
static int max_threads;

double bench_now(void) {
    return omp_get_wtime();
}

bool bench_quick(void) {
    return quick;
}

int bench_max_threads(void) {
    return max_threads;
}

/* Many short samples: the best of them is one that nothing interrupted. */
double bench_best(bench_work *work, void *context) {
    double best = 1e30, began = bench_now();
    for (long calls = 1, samples = 0; samples < 5 || bench_now() - began < 0.06;) {
        double start = bench_now();
        for (long i = 0; i < calls; i++)
            work(context);
        double elapsed = bench_now() - start;
        if (quick)
            return elapsed;
        if (elapsed < 100e-6) {
            calls *= 2;
        } else {
            best = MIN(best, elapsed / (double)calls);
            samples++;
        }
    }
    return best;
}

typedef struct ceiling_job {
    void *a, *b, *c;
    size_t bytes;
    int m, n, k;
} ceiling_job;

static void do_memcpy(void *context) {
    static void *(*volatile const copy)(void *, const void *, size_t) = memcpy;
    const ceiling_job *job = context;
    copy(job->c, job->a, job->bytes);
}

static void do_sgemm(void *context) {
    const ceiling_job *job = context;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, job->m, job->n, job->k, 1, job->a, job->k, job->b,
                job->n, 0, job->c, job->n);
}

static void *touched(size_t bytes) {
    return memset(must(aligned_alloc(4096, round_up(bytes + 1, 4096))), 0x3C, bytes);
}

static double time_ceiling(bench_work *work, ceiling_job job) {
    double seconds = bench_best(work, &job);
    free(job.a);
    free(job.b);
    free(job.c);
    return seconds;
}

double bench_memcpy(size_t bytes) {
    return time_ceiling(do_memcpy, (ceiling_job){.a = touched(bytes), .c = touched(bytes), .bytes = bytes});
}

double bench_sgemm(int m, int n, int k) {
    return time_ceiling(do_sgemm,
                        (ceiling_job){touched(sizeof(float) * m * k), touched(sizeof(float) * k * n),
                                      touched(sizeof(float) * m * n), 0, m, n, k});
}

void bench_row(const char *name, double seconds, const char *ceiling, double ceiling_seconds, double target,
               bool correct) {
    *APPEND(rows, row_count) =
        (row){text_copy(name), text_copy(ceiling), seconds, ceiling_seconds, target, correct};
}

ascsim_device *bench_device(const char *product, const char *backend, bool checks) {
    ascsim_options options = {
        .product = product, .backend = backend ? backend : "cpu", .checks = checks ? "on" : "off"};
    ascsim_error error;
    ascsim_device *device = ascsim_device_open(&options, &error);
    if (!device) {
        fprintf(stderr, "ascsim-bench: %s\n", error.message);
        exit(2);
    }
    return device;
}

void bench_fill(void *array, ascsim_dtype dtype, size_t count, uint32_t seed) {
    ascsim_value values[256];
    for (int i = 0; i < 256; i++)
        values[i] = ascsim_value_of(dtype, ascsim_dtype_is_integer(dtype) ? i % 15 - 7 : (i - 128) / 128.0);
    for (size_t i = 0; i < count; i++) {
        seed = seed * 1664525u + 1013904223u;
        ascsim_array_set(array, i, values[seed >> 24]);
    }
}

void bench_register(const char *name, void (*run)(void), bool by_default) {
    *APPEND(suites, suite_count) = (suite){name, run, by_default};
}

/* How far a row is towards its target. Rows with no target sort last. */
static double standing(const row *r) {
    return r->ceiling_seconds / r->seconds / (r->target ? r->target : 1e-9);
}

static int worst_first(const void *a, const void *b) {
    return (standing(a) > standing(b)) - (standing(a) < standing(b));
}

static ascsim_text time_text(double seconds) {
    ascsim_text out;
    double scale = seconds < 1e-6 ? 1e9 : seconds < 1e-3 ? 1e6 : 1e3;
    snprintf(out.text, sizeof out.text, "%.1f %s", seconds * scale,
             scale == 1e9   ? "ns"
             : scale == 1e6 ? "us"
                            : "ms");
    return out;
}

static int print_rows(void) {
    size_t wrong = 0, missed = 0;
    if (rows)
        qsort(rows, row_count, sizeof *rows, worst_first);
    printf("%-62s %10s  %-26s %10s %7s %7s\n", "work", "time", "ceiling", "time", "ratio", "target");
    for (const row *r = rows; r < rows + row_count; r++) {
        bool miss = !quick && standing(r) < 1;
        printf("%-62s %10s  %-26s %10s %7.2f", r->name, time_text(r->seconds).text, r->ceiling,
               time_text(r->ceiling_seconds).text, r->ceiling_seconds / r->seconds);
        printf(r->target ? " %7.2f" : "        ", r->target);
        puts(!r->correct ? "  WRONG RESULT" : miss ? "  missed" : "");
        wrong += !r->correct;
        missed += miss;
    }
    printf("%zu rows, %zu below target, %zu wrong; ratio is the ceiling's time over ours\n", row_count,
           missed, wrong);
    return wrong || !row_count;
}

/* On a CPU that is newer than itself, OpenBLAS falls back to a kernel without AVX: a false ceiling. It reads
 * its setting only as a program starts. */
static void restart_with_fitting_blas(const char *backend, char **argv) {
    const char *kernel = strstr(backend, "avx512") ? "SkylakeX" : strstr(backend, "avx2") ? "Haswell" : NULL;
    if (!kernel || strcmp(openblas_get_corename(), "Prescott") != 0 || getenv("OPENBLAS_CORETYPE"))
        return;
    setenv("OPENBLAS_CORETYPE", kernel, 1);
    execv("/proc/self/exe", argv);
}

int main(int argc, char **argv) {
    quick = argc > 1 && strcmp(argv[1], "--quick") == 0;
    int first = 1 + quick, matched = 0;
    max_threads = omp_get_max_threads();
    openblas_set_num_threads(1);
    for (int i = first; i < argc; i++)
        for (size_t s = 0; s < suite_count; s++)
            matched += strcmp(argv[i], suites[s].name) == 0;
    if (matched != argc - first) {
        fputs("usage: ascsim-bench [--quick] [SUITE...]\nsuites (* only when named):", stderr);
        for (size_t s = 0; s < suite_count; s++)
            fprintf(stderr, " %s%s", suites[s].name, suites[s].by_default ? "" : "*");
        fputc('\n', stderr);
        return 2;
    }
    ascsim_device *device = bench_device("atlas-a2", NULL, false);
    restart_with_fitting_blas(ascsim_device_backend(device), argv);
    printf("ascsim %s on %s, %d threads available; OpenBLAS kernel %s\n", ascsim_version(),
           ascsim_device_backend(device), max_threads, openblas_get_corename());
    ascsim_device_close(device);
    for (size_t s = 0; s < suite_count; s++) {
        bool chosen = first == argc && suites[s].by_default;
        for (int i = first; i < argc; i++)
            chosen |= strcmp(argv[i], suites[s].name) == 0;
        omp_set_num_threads(1);
        if (chosen)
            suites[s].run();
    }
    return print_rows();
}
