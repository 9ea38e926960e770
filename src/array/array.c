#include "base/base.h"

#include <ascsim/array.h>

#include <inttypes.h>
#include <stdlib.h>

#define TOO_MANY ((uint64_t)1 << 56)

uint64_t ascsim_array_elements(const ascsim_array *array) {
    uint64_t count = 1;
    for (uint32_t d = 0; d < array->rank; d++)
        if (__builtin_mul_overflow(count, array->shape[d], &count) || count > TOO_MANY)
            count = TOO_MANY;
    return count;
}

uint64_t ascsim_array_bytes(const ascsim_array *array) {
    return ceil_div(ascsim_array_elements(array) * ascsim_dtype_bits(array->dtype), 8);
}

ascsim_text ascsim_array_shape_text(const ascsim_array *array) {
    ascsim_text out = {"[]"};
    for (size_t d = 0, used = 0; d < array->rank && used < sizeof out.text; d++)
        used += snprintf(out.text + used, sizeof out.text - used, "%s%" PRIu64 "%s", d ? ", " : "[",
                         array->shape[d], d + 1 == array->rank ? "]" : "");
    return out;
}

bool ascsim_array_allocate(ascsim_array *array, ascsim_error *error) {
    uint64_t bytes = ascsim_array_bytes(array);
    array->data = bytes <= ASCSIM_MAX_ARRAY_BYTES ? calloc(bytes + 1, 1) : NULL;
    return array->data ||
           fail(error, "an array of %s %s is too large; the limit is %d GiB or the free memory",
                ascsim_array_shape_text(array).text, ascsim_dtype_name(array->dtype),
                (int)(ASCSIM_MAX_ARRAY_BYTES >> 30));
}
