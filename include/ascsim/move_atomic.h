/* The atomic mode: while it is on, each store to global memory combines its elements with those already
 * there. The stores of different cores are applied in an order that is the same on every run. */
#ifndef ASCSIM_MOVE_ATOMIC_H
#define ASCSIM_MOVE_ATOMIC_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* SetAtomicAdd, SetAtomicMax and SetAtomicMin. The stored bytes count as `dtype`, whatever the tensor holds.
 */
void ascsim_set_atomic_add(ascsim_site at, ascsim_dtype dtype);
void ascsim_set_atomic_max(ascsim_site at, ascsim_dtype dtype);
void ascsim_set_atomic_min(ascsim_site at, ascsim_dtype dtype);

/* SetAtomicType: changes the type and keeps the operation. With none set, that is addition. */
void ascsim_set_atomic_type(ascsim_site at, ascsim_dtype dtype);

/* DisableDmaAtomic, formerly SetAtomicNone. */
void ascsim_set_atomic_none(ascsim_site at);

/* SetStoreAtomicConfig and GetStoreAtomicConfig: a register of the scalar unit, which no copy reads. `type`
 * is numbered as AtomicDtype, and is bits 0 to 2 of the result; `op` is bits 3 and 4. */
void ascsim_set_store_atomic_config(ascsim_site at, uint32_t type, uint32_t op);
uint64_t ascsim_get_store_atomic_config(ascsim_site at);

ASCSIM_END_API

#endif
