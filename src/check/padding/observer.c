/* The rules about Load3D's registers: was each one set, and does the load pad with what its author meant? */
#include "isa/load3d/load3d.h"
#include "numeric/convert.h"

#include <math.h>

typedef struct load {
    core *core;
    ascsim_site site;
    const load3d_facts *facts;
    const pad_write *pad;
    uint32_t bits, pattern;
} load;

/* A value as text, with its bits where they say something more. */
static ascsim_text describe(ascsim_value value) {
    ascsim_text out;
    snprintf(out.text, sizeof out.text, value.bits ? "%.30s (%s 0x%" PRIX64 ")" : "%.30s",
             ascsim_value_text(value).text, ascsim_dtype_name(value.dtype), value.bits);
    return out;
}

static ascsim_value element_of(const load *l, uint32_t pattern, uint32_t lane) {
    return (ascsim_value){l->facts->dtype, pattern >> (lane * l->bits) & low_bits(l->bits)};
}

static bool lanes_agree(const load *l) {
    return l->pattern == ascsim_pad_register_for(element_of(l, l->pattern, 0));
}

static ascsim_text describe_used(const load *l) {
    if (lanes_agree(l))
        return describe(element_of(l, l->pattern, 0));
    ascsim_text out;
    snprintf(out.text, sizeof out.text, "%.12s and %.12s by turns (register 0x%04X)",
             ascsim_value_text(element_of(l, l->pattern, 0)).text,
             ascsim_value_text(element_of(l, l->pattern, 1)).text, l->pattern & 0xFFFF);
    return out;
}

static void note_earlier_kernel(finding *f, register_origin origin) {
    if (origin.run)
        finding_note(f, origin.site, "an earlier kernel or block set it here");
}

static void check_fmatrix(const load *l) {
    const load3d_register *fmatrix = l->facts->fmatrix;
    if (is_fresh(l->core, fmatrix->origin))
        return;
    bool second = fmatrix == &l->core->isa.load3d.fmatrix[1];
    finding *f = report(
        l->core, RULE_FMATRIX_UNSET, l->site,
        "Load3D takes its feature map's size from a register that this kernel never set; it holds %u x %u",
        (unsigned)(fmatrix->bits >> 16 & 0xFFFF), (unsigned)(fmatrix->bits & 0xFFFF));
    note_earlier_kernel(f, fmatrix->origin);
    finding_help(f, second ? "call SetFmatrix with FMATRIX_RIGHT first: fMatrixCtrl reads the second "
                             "register, which isSetFMatrix never writes"
                           : "call SetFmatrix first, or load with isSetFMatrix true");
}

static void check_repeat(const load *l) {
    const load3d_register *repeat = l->facts->repeat;
    if (!repeat || is_fresh(l->core, repeat->origin))
        return;
    unsigned times = repeat->bits >> 16 & 0xFF;
    finding *f = NULL;
    if (l->core->profile->repeat_has_dst_stride) {
        f = report(l->core, RULE_REPEAT_UNSET, l->site,
                   "on %s Load3D needs a repeat setting, and this kernel made none for it; %s",
                   l->core->profile->id, times ? "it uses a leftover" : "it loads nothing");
        finding_help(f, "call SetLoadDataRepeat({0, 1, 0}) before LoadData with LoadData3DParamsV2, or "
                        "SetLoadDataRepeatWithStride before the other forms");
    } else if (times != 1) {
        f = report(l->core, RULE_STALE_STATE, l->site,
                   "Load3D repeats %u times, by a setting that this kernel never made", times);
        finding_help(f, "call SetLoadDataRepeat({0, 1, 0}) first; InitSocState does not reset it");
    }
    note_earlier_kernel(f, repeat->origin);
}

static void check_boundary(const load *l) {
    const load3d_register *boundary = l->facts->boundary;
    if (!boundary->bits || is_fresh(l->core, boundary->origin))
        return;
    finding *f =
        report(l->core, RULE_STALE_STATE, l->site,
               "Load3D wraps at a boundary of %" PRIu64 " that this kernel never set", boundary->bits);
    note_earlier_kernel(f, boundary->origin);
    finding_help(f, "call SetLoadDataBoundary(0) first");
}

static bool is_unset(const load *l) {
    return !is_fresh(l->core, l->pad->origin);
}

static void report_unset(const load *l) {
    finding *f = report(l->core, RULE_PAD_UNSET, l->site,
                        "Load3D pads from a register that this kernel never set; here it holds %s",
                        describe_used(l).text);
    note_earlier_kernel(f, l->pad->origin);
    if (!l->core->profile->init_resets_padding)
        finding_note(f, NO_SITE,
                     "on %s InitSocState and TPipe leave it alone (profile field load3d.init_resets_padding)",
                     l->core->profile->id);
    finding_help(f,
                 "call SetLoadDataPaddingValue first, or load with isSetPadding true to use params.padValue");
}

static bool is_overridden(const load *l) {
    const pad_write *lost = &l->facts->padding->lost;
    return is_fresh(l->core, lost->origin) && pad_pattern(lost->bits, l->bits) != l->pattern &&
           (lost->writer != PAD_BY_SETTER ||
            ascsim_value_number(lost->asked) != ascsim_value_number(l->pad->asked));
}

static ascsim_value lost_value(const load *l) {
    const pad_write *lost = &l->facts->padding->lost;
    return lost->writer == PAD_BY_SETTER ? lost->asked : element_of(l, (uint32_t)lost->bits, 0);
}

static bool is_reset(const load *l) {
    return l->pad->writer == PAD_BY_RESET && is_overridden(l);
}

static void report_reset(const load *l) {
    ascsim_text meant = describe(lost_value(l));
    finding *f = report_warning(l->core, RULE_PAD_OVERRIDDEN, l->site,
                                "Load3D pads with 0, not with the %s that was set", meant.text);
    finding_note(f, l->facts->padding->lost.origin.site, "%s is set here, and never used", meant.text);
    finding_note(f, l->pad->origin.site, "InitSocState, which TPipe calls too, clears the register here");
    finding_help(f, "set the value after that");
}

static void report_overridden(const load *l) {
    const pad_write *lost = &l->facts->padding->lost;
    ascsim_value meant = lost_value(l);
    finding *f = report(l->core, RULE_PAD_OVERRIDDEN, l->site,
                        "Load3D pads with %s from params.padValue, not with the %s that was set",
                        describe_used(l).text, describe(meant).text);
    finding_note(f, lost->origin.site, "%s is set here, and never used", describe(meant).text);
    finding_note(f, l->pad->origin.site, "this load writes its padValue over it");
    if (l->core->profile->is_set_padding_reversed)
        return;
    finding_note(f, NO_SITE,
                 "isSetPadding true, the default, means params.padValue; copies of the vendor's page from "
                 "before July 2026 say the reverse");
    finding_help(f, "load with isSetPadding false, or put the value in params.padValue");
}

/* Whether an argument of another type is a way to give the data's own bits. */
static bool is_bit_pattern(const load *l) {
    ascsim_value asked = l->pad->asked, read = element_of(l, (uint32_t)asked.bits, 0);
    unsigned bits = ascsim_dtype_bits(asked.dtype);
    if (!ascsim_dtype_is_integer(asked.dtype) || bits < l->bits)
        return false;
    if (bits > l->bits)
        return ascsim_pad_register_for(asked) == ascsim_pad_register_for(read);
    /* A plain 1 or -1 is a number, and reads as a subnormal or a NaN. */
    double number = ascsim_value_number(read);
    return ascsim_dtype_is_integer(read.dtype) || !ascsim_dtype_is_signed(asked.dtype) || bits == 8 ||
           !(isnan(number) || (number > 0 && read.bits >> format_of(read.dtype).mantissa_bits == 0));
}

static bool is_mistyped(const load *l) {
    ascsim_value asked = l->pad->asked;
    if (l->pad->writer != PAD_BY_SETTER || asked.dtype == l->facts->dtype || !asked.bits)
        return false;
    return !is_bit_pattern(l) && !(lanes_agree(l) && ascsim_value_number(asked) ==
                                                         ascsim_value_number(element_of(l, l->pattern, 0)));
}

static void report_mistyped(const load *l) {
    const char *data = ascsim_dtype_name(l->facts->dtype);
    finding *f = report(l->core, RULE_PAD_TYPE_MISMATCH, l->site,
                        "Load3D pads %s data with %s, but the value set was %s", data, describe_used(l).text,
                        describe(l->pad->asked).text);
    finding_note(f, l->pad->origin.site,
                 "SetLoadDataPaddingValue stores the bits of its argument here, and converts nothing");
    finding_help(f, "cast the argument to %s", data);
}

/* What the register would hold if nothing were lost. */
static ascsim_value meant_value(const load *l) {
    ascsim_value asked = l->pad->asked;
    return element_of(l, (uint32_t)asked.bits, 0);
}

static bool is_lossy(const load *l) {
    if (l->pad->writer != PAD_BY_SETTER && l->pad->writer != PAD_BY_PARAMS)
        return false;
    bool narrower = ascsim_dtype_bits(l->pad->asked.dtype) < l->bits;
    return !narrower && l->pattern != ascsim_pad_register_for(meant_value(l));
}

static void report_lossy(const load *l) {
    ascsim_value meant = meant_value(l);
    finding *f = report(l->core, RULE_PAD_LOSSY, l->site,
                        "Load3D pads with %s, not %s: the product loses bits of this pad value",
                        describe_used(l).text, describe(meant).text);
    const char *field = pad_field_for(l->pad->asked.dtype);
    finding_note(f, l->pad->origin.site, "%s stores 0x%" PRIX64 " here (profile field %s is %s)",
                 l->pad->writer == PAD_BY_SETTER ? "SetLoadDataPaddingValue" : "params.padValue",
                 l->pad->bits, field ? field : "load3d.pad_byte",
                 ascsim_profile_text(l->core->profile, field ? field : "load3d.pad_byte"));
    if (l->bits == 32)
        finding_help(
            f,
            "write the register with asc_set_l13d_padding(uint64_t{0x%X}), and load with isSetPadding false",
            ascsim_pad_register_for(meant));
    else
        finding_help(f, "call SetLoadDataPaddingValue(uint8_t{0x%X}), and load with isSetPadding false",
                     ascsim_pad_register_for(meant) & 0xFF);
}

static bool is_uneven(const load *l) {
    return !lanes_agree(l);
}

static void report_uneven(const load *l) {
    finding *f =
        report(l->core, RULE_UNDOCUMENTED, l->site,
               "the lanes of the pad register differ, so Load3D pads with %s", describe_used(l).text);
    finding_note(f, l->pad->origin.site, "the register is set here");
    finding_help(f, "repeat the value through bits 15:0");
}

/* The first that applies explains the rest. */
static const struct {
    bool (*applies)(const load *l);
    void (*report)(const load *l);
} pad_rules[] = {
    {is_unset, report_unset},       {is_reset, report_reset}, {is_overridden, report_overridden},
    {is_mistyped, report_mistyped}, {is_lossy, report_lossy}, {is_uneven, report_uneven},
};

static void notify(observer *self, const event *e) {
    (void)self;
    const load3d_facts *facts = e->load3d;
    load l = {e->core, e->site, facts, &facts->padding->current, ascsim_dtype_bits(facts->dtype)};
    check_fmatrix(&l);
    check_repeat(&l);
    if (!facts->op)
        return;
    check_boundary(&l);
    l.pattern = facts->op->pad;
    for (size_t i = 0; i < COUNT_OF(pad_rules); i++)
        if (pad_rules[i].applies(&l)) {
            if (load3d_emits_padding(facts->op))
                pad_rules[i].report(&l);
            return;
        }
}

static void destroy(observer *self) {
    (void)self;
}

observer_factory padding_observer;

bool padding_observer(ascsim_device *device, const ascsim_options *options, observer **made,
                      ascsim_error *error) {
    (void)options, (void)error;
    static observer stateless = {1u << EVENT_LOAD3D, notify, destroy};
    *made = device->checks ? &stateless : NULL;
    return true;
}
