/* What is said when a product or an operand does not fit an instruction. */
#include "isa/isa.h"

#include <stdlib.h>
#include <string.h>

void isa_fault(const instruction *in, rule_id rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = text_vformat(format, arguments);
    va_end(arguments);
    report_fault(in->core, rule, in->site, "%s", message);
    free(message);
    core_abort(in->core);
}

/* The call's name, with the form of it that the profile lists apart. */
static ascsim_text form_name(const instruction *in, api_id api) {
    ascsim_text name;
    const char *form = strchr(api_key(api), '.');
    snprintf(name.text, sizeof name.text, form ? "%s (%s)" : "%s", in->name, form ? form + 1 : "");
    return name;
}

bool isa_begin_unusual(instruction *in, ascsim_core_kind unit) {
    core *c = in->core;
    if (!(c->kind & unit)) {
        ascsim_kernel_type type = c->launch->kernel.type;
        if (type == ASCSIM_KERNEL_VECTOR || type == ASCSIM_KERNEL_CUBE)
            finding_help(report(c, RULE_WRONG_CORE, in->site, "%s does nothing on a %s core", in->name,
                                type == ASCSIM_KERNEL_CUBE ? "cube" : "vector"),
                         "declare the kernel %s or __mix__",
                         type == ASCSIM_KERNEL_CUBE ? "__vector__" : "__cube__");
        return false;
    }
    api_status status = c->profile->apis[in->api].status;
    if (status == API_IS_ABSENT) {
        finding *f = report_fault(c, RULE_UNSUPPORTED_API, in->site, "%s has no %s", c->profile->id,
                                  form_name(in, in->api).text);
        finding_note(f, NO_SITE, "profile field apis.%s is no", api_key(in->api));
        core_abort(c);
    }
    if (status == API_IS_UNLISTED && c->device->checks)
        report(c, RULE_UNLISTED_API, in->site,
               "the vendor's pages do not list %s for %s; it runs here as on other products",
               form_name(in, in->api).text, c->profile->id);
    return status != API_IS_NO_OP;
}

void isa_refuse_types(const instruction *in, api_id api, uint32_t types) {
    char given[128];
    int used = 0;
    do {
        uint32_t later = types >> SIGNATURE_TYPE_BITS;
        used += snprintf(given + used, sizeof given - used, "%s%s",
                         !used   ? ""
                         : later ? "+"
                                 : ">",
                         ascsim_dtype_name((ascsim_dtype)(types % (1 << SIGNATURE_TYPE_BITS))));
        types = later;
    } while (types);
    const ascsim_profile *profile = in->core->profile;
    const api_entry *entry = &profile->apis[api];
    finding *f =
        report_fault(in->core, RULE_UNSUPPORTED_DTYPE, in->site, "%s on %s does not take %s; it takes %s",
                     form_name(in, api).text, profile->id, given,
                     entry->status == API_IS_ABSENT           ? "no type"
                     : entry->types || entry->signature_count ? entry->text
                                                              : "other types");
    finding_note(f, NO_SITE, "profile field apis.%s lists the types", api_key(api));
    core_abort(in->core);
}

void isa_refuse_place(const instruction *in, const char *role, ascsim_tensor tensor, ascsim_space space,
                      uint32_t alignment) {
    if (!tensor.data)
        isa_fault(in, RULE_OUT_OF_BOUNDS, "%s: %s has no memory; it was never allocated or set", in->name,
                  role);
    if (tensor.space != space)
        isa_fault(in, RULE_UNSUPPORTED_API, "%s: %s must be in %s, but is in %s", in->name, role,
                  ascsim_space_name(space), ascsim_space_name((ascsim_space)tensor.space));
    finding *f = report_fault(
        in->core, RULE_MISALIGNED, in->site, "%s: %s starts %u bytes past a %u-byte boundary of %s", in->name,
        role, (unsigned)((uintptr_t)tensor.data % alignment), alignment, ascsim_space_name(space));
    isa_note_operand(in, f, &tensor);
    finding_help(f,
                 "place the tensor, and any offset into it, at a multiple of %u bytes; pad rows up to that",
                 alignment);
    core_abort(in->core);
}
