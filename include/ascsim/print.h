/* Printing and assertions. What a kernel writes to standard output appears when its launch ends, in block
 * order. */
#ifndef ASCSIM_PRINT_H
#define ASCSIM_PRINT_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* Ascend C's printf: each argument has its own type, so `%d` fits any integer and `%f` fits half. A pointer
 * or a string has ASCSIM_NO_TYPE. Returns the number of bytes written. */
int ascsim_print(const char *format, const ascsim_value *arguments, size_t count);

/* DumpTensor: prints `count` elements, in `dims` dimensions if `dims` is not 0. It orders no pipes. */
void ascsim_dump_tensor(ascsim_site at, ascsim_tensor tensor, uint32_t label, uint32_t count,
                        const uint32_t *shape, uint32_t dims);

/* Ends the kernel with the `kernel-assert` diagnostic, or outside a kernel aborts the process. `condition` is
 * the text of what failed, or NULL for a Trap. `format` may be NULL. */
__attribute__((noreturn)) void ascsim_fail_assertion(ascsim_site at, const char *condition,
                                                     const char *format, const ascsim_value *arguments,
                                                     size_t count);

ASCSIM_END_API

#endif
