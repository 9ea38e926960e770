/* Which cores run a kernel: what it states, else the option, else what its code needs. */
#include "cc/rewriter/rewrite.h"

#include <stdlib.h>
#include <string.h>

/* Each type as an option, as a KERNEL_TYPE_ name, as the value of an ASCENDC_TPL_ name and inside __mix__().
 */
static const struct {
    const char *type, *option, *task, *selection, *mix;
} types[] = {
    {"ASCSIM_KERNEL_VECTOR", "vector", "KERNEL_TYPE_AIV_ONLY", "0", ""},
    {"ASCSIM_KERNEL_CUBE", "cube", "KERNEL_TYPE_AIC_ONLY", "1", ""},
    {"ASCSIM_KERNEL_MIX_0_1", "mix-0-1", "KERNEL_TYPE_MIX_AIV_1_0", "4", "01"},
    {"ASCSIM_KERNEL_MIX_1_0", "mix-1-0", "KERNEL_TYPE_MIX_AIC_1_0", "5", "10"},
    {"ASCSIM_KERNEL_MIX_1_1", "mix-1-1", "KERNEL_TYPE_MIX_AIC_1_1", "6", "11"},
    {"ASCSIM_KERNEL_MIX_1_2", "mix-1-2", "KERNEL_TYPE_MIX_AIC_1_2", "7", "12"},
    {"ASCSIM_KERNEL_ANY", "any",
     "KERNEL_TYPE_AICORE KERNEL_TYPE_VECTORCORE KERNEL_TYPE_MIX_AICORE KERNEL_TYPE_MIX_VECTOR_CORE",
     "8 9 10 11", ""},
};

const char *kernel_type_named(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(types); i++)
        if (strcmp(name, types[i].option) == 0)
            return types[i].type;
    return NULL;
}

static const char *type_of_token(const token *t) {
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (token_in(t, types[i].task) || token_in(t, types[i].selection))
            return types[i].type;
    return NULL;
}

static bool from_qualifiers(rewrite *r, const kernel_parts *k, const char **type) {
    for (token *t = k->start; t < k->body; t++) {
        if (token_in(t, "__vector__ __cube__"))
            *type = kernel_type_named(token_is(t, "__cube__") ? "cube" : "vector");
        if (!token_is(t, "__mix__"))
            continue;
        *type = NULL;
        for (size_t i = 0; t[1].partner == t + 5 && t[2].length + t[4].length == 2 && i < COUNT_OF(types);
             i++)
            if (strcmp((char[]){*t[2].text, *t[4].text, 0}, types[i].mix) == 0)
                *type = types[i].type;
        if (!*type)
            return token_fail(t, r->error, "__mix__ takes (1, 2), (1, 1), (1, 0) or (0, 1)");
    }
    return true;
}

/* ASCENDC_TPL_KERNEL_TYPE_SEL, which decides only if every selection names the same type. */
static bool from_selections(rewrite *r, const char **type) {
    marker_walk walk = {r->list->first, r->list->end, "__ascsim_selected_type"};
    const char *first = NULL;
    for (token *open; (open = marker_next(&walk));)
        for (const token *t = open; t < open->partner; t++) {
            const char *named = type_of_token(t);
            first = first ? first : named;
            if (named && named != first)
                return r->default_type || token_fail(t, r->error,
                                                     "the kernel type here depends on template "
                                                     "arguments; choose one with --kernel-type");
        }
    *type = first ? first : *type;
    return true;
}

static const char *deduce(const rewrite *r, kernel_needs needs) {
    bool cube = needs.cube || r->cube_elsewhere;
    return kernel_type_named(!cube                             ? "vector"
                             : needs.core_kinds || r->per_core ? "mix-1-2"
                             : needs.vector                    ? "any"
                                                               : "cube");
}

static void note_cores(rewrite *r, const char *type) {
    r->cube_cores |= type != kernel_type_named("vector") && type != kernel_type_named("mix-0-1");
}

/* KERNEL_TASK_TYPE(key, type) is __ascsim_task_type(type, condition); the default has no condition. */
static bool from_tasks(rewrite *r, const kernel_parts *k, const char **type, char **conditions) {
    marker_walk walk = markers_near(r, k->body, "__ascsim_task_type");
    for (token *open; (open = marker_next(&walk));) {
        token *condition = argument_start(open, 1);
        bool plain = condition == open->partner;
        const char *named = type_of_token(plain ? condition - 1 : condition - 2);
        if (!named)
            return token_fail(open, r->error, "the kernel type must be one of the KERNEL_TYPE_ names");
        note_cores(r, named);
        if (plain) {
            *type = *type ? *type : named;
            continue;
        }
        char *test = tokens_spelling(condition, open->partner);
        char *more = text_format("%s(%s) ? %s : ", *conditions, test, named);
        free(test);
        free(*conditions);
        *conditions = more;
    }
    return true;
}

char *kernel_type(rewrite *r, const kernel_parts *k, bool *stated) {
    const char *type = NULL;
    char *conditions = text_copy(""), *expression = NULL;
    if (from_qualifiers(r, k, &type) && (type || from_selections(r, &type)) &&
        (type || from_tasks(r, k, &type, &conditions))) {
        *stated = type || *conditions;
        type = type ? type : r->default_type;
        kernel_needs needs = !type || r->per_core ? kernel_survey(r->list, k->body) : (kernel_needs){0};
        type = type ? type : deduce(r, needs);
        r->cube_work |= needs.cube;
        note_cores(r, type);
        expression = text_format("%s%s", conditions, type);
    }
    free(conditions);
    return expression;
}
