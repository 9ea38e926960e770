/* The control register, and the saturation switches in it. */
#include "isa/vector/map.h"
#include "uop/kinds/accumulate.h"

#define BIT(place) ((uint64_t)1 << (place))

/* The bits that are kept as the state of the instructions that they control. */
#define HELD_ELSEWHERE                                                                                       \
    (UINT64_C(31) << CTRL_ATOMIC_TYPE | UINT64_C(15) << CTRL_HIFLOAT8 | BIT(CTRL_COUNTER_MODE))

static const ascsim_dtype atomic_types[8] = {ASCSIM_NO_TYPE, ASCSIM_FLOAT, ASCSIM_HALF,    ASCSIM_INT16,
                                             ASCSIM_INT32,   ASCSIM_INT8,  ASCSIM_BFLOAT16};
static const atomic_op atomic_ops[4] = {ATOMIC_ADD, ATOMIC_MAX, ATOMIC_MIN, ATOMIC_ADD};

uint8_t conversion_flags(const core *c, ascsim_dtype to) {
    bool global = ctrl_is_set(c, CTRL_GLOBAL_SATURATION);
    if (ascsim_dtype_is_integer(to))
        return global && ctrl_is_set(c, CTRL_WRAP_CASTS) ? FLAG_WRAPS : 0;
    uint32_t bits = ascsim_dtype_bits(part_type(to));
    if (bits > 16 || (global && !c->isa.saturate))
        return 0;
    bool keeps_nan = bits == 8 && to != ASCSIM_HIFLOAT8 && ctrl_is_set(c, CTRL_KEEP_FLOAT8_NAN);
    return FLAG_SATURATES | (keeps_nan ? FLAG_KEEPS_NAN : 0);
}

static uint64_t atomic_bits(const atomic_register *mode) {
    uint64_t type = 0, op = mode->op == ATOMIC_MAX ? 1 : mode->op == ATOMIC_MIN ? 2 : 0;
    while (type < COUNT_OF(atomic_types) - 1 && atomic_types[type] != mode->dtype)
        type++;
    return type << CTRL_ATOMIC_TYPE | op << CTRL_ATOMIC_OP;
}

uint64_t ascsim_get_ctrl(ascsim_site at) {
    const isa_state *isa = &this_core(at)->isa;
    return isa->vector.ctrl | atomic_bits(&isa->move.atomic) | isa->cube.hifloat8 * BIT(CTRL_HIFLOAT8) |
           isa->cube.hf32 * BIT(CTRL_HF32) | isa->cube.hf32_ties_to_zero * BIT(CTRL_HF32_TIES_TO_ZERO) |
           !isa->saturate * BIT(CTRL_KEEP_INFINITY) | isa->vector.counter_mode * BIT(CTRL_COUNTER_MODE);
}

void ascsim_set_ctrl(ascsim_site at, uint64_t value) {
    core *c = this_core(at);
    isa_state *isa = &c->isa;
    uint64_t changed = value ^ ascsim_get_ctrl(at);
    register_origin here = {at, c->runs};
    if (changed >> CTRL_ATOMIC_TYPE & 31)
        isa->move.atomic = (atomic_register){atomic_ops[value >> CTRL_ATOMIC_OP & 3],
                                             atomic_types[value >> CTRL_ATOMIC_TYPE & 7], here};
    if (changed & BIT(CTRL_COUNTER_MODE))
        isa->vector.mode_origin = here;
    if (c->profile->overflow_switch)
        isa->saturate = !(value & BIT(CTRL_KEEP_INFINITY));
    if (c->profile->hf32_mantissa_bits)
        isa->cube.hf32 = value & BIT(CTRL_HF32);
    isa->cube.hf32_ties_to_zero = value & BIT(CTRL_HF32_TIES_TO_ZERO);
    isa->cube.hifloat8 = value & BIT(CTRL_HIFLOAT8);
    isa->vector.counter_mode = value & BIT(CTRL_COUNTER_MODE);
    isa->vector.ctrl = value & ~HELD_ELSEWHERE;
}

/* Starts a call on bits `first` to `last`, and returns their mask. */
static uint64_t begin_bits(instruction *in, ascsim_site at, const char *name, int first, int last) {
    bool usual = first == CTRL_KEEP_INFINITY && last == first;
    isa_begin(in, at, name, usual ? API_SetCtrlSpr : API_SetCtrlSpr_other_bits, ASCSIM_CORE_BOTH,
              ASCSIM_PIPE_S);
    isa_require_range(in, "startBit", first, 0, 63);
    isa_require_range(in, "endBit", last, first, 63);
    return low_bits((uint32_t)(last - first + 1)) << first;
}

static void replace_bits(ascsim_site at, uint64_t mask, uint64_t bits) {
    ascsim_set_ctrl(at, (ascsim_get_ctrl(at) & ~mask) | (bits & mask));
}

int64_t ascsim_get_ctrl_bits(ascsim_site at, int first, int last) {
    instruction in;
    uint64_t mask = begin_bits(&in, at, "GetCtrlSpr", first, last);
    return (int64_t)((ascsim_get_ctrl(at) & mask) >> first);
}

void ascsim_set_ctrl_bits(ascsim_site at, int first, int last, int64_t value) {
    instruction in;
    uint64_t mask = begin_bits(&in, at, "SetCtrlSpr", first, last);
    if (mask != UINT64_MAX)
        isa_require_range(&in, "value", value, 0, (int64_t)(mask >> first));
    replace_bits(at, mask, (uint64_t)value << first);
}

void ascsim_reset_ctrl_bits(ascsim_site at, int first, int last) {
    instruction in;
    replace_bits(at, begin_bits(&in, at, "ResetCtrlSpr", first, last), CTRL_DEFAULT);
}

/* Starts a call on one switch, and returns its bit. Only the integer switch is on when its bit is set. */
static uint64_t begin_switch(ascsim_site at, const char *name, ascsim_saturation which) {
    static const ctrl_bit bits[] = {[ASCSIM_SATURATE_FLOAT] = CTRL_KEEP_INFINITY,
                                    [ASCSIM_SATURATE_FLOAT8_NAN] = CTRL_KEEP_FLOAT8_NAN,
                                    [ASCSIM_SATURATE_INTEGER] = CTRL_SATURATE_INTEGERS,
                                    [ASCSIM_SATURATE_CAST] = CTRL_WRAP_CASTS};
    instruction in;
    isa_begin(&in, at, name, which == ASCSIM_SATURATE_FLOAT8_NAN ? API_SetCtrlSpr_other_bits : API_SetCtrlSpr,
              ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    isa_require_range(&in, "mode", which, 0, COUNT_OF(bits) - 1);
    return BIT(bits[which]);
}

void ascsim_set_saturation(ascsim_site at, ascsim_saturation which, bool on) {
    uint64_t bit = begin_switch(at, "SetSaturationFlag", which);
    replace_bits(at, bit, on == (which == ASCSIM_SATURATE_INTEGER) ? bit : 0);
}

bool ascsim_get_saturation(ascsim_site at, ascsim_saturation which) {
    uint64_t bit = begin_switch(at, "GetSaturationFlag", which);
    return ((ascsim_get_ctrl(at) & bit) != 0) == (which == ASCSIM_SATURATE_INTEGER);
}
