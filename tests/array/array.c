#include "base/base.h"
#include "support/support.h"

#include <ascsim/criterion.h>

#include <math.h>
#include <string.h>
#include <unistd.h>

static bool parse(const char *dictionary, const void *data, size_t size, ascsim_dtype dtype,
                  ascsim_array *array, ascsim_error *error) {
    char file[512];
    int used =
        snprintf(file, sizeof file, "\x93NUMPY%c%c%c%c%s", 1, 0, (int)strlen(dictionary), 0, dictionary);
    memcpy(file + used, data, size);
    return ascsim_npy_parse(file, used + size, dtype, array, error);
}

Test(npy, every_order_gives_the_same_array) {
    ascsim_array wanted = {ASCSIM_INT16, 2, {2, 3}, (int16_t[]){1, 2, 3, 4, 5, -6}}, got;
    static const char *const files[][2] = {
        {"{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }", "\1\0\2\0\3\0\4\0\5\0\xFA\xFF"},
        {"{'descr': '<i2', 'fortran_order': True, 'shape': (2L, 3L), }", "\1\0\4\0\2\0\5\0\3\0\xFA\xFF"},
        {"{\"shape\":(2,3),\"fortran_order\":True,\"descr\":\">i2\"}", "\0\1\0\4\0\2\0\5\0\3\xFF\xFA"}};
    for (size_t i = 0; i < 2 * COUNT_OF(files); i++) {
        ascsim_error error;
        cr_assert(
            parse(files[i / 2][0], files[i / 2][1], 12, i % 2 ? ASCSIM_HALF : ASCSIM_NO_TYPE, &got, &error),
            "%s", error.message);
        cr_assert_eq(got.dtype, i % 2 ? ASCSIM_HALF : ASCSIM_INT16);
        ascsim_assert_equal(got, wanted);
        free(got.data);
    }
}

Test(npy, bfloat16_comes_as_raw_items_and_goes_as_float) {
    ascsim_array got, again;
    ascsim_error error;
    const char *raw = "{'descr': '|V2', 'fortran_order': False, 'shape': (), }";
    cr_assert_not(parse(raw, "\xC0\x3F", 2, ASCSIM_NO_TYPE, &got, &error));
    cr_assert(strstr(error.message, "state their dtype"));
    cr_assert(parse(raw, "\xC0\x3F", 2, ASCSIM_BFLOAT16, &got, &error));
    char path[] = "/tmp/ascsim-test-XXXXXX";
    close(mkstemp(path));
    cr_assert(ascsim_npy_save(path, &got, &error) && ascsim_npy_load(path, ASCSIM_NO_TYPE, &again, &error),
              "%s", error.message);
    unlink(path);
    cr_assert(again.dtype == ASCSIM_FLOAT && again.rank == 0 && *(float *)again.data == 1.5f);
    free(got.data);
    free(again.data);
}

Test(npy, bit_patterns_are_taken_only_for_types_that_numpy_lacks) {
    static const struct {
        const char *descr, *item;
        ascsim_dtype dtype;
        double number; /* 0 for a refusal */
    } files[] = {{"<i2", "\xC0\xBF", ASCSIM_BFLOAT16, -1.5},
                 {"<V2", "\xC0\xBF", ASCSIM_HALF, 0},
                 {"<V1", "\x0E", ASCSIM_INT4, -2},
                 {"|i1", "\xFE", ASCSIM_INT4, -2},
                 {"<V1", "\x0E", ASCSIM_INT8, 0},
                 {"|u1", "\x03", ASCSIM_FP4_E2M1, 1.5},
                 {"|u1", "\x33", ASCSIM_FP4_E2M1, 0},
                 {"<f1", "\x3E", ASCSIM_FP8_E4M3FN, 1.5}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char dictionary[80];
        snprintf(dictionary, sizeof dictionary, "{'descr': '%s', 'fortran_order': False, 'shape': (1,), }",
                 files[i].descr);
        ascsim_array got;
        bool read = parse(dictionary, files[i].item, strlen(files[i].item), files[i].dtype, &got, NULL);
        cr_assert_eq(read ? ascsim_value_number(ascsim_array_get(got.data, got.dtype, 0)) : 0,
                     files[i].number, "file %zu", i);
        free(got.data);
    }
}

Test(npy, a_bad_file_gets_its_cause) {
    static const char *const bad[][2] = {
        {"{'descr': '<i2', 'fortran_order': False, 'shape': (3,), }",
         "promises [3] int16, but 4 bytes follow"},
        {"{'descr': '<i2', 'fortran_order': False, 'shape': (9223372036854775809, 2), }", "promises"},
        {"{'descr': '|O', 'fortran_order': False, 'shape': (2,), }", "not a real number"},
        {"{'descr': '<i2', 'fortran_order': False, 'shape': (-2,), }", "not a list of sizes"},
        {"{'descr': '<i2', 'fortran_order': False, 'shape': (2", "not a list of sizes"},
        {"{'descr': '<i2', 'fortran_order': False, 'shape': (1,1,1,1,1,1,1,1,2), }",
         "more than 8 dimensions"},
        {"{'descr': '<i2', 'shape': (2,), }", "no fortran_order"},
        {"{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }", "element 1: int8 cannot hold 256"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ascsim_array array;
        ascsim_error error;
        cr_assert_not(parse(bad[i][0], "\1\0\0\1", 4, ASCSIM_INT8, &array, &error));
        cr_assert(strstr(error.message, bad[i][1]), "%s", error.message);
    }
}

/* What is said of a 16 x 16 array that is wrong at the places that `wrong` picks. */
static const char *verdict(bool (*wrong)(int y, int x), uint32_t blocks) {
    static ascsim_error why;
    float got[256], expected[256] = {0};
    for (int i = 0; i < 256; i++)
        got[i] = wrong(i / 16, i % 16) ? (float)i + 1 : 1e-7f;
    cr_assert_not(ascsim_arrays_match(&(ascsim_array){ASCSIM_FLOAT, 2, {16, 16}, got},
                                      &(ascsim_array){ASCSIM_FLOAT, 2, {16, 16}, expected},
                                      ascsim_default_tolerance(ASCSIM_FLOAT), blocks, &why));
    return why.message;
}

static bool ring(int y, int x) {
    return MIN(y, x) < 2 || MAX(y, x) > 13;
}

static bool tail(int y, int x) {
    return y == 15 && x > 4;
}

static bool band(int y, int x) {
    return y / 4 == 2 && x != 3;
}

static bool scatter(int y, int x) {
    return (y * 16 + x) % 7 == 0;
}

Test(match, names_the_pattern_only_where_there_is_one) {
    cr_assert(strstr(verdict(ring, 4),
                     "112 of 256 elements differ (rtol 1e-05, atol 1e-05); the worst is at [15, "
                     "15]: got 256, expected 0; only the border of the last two axes, 2 deep"));
    cr_assert(strstr(verdict(tail, 4), "only the last tile: the final 11 elements"));
    cr_assert(strstr(verdict(band, 4), "only one core: block 2 of 4"));
    cr_assert(strstr(verdict(band, 1), "expected 0; all within [8:12, 0:16]"));
    cr_assert_null(strstr(verdict(scatter, 4), "only"));
}

Test(match, treats_special_values_and_wide_integers_exactly) {
    ascsim_array a = {ASCSIM_FLOAT, 1, {2}, (float[]){NAN, INFINITY}},
                 b = {ASCSIM_DOUBLE, 1, {2}, (double[]){-NAN, INFINITY}};
    ascsim_assert_equal(a, b);
    ((double *)b.data)[0] = 0;
    cr_assert_not(ascsim_arrays_match(&a, &b, (ascsim_tolerance){1e9, 1e9}, 0, NULL));
    cr_assert_not(ascsim_arrays_match(&(ascsim_array){ASCSIM_INT64, 0, {0}, &(int64_t){INT64_MAX}},
                                      &(ascsim_array){ASCSIM_INT64, 0, {0}, &(int64_t){INT64_MAX - 1}},
                                      (ascsim_tolerance){0, 0}, 0, NULL));
}

static void set_unlisted_pad(void *unused) {
    (void)unused;
    ascsim_set_load_data_padding_value(HERE, (ascsim_value){ASCSIM_UINT64, 0});
}

Test(assertions, follow_the_diagnostics) {
    ascsim_device *device = test_device("atlas-a2");
    ascsim_assert_clean(device);
    test_run(device, set_unlisted_pad, NULL);
    ascsim_assert_reported(device, "unlisted-api");
    ascsim_device_close(device);
}
