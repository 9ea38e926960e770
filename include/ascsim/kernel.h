/* The kernel's side: tensors, scalar access, and which core is running.
 *
 * These calls and all instructions are for code that ascsim_launch runs. They return no status. A fault that
 * leaves no defined way forward is reported as a diagnostic and ends that core's work at once. */
#ifndef ASCSIM_KERNEL_H
#define ASCSIM_KERNEL_H

#include <ascsim/device.h>

ASCSIM_BEGIN_API

/* The `buffer` of a tensor made from a bare pointer. The vendor's compiler adds no ordering for these. */
#define ASCSIM_BARE_POINTER UINT16_MAX

/* An operand: a typed place in one memory. It is small, so pass it by value. */
typedef struct ascsim_tensor {
    uint8_t *data; /* a real address in this process */
    union {
        uint32_t bytes;      /* on chip: the distance to the end of the tensor */
        uint32_t allocation; /* in global memory: which allocation, or 0 to look it up by address */
    };
    uint8_t dtype;   /* an ascsim_dtype */
    uint8_t space;   /* an ascsim_space */
    uint16_t buffer; /* which queue buffer it lies in; 0 for none */
} ascsim_tensor;

/* Logical positions, in the order of Ascend C's TPosition. */
typedef enum ascsim_position {
    ASCSIM_AT_GM,
    ASCSIM_AT_A1,
    ASCSIM_AT_A2,
    ASCSIM_AT_B1,
    ASCSIM_AT_B2,
    ASCSIM_AT_C1,
    ASCSIM_AT_C2,
    ASCSIM_AT_CO1,
    ASCSIM_AT_CO2,
    ASCSIM_AT_VECIN,
    ASCSIM_AT_VECOUT,
    ASCSIM_AT_VECCALC,
    ASCSIM_AT_SPM,
    ASCSIM_AT_TSCM,
    ASCSIM_AT_C2PIPE2GM,
    ASCSIM_AT_C2PIPE2LOCAL,
    ASCSIM_POSITION_COUNT
} ascsim_position;

/* The memory behind a position on the running product. */
ascsim_space ascsim_position_space(ascsim_position position);

ascsim_tensor ascsim_global_tensor(const void *memory, ascsim_dtype dtype);

/* `elements` elements at byte `offset` of one of this core's buffers. */
ascsim_tensor ascsim_local_tensor(ascsim_site at, ascsim_space space, uint64_t offset, ascsim_dtype dtype,
                                  uint64_t elements);

/* The tensor at any pointer into global memory or this core's buffers. */
ascsim_tensor ascsim_pointer_tensor(const void *pointer, ascsim_dtype dtype);

/* GetPhyAddr: `tensor.data`, for plain C code to use. The checks cannot see its stores, so they take a tensor
 * in UB as written for the rest of the block. */
void *ascsim_tensor_pointer(ascsim_tensor tensor);

/* The byte offset of an on-chip tensor in its buffer. */
uint64_t ascsim_tensor_address(ascsim_tensor tensor);

static inline ascsim_tensor ascsim_tensor_skip(ascsim_tensor tensor, int64_t bytes) {
    tensor.data = (uint8_t *)((uintptr_t)tensor.data + (uintptr_t)bytes);
    if (tensor.space != ASCSIM_GM)
        tensor.bytes = bytes < (int64_t)tensor.bytes ? (uint32_t)(tensor.bytes - bytes) : 0;
    return tensor;
}

/* The tensor from element `index` on: Ascend C's `tensor[index]`. */
static inline ascsim_tensor ascsim_tensor_at(ascsim_tensor tensor, int64_t index) {
    return ascsim_tensor_skip(tensor,
                              (int64_t)((uint64_t)index * ascsim_dtype_bits((ascsim_dtype)tensor.dtype)) / 8);
}

static inline ascsim_tensor ascsim_tensor_as(ascsim_tensor tensor, ascsim_dtype dtype) {
    tensor.dtype = (uint8_t)dtype;
    return tensor;
}

/* GetValue and SetValue. */
ascsim_value ascsim_get_value(ascsim_site at, ascsim_tensor tensor, int64_t index);
void ascsim_set_value(ascsim_site at, ascsim_tensor tensor, int64_t index, ascsim_value value);

/* The same for the first `bytes` bytes of a tensor, whatever its type. */
void ascsim_get_bytes(ascsim_site at, ascsim_tensor tensor, void *host, uint64_t bytes);
void ascsim_set_bytes(ascsim_site at, ascsim_tensor tensor, const void *host, uint64_t bytes);

/* An element that is lent out by reference, as by `tensor(index)`, and may be read or written meanwhile. */
typedef struct ascsim_loan {
    ascsim_site site;
    ascsim_tensor tensor;
    uint64_t bytes, before;
} ascsim_loan;

/* Checks the first `bytes` bytes of the tensor and returns their address. Ending the loan counts as a write
 * if they have changed. */
void *ascsim_loan_begin(ascsim_site at, ascsim_loan *loan, ascsim_tensor tensor, uint64_t bytes);
void ascsim_loan_end(const ascsim_loan *loan);

/* The running block and the number of blocks. The cores of one mixed block share them. */
extern __thread int64_t ascsim_block_index, ascsim_block_count;

/* g_coreType: ASCSIM_CORE_CUBE or ASCSIM_CORE_VECTOR on a product with separate cores, and 0 on others.
 * There, the core of an ASCSIM_KERNEL_ANY kernel calls itself a vector core. */
extern __thread int32_t ascsim_core_type;

bool ascsim_in_kernel(void);
ascsim_core_kind ascsim_this_core_kind(void);
const ascsim_profile *ascsim_this_profile(void);

/* Which vector core of its block this is, and how many cores of its kind the block has. */
uint32_t ascsim_sub_block_index(void);
uint32_t ascsim_sub_block_count(void);

/* GetBlockIdx, which numbers the vector cores of mixed blocks one by one. */
static inline int64_t ascsim_task_index(void) {
    return ascsim_block_index * ascsim_sub_block_count() + ascsim_sub_block_index();
}

/* InitSocState: resets the registers that the product resets. */
void ascsim_init_soc_state(ascsim_site at);

/* Ends the kernel with the `not-implemented` diagnostic. */
__attribute__((noreturn)) void ascsim_not_implemented(ascsim_site at, const char *what);

ASCSIM_END_API

#endif
