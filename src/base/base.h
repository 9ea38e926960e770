/* Small helpers shared by the library and the tools. Running out of host memory ends the process. */
#ifndef BASE_BASE_H
#define BASE_BASE_H

#include <ascsim/types.h>

#include <stdarg.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(spec, first) __attribute__((format(printf, spec, first)))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

static inline uint64_t ceil_div(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit;
}

static inline uint64_t round_up(uint64_t value, uint64_t unit) {
    return ceil_div(value, unit) * unit;
}

/* Returns its argument, which an allocator has just returned. */
void *must(void *allocated);

/* A zeroed array. */
void *new_array(size_t count, size_t size);
#define NEW(type, count) ((type *)new_array(count, sizeof(type)))

/* Appends a zeroed element to a heap array that only APPEND has grown, and yields its address. */
void *append_slot(void *array_address, size_t *count, size_t size);
#define APPEND(array, count)                                                                                 \
    ((__typeof__(array))append_slot(&(array), &(count), sizeof(__typeof__(*(array)))))

char *text_copy(const char *text);
char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *text_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
bool text_ends_with(const char *text, const char *suffix); /* in any letter case */

/* Reads true/false, yes/no, on/off or 1/0, in any letter case. */
bool text_to_bool(const char *text, bool *value);

/* Fills `error`, if there is one, and returns false. */
bool fail(ascsim_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Finds the likeliest intended name: start from {.wanted = typo}, offer every candidate, then print
 * suggestion_text, which is "; did you mean 'x'?" or empty. */
typedef struct suggestion {
    const char *wanted, *best;
    size_t distance;
    char text[160];
} suggestion;

void suggestion_offer(suggestion *search, const char *candidate);
const char *suggestion_text(suggestion *search);

/* A whole file followed by a NUL, which `size` does not count; NULL on failure. */
char *file_read(const char *path, size_t limit, size_t *size, ascsim_error *error);

/* An output file that appears under its name only once it is complete. */
typedef struct output_file {
    FILE *stream;
    char *path, *temporary;
} output_file;

bool output_open(output_file *file, const char *path, ascsim_error *error);
bool output_commit(output_file *file, ascsim_error *error);
void output_discard(output_file *file);

#endif
