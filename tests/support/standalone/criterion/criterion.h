/* As much of Criterion as the tests use, for where it cannot run: under qemu-user, or on a GPU machine that
 * lacks it. Configure with -DASCSIM_CRITERION=OFF. */
#ifndef TESTS_STANDALONE_CRITERION_H
#define TESTS_STANDALONE_CRITERION_H

#include <stdbool.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct standalone_test {
    const char *name;
    void (*body)(void);
    int exit_code, signal;
    double timeout;
    void (*init)(void);
    struct standalone_test *next;
} standalone_test;

void standalone_register(standalone_test *test);
void standalone_fail(bool fatal, const char *file, int line, const char *condition, const char *format, ...);
__attribute__((noreturn)) void standalone_skip(void);

#ifdef __cplusplus
}
#endif

#define Test(suite, test, ...)                                                                               \
    static void suite##_##test(void);                                                                        \
    __attribute__((constructor)) static void register_##suite##_##test(void) {                               \
        static standalone_test entry = {.name = #suite "/" #test, .body = suite##_##test, __VA_ARGS__};      \
        standalone_register(&entry);                                                                         \
    }                                                                                                        \
    static void suite##_##test(void)

#define TestSuite(suite, ...) extern int suite##_has_no_settings_here

#define STANDALONE_CHECK(fatal, condition, ...)                                                              \
    ((condition) ? (void)0 : standalone_fail(fatal, __FILE__, __LINE__, #condition, "" __VA_ARGS__))

#define cr_assert(condition, ...) STANDALONE_CHECK(true, condition, __VA_ARGS__)
#define cr_assert_fail(...) (cr_assert(false, __VA_ARGS__), __builtin_unreachable())
#define cr_assert_not(condition, ...) cr_assert(!(condition), __VA_ARGS__)
#define cr_assert_null(pointer, ...) cr_assert(!(pointer), __VA_ARGS__)
#define cr_assert_not_null(pointer, ...) cr_assert(pointer, __VA_ARGS__)
#define cr_assert_eq(a, b, ...) cr_assert((a) == (b), __VA_ARGS__)
#define cr_assert_neq(a, b, ...) cr_assert((a) != (b), __VA_ARGS__)
#define cr_assert_lt(a, b, ...) cr_assert((a) < (b), __VA_ARGS__)
#define cr_assert_leq(a, b, ...) cr_assert((a) <= (b), __VA_ARGS__)
#define cr_assert_gt(a, b, ...) cr_assert((a) > (b), __VA_ARGS__)
#define cr_assert_geq(a, b, ...) cr_assert((a) >= (b), __VA_ARGS__)
#define cr_assert_str_eq(a, b, ...) cr_assert(strcmp(a, b) == 0, __VA_ARGS__)
#define cr_assert_str_empty(text, ...) cr_assert(!*(text), __VA_ARGS__)
#define cr_assert_str_not_empty(text, ...) cr_assert(*(text), __VA_ARGS__)
#define cr_assert_arr_eq(a, b, bytes, ...) cr_assert(memcmp(a, b, bytes) == 0, __VA_ARGS__)
#define cr_expect(condition, ...) STANDALONE_CHECK(false, condition, __VA_ARGS__)
#define cr_expect_eq(a, b, ...) cr_expect((a) == (b), __VA_ARGS__)
#define cr_expect_neq(a, b, ...) cr_expect((a) != (b), __VA_ARGS__)
#define cr_expect_str_eq(a, b, ...) cr_expect(strcmp(a, b) == 0, __VA_ARGS__)
#define cr_log_info(...) ((void)0)
#define cr_skip_test(...) standalone_skip()

#endif
