/* Scalar code's other ways into global memory, and what it can ask of the system. */
#ifndef ASCSIM_SYSTEM_H
#define ASCSIM_SYSTEM_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* ReadGmByPassDCache and WriteGmByPassDCache. */
ascsim_value ascsim_read_uncached(ascsim_site at, const void *memory, ascsim_dtype dtype);
void ascsim_write_uncached(ascsim_site at, void *memory, ascsim_value value);

/* DataCacheCleanAndInvalid, of the line that holds `memory` or of the whole cache. */
void ascsim_clean_cache(ascsim_site at, const void *memory, bool whole);

typedef enum ascsim_scalar_atomic {
    ASCSIM_SCALAR_ADD,
    ASCSIM_SCALAR_SUB,
    ASCSIM_SCALAR_MAX,
    ASCSIM_SCALAR_MIN,
    ASCSIM_SCALAR_EXCHANGE,
    ASCSIM_SCALAR_CAS, /* stores `value` if the memory holds `expected` */
    ASCSIM_SCALAR_AND,
    ASCSIM_SCALAR_OR,
    ASCSIM_SCALAR_XOR,
    ASCSIM_SCALAR_INC, /* counts up to `value`, then starts again at 0 */
    ASCSIM_SCALAR_DEC  /* counts down to 0, then starts again at `value` */
} ascsim_scalar_atomic;

/* AtomicAdd and its kin. Returns the old value. Cores take turns in an order that is the same on every run.
 */
ascsim_value ascsim_atomic_update(ascsim_site at, ascsim_scalar_atomic op, void *memory, ascsim_value value,
                                  ascsim_value expected);

/* GetSystemCycle. It counts this core's instructions, so it rises but measures no time. */
int64_t ascsim_system_cycle(void);

/* Which of the product's cores of its kind this is. */
uint32_t ascsim_physical_core(void);

/* The workspace that the vendor's library keeps at the start of a kernel's, and the user's part after it. */
void ascsim_set_system_workspace(void *workspace);
void *ascsim_system_workspace(void);
void *ascsim_user_workspace(void *workspace);

/* A list of tensors in global memory, as ListTensorDesc reads it. */
typedef struct ascsim_tensor_list {
    const uint64_t *shapes, *pointers;
    uint32_t count, dims;
} ascsim_tensor_list;

ascsim_tensor_list ascsim_list_open(ascsim_site at, const void *memory);
void *ascsim_list_data(ascsim_site at, const ascsim_tensor_list *list, uint32_t index);

/* Writes `list->dims` sizes to `shape`, and returns their product. */
uint64_t ascsim_list_shape(ascsim_site at, const ascsim_tensor_list *list, uint32_t index, uint64_t *shape);

ASCSIM_END_API

#endif
