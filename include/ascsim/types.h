/* What every other header needs: call sites, errors, memory spaces, pipes and typed values. */
#ifndef ASCSIM_TYPES_H
#define ASCSIM_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <ascsim/dtype.h>

#ifdef __cplusplus
#define ASCSIM_BEGIN_API _Pragma("GCC visibility push(default)") extern "C" {
#define ASCSIM_END_API                                                                                       \
    }                                                                                                        \
    _Pragma("GCC visibility pop")
#else
#define ASCSIM_BEGIN_API _Pragma("GCC visibility push(default)")
#define ASCSIM_END_API _Pragma("GCC visibility pop")
#endif

ASCSIM_BEGIN_API

/* The line that diagnostics blame. Every instruction takes one first: pass ASCSIM_HERE or, in library code,
 * the site of your own caller. `file` must outlive the device. */
typedef struct ascsim_site {
    const char *file;
    int line;
} ascsim_site;

static inline ascsim_site ascsim_site_at(const char *file, int line) {
    ascsim_site site = {file, line};
    return site;
}

#define ASCSIM_HERE ascsim_site_at(__FILE__, __LINE__)

/* Why a host-side call failed, ready to print. Every `ascsim_error *` parameter may be NULL. */
typedef struct ascsim_error {
    char message[4096];
} ascsim_error;

typedef enum ascsim_space {
    ASCSIM_GM,
    ASCSIM_UB,
    ASCSIM_L1,
    ASCSIM_L0A,
    ASCSIM_L0B,
    ASCSIM_L0C,
    ASCSIM_BIAS,    /* the bias table */
    ASCSIM_FIXPIPE, /* the fixpipe buffer */
    ASCSIM_L0A_MX,  /* the scales that go with L0A */
    ASCSIM_L0B_MX,
    ASCSIM_REGISTERS, /* results that the vector unit keeps; no operand of a call is here */
    ASCSIM_SPACE_COUNT
} ascsim_space;

typedef enum ascsim_pipe {
    ASCSIM_PIPE_S,
    ASCSIM_PIPE_V,
    ASCSIM_PIPE_M,
    ASCSIM_PIPE_MTE1,
    ASCSIM_PIPE_MTE2,
    ASCSIM_PIPE_MTE3,
    ASCSIM_PIPE_FIX,
    ASCSIM_PIPE_ALL,
    ASCSIM_PIPE_COUNT = ASCSIM_PIPE_ALL
} ascsim_pipe;

/* A scalar argument: its type, and its bit pattern in the low bits. */
typedef struct ascsim_value {
    ascsim_dtype dtype;
    uint64_t bits;
} ascsim_value;

/* Text short enough to return by value, as in printf("%s", ascsim_value_text(v).text). */
typedef struct ascsim_text {
    char text[64];
} ascsim_text;

const char *ascsim_version(void);
const char *ascsim_space_name(ascsim_space space);
const char *ascsim_pipe_name(ascsim_pipe pipe);
const char *ascsim_dtype_name(ascsim_dtype dtype);

/* Accepts any letter case, a trailing `_t` and the usual synonyms (`fp16`, `float32`, `bf16`). Returns
 * ASCSIM_NO_TYPE for an unknown name. */
ascsim_dtype ascsim_dtype_from_name(const char *name);

/* The nearest value of a real type. Integers saturate; floats overflow as their format does. */
ascsim_value ascsim_value_of(ascsim_dtype dtype, double number);
double ascsim_value_number(ascsim_value value);

/* Reads a decimal number, `inf`, `-inf`, `nan`, `lowest`, `highest`, or a bit pattern such as `0x3C00`.
 * Fails on a number that the type cannot hold. */
bool ascsim_value_parse(ascsim_dtype dtype, const char *text, ascsim_value *value, ascsim_error *error);

/* The shortest decimal text that reads back as the same value. */
ascsim_text ascsim_value_text(ascsim_value value);

/* Element `index` of a host array. */
ascsim_value ascsim_array_get(const void *array, ascsim_dtype dtype, size_t index);
void ascsim_array_set(void *array, size_t index, ascsim_value value);

ASCSIM_END_API

#endif
