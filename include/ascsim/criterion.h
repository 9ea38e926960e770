/* Assertions for testing kernels with Criterion. Include <criterion/criterion.h> first, and open the device
 * with `quiet` set, so that diagnostics are data and not output. */
#ifndef ASCSIM_CRITERION_H
#define ASCSIM_CRITERION_H

#include <ascsim/ascsim.h>

#include <stdlib.h>

/* The device has reported nothing, not even a warning. */
#define ascsim_assert_clean(device)                                                                          \
    do {                                                                                                     \
        const ascsim_diagnostic *ascsim_first_ = ascsim_diagnostic_at(device, 0);                            \
        if (ascsim_first_) {                                                                                 \
            char *ascsim_text_ = ascsim_diagnostic_text(ascsim_first_);                                      \
            cr_assert_fail("%s", ascsim_text_);                                                              \
            free(ascsim_text_);                                                                              \
        }                                                                                                    \
    } while (0)

/* The device has reported a rule, such as "pad-lossy". */
#define ascsim_assert_reported(device, id)                                                                   \
    cr_assert(ascsim_diagnostic_find(device, id), "[%s] was not reported; the first diagnostic is [%s]", id, \
              ascsim_diagnostic_at(device, 0) ? ascsim_diagnostic_at(device, 0)->rule : "none")

/* Two ascsim_array values match, within a relative and an absolute tolerance or exactly. */
#define ascsim_assert_close(got, expected, relative, absolute)                                               \
    do {                                                                                                     \
        ascsim_error ascsim_why_;                                                                            \
        ascsim_tolerance ascsim_within_ = {relative, absolute};                                              \
        cr_assert(ascsim_arrays_match(&(got), &(expected), ascsim_within_, 0, &ascsim_why_), "%s: %s", #got, \
                  ascsim_why_.message);                                                                      \
    } while (0)

#define ascsim_assert_equal(got, expected) ascsim_assert_close(got, expected, 0, 0)

#endif
