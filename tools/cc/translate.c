/* A source is preprocessed, rewritten and stamped with its product. */
#include "cc/compile.h"
#include "common/cache.h"
#include "common/layout.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_split(const cc_command *c) {
    return ascsim_profile_number(c->profile, "cores.vectors_per_cube") > 0;
}

static void add_product_macros(const cc_command *c, core_view view, words *line) {
    static const char *const numbers[][2] = {{"__NPU_ARCH__", "compile.arch"},
                                             {"ASCSIM_UB_BYTES", "buffers.ub"},
                                             {"ASCSIM_UB_ADVERTISED", "buffers.ub_advertised"},
                                             {"ASCSIM_UB_SCRATCH", "buffers.ub_scratch"},
                                             {"ASCSIM_L1_BYTES", "buffers.l1"},
                                             {"ASCSIM_L0A_BYTES", "buffers.l0a"},
                                             {"ASCSIM_L0B_BYTES", "buffers.l0b"},
                                             {"ASCSIM_L0C_BYTES", "buffers.l0c"},
                                             {"ASCSIM_BIAS_BYTES", "buffers.bias"},
                                             {"ASCSIM_SYSTEM_WORKSPACE", "buffers.system_workspace"}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        words_format(line, "-D%s=%lld", numbers[i][0],
                     (long long)ascsim_profile_number(c->profile, numbers[i][1]));
    words_split(line, "-D", ascsim_profile_text(c->profile, "compile.macros"));
    if (view != VIEW_ANY) {
        words_split(line, "-D",
                    ascsim_profile_text(c->profile,
                                        view == VIEW_CUBE ? "compile.cube_macros" : "compile.vector_macros"));
        words_format(line, "-DASCSIM_FIXED_CORE=%s", view == VIEW_CUBE ? "AIC" : "AIV");
        words_format(line, "-DASCSIM_CUBE_VERSION=%d", view == VIEW_CUBE);
    } else if (!is_split(c)) {
        words_split(line, "-D", ascsim_profile_text(c->profile, "compile.cube_macros"));
        words_split(line, "-D", ascsim_profile_text(c->profile, "compile.vector_macros"));
        words_add(line, "-DASCSIM_FIXED_CORE=MIX");
    }
}

/* The vendor's build defines ORIG_DTYPE_X beside each DTYPE_X. Left out, #if would take it for DT_FLOAT. */
static void add_original_types(const words *flags, words *line) {
    static const char *const names[][2] = {{"float", "FLOAT"},
                                           {"half", "FLOAT16"},
                                           {"bfloat16_t", "BF16"},
                                           {"double", "DOUBLE"},
                                           {"bool", "BOOL"},
                                           {"int8_t", "INT8"},
                                           {"uint8_t", "UINT8"},
                                           {"int16_t", "INT16"},
                                           {"uint16_t", "UINT16"},
                                           {"int32_t", "INT32"},
                                           {"int", "INT32"},
                                           {"uint32_t", "UINT32"},
                                           {"int64_t", "INT64"},
                                           {"uint64_t", "UINT64"},
                                           {"int4b_t", "INT4"},
                                           {"hifloat8_t", "HIFLOAT8"},
                                           {"fp8_e5m2_t", "FLOAT8_E5M2"},
                                           {"fp8_e4m3fn_t", "FLOAT8_E4M3FN"}};
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i] + (word_matches(flags->items[i], "-D*") ? 2 : 0),
                   *type = strchr(flag, '=');
        char *given = text_format("*ORIG_%.*s=*", (int)strcspn(flag, "="), flag);
        bool wanted = word_matches(flag, "DTYPE_*=*");
        for (size_t k = 0; wanted && k < flags->count; k++)
            wanted = !word_matches(flags->items[k], given);
        for (size_t k = 0; wanted && k < COUNT_OF(names); k++)
            if (strcmp(type + 1, names[k][0]) == 0)
                words_format(line, "-DORIG_%.*s=DT_%s", (int)(type - flag), flag, names[k][1]);
        free(given);
    }
}

/* Generated headers need a lasting place, as dependency files name them. What ../NAME means differs by
 * source. */
static char *generated_folder(const cc_command *c, const cc_source *source) {
    char *real = realpath(source->path, NULL);
    digest key = {0};
    digest_add(&key, real ? real : "", real ? strlen(real) : 0);
    char *top = cache_folder() ? cache_path(&key, ".headers")
                               : text_format("%s/%zu.headers", c->scratch, source->link_slot);
    char *folder = text_format("%s/operator/arch", top);
    free(top);
    free(real);
    return folder;
}

static words preprocessor_line(const cc_command *c, const unit *u) {
    const cc_source *source = u->source;
    words line = compiler_line(c, source);
    const char *headers = layout_get()->headers;
    words_format(&line, "-isystem%s/ascsim/compat", headers);
    words_format(&line, "-isystem%s/ascsim-aliases", headers);
    /* These come before the system's folders, where another version may be installed. */
    if (strcmp(headers, "/usr/include") != 0)
        words_format(&line, "-isystem%s", headers);
    add_product_macros(c, u->view, &line);
    if (c->tiling_key)
        words_format(&line, "-DTILING_KEY_VAR=%sULL", c->tiling_key);
    if (!source->is_c)
        WORDS_ADD(&line, "-DASCSIM_REWRITING", "-include",
                  u->with_prelude ? "detail/toolchain_prelude.h" : "detail/toolchain_launch.h");
    if (!u->with_prelude && text_ends_with(source->path, ".asc"))
        words_add(&line, "-DASCSIM_HOST_CODE");
    add_original_types(&c->preprocess, &line);
    words_extend(&line, &c->preprocess);
    words_extend(&line, &c->dependencies);
    WORDS_ADD(&line, "-x", source->is_c ? "c" : "c++");
    if (c->kernel && source == c->sources) {
        WORDS_ADD(&line, "-Dmain=ascsim_unused_main", "-include", source->path);
        words_format(&line, "-DASCSIM_MAIN_KERNEL=%s", c->kernel);
        words_format(&line, "%s/ascsim/compat/detail/toolchain_main.h", headers);
    } else {
        words_add(&line, source->path);
    }
    return line;
}

bool preprocess_only(const cc_command *c, const cc_source *source) {
    words line = preprocessor_line(c, &(unit){source});
    WORDS_ADD(&line, c->stop, c->output ? "-o" : NULL, c->output);
    return run_tool(c, &line, NULL);
}

static bool has_option(const words *list, const char *prefix) {
    for (size_t i = 0; i < list->count; i++)
        if (strncmp(list->items[i], prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

/* The compiler would name these after the temporary file that it writes. */
static void name_dependencies(const cc_command *c, const char *target, words *line) {
    if (!words_have(&c->dependencies, "-MD") && !words_have(&c->dependencies, "-MMD"))
        return;
    if (!has_option(&c->dependencies, "-MT") && !has_option(&c->dependencies, "-MQ"))
        WORDS_ADD(line, "-MQ", target);
    if (!has_option(&c->dependencies, "-MF")) {
        char *name = output_name(target, ".d");
        words_format(line, "-MF%.*s%s", (int)(basename(target) - target), target, name);
        free(name);
    }
}

/* The header that the messages say is missing, or NULL. */
static char *missing_header(const char *messages) {
    static const char fatal[] = "fatal error: ";
    const char *name = strstr(messages, fatal);
    name = name ? name + strlen(fatal) + (name[strlen(fatal)] == '\'') : NULL;
    return name ? text_format("%.*s", (int)strcspn(name, ":'\n"), name) : NULL;
}

/* What stands in for another operator's header, a launcher's, or any of the vendor's other layers; or NULL.
 */
static char *header_text(const cc_source *source, const char *name) {
    static const char launcher[] = "aclrtlaunch_";
    const char *inner = name;
    for (int level = 0; level < 2 && word_matches(inner, "../*"); level++)
        inner += strlen("../");
    if (word_matches(inner, "*..* /* *[!a-zA-Z0-9_./]*") || !word_matches(name, "*.h *.hpp"))
        return NULL;
    if (word_matches(name, "aclrtlaunch_*.h"))
        return text_format("#pragma once\n#include <detail/toolchain_call.h>\nASCSIM_LAUNCHER(%.*s)\n",
                           (int)(strlen(name) - strlen(launcher) - 2), name + strlen(launcher));
    if (word_matches(name,
                     "adv_api/* basic_api/* simt_api/* tensor_api/* impl/dav_* lib/*_intf.h lib/activation/* "
                     "lib/math/* lib/matmul/* lib/normalization/* lib/quantization/* lib/reduce/* "
                     "lib/sort/* lib/pad/* pad/broadcast.h quantization/ascend_*"))
        return text_copy("#include <kernel_operator.h>\n");
    char *sibling = inner != name ? find_sibling_header(source, inner) : NULL;
    char *text = sibling ? text_format("#include \"%s\"\n", sibling) : NULL;
    free(sibling);
    return text;
}

/* False if the messages miss no header that can be generated, or none that is new. */
static bool generate_header(const cc_source *source, const char *folder, const char *messages,
                            words *generated) {
    char *name = missing_header(messages), *text = name ? header_text(source, name) : NULL;
    char *path = text ? text_format("%s/%s", folder, name) : NULL;
    bool ok = path && !words_have(generated, path);
    if (ok) {
        words_add(generated, path);
        make_folders_for(path);
        ok = write_file(path, text, strlen(text));
    }
    free(name);
    free(path);
    free(text);
    return ok;
}

static bool may_ask_core(const cc_command *c, const unit *u) {
    return u->view == VIEW_ANY && !u->source->is_c && is_split(c);
}

static char *preprocess(const cc_command *c, const unit *u, const char *target, size_t *size) {
    char *path = text_format("%s/expanded", c->scratch), *messages = NULL;
    char *folder = generated_folder(c, u->source);
    words generated = {0};
    bool ok;
    do {
        words line = preprocessor_line(c, u);
        name_dependencies(c, target, &line);
        if (generated.count)
            WORDS_ADD(&line, "-idirafter", folder);
        WORDS_ADD(&line, "-E", "-o", path);
        free(messages);
        ok = run_tool(c, &line, &messages);
    } while (!ok && generate_header(u->source, folder, messages, &generated));
    if (u->with_prelude)
        ok = ok && !*messages;
    else if (u->view == VIEW_ANY ? ok || !may_ask_core(c, u) : !ok)
        explain_preprocessing(c, messages);
    ascsim_error error;
    char *text = ok ? file_read(path, SOURCE_LIMIT, size, &error) : NULL;
    if (ok && !text)
        complain("%s", error.message);
    words_free(&generated);
    free(folder);
    free(messages);
    free(path);
    return text;
}

/* Tells the library, before any other constructor runs, what this object was built for. */
static void write_stamp(const cc_command *c, const unit *u, FILE *out) {
    bool auto_sync = true;
    text_to_bool(c->auto_sync, &auto_sync);
    fprintf(out, "\n# 1 \"<ascsim-cc>\" 3\n%s void ascsim_host_built_for(const char *, int, int);\n",
            u->source->is_c ? "" : "extern \"C\"");
    fprintf(out, "__attribute__((constructor(%d))) static void ascsim_stamp(void) { ascsim_host_built_for(\"",
            u->facts.kernels ? 101 : 102);
    for (const char *p = c->product_name; *p; p++)
        fprintf(out, "\\%03o", (unsigned char)*p);
    fprintf(out, "\", %s, %d); }\n", u->facts.kernels ? ascsim_profile_text(c->profile, "compile.arch") : "0",
            auto_sync);
}

static bool rewrite_unit(const cc_command *c, unit *u, const char *expanded, size_t size) {
    ascsim_error error;
    size_t own_size;
    char *host_tiling = read_host_tiling(c, u->source, expanded, &own_size);
    u->facts = (rewrite){.default_type = kernel_type_named(c->kernel_type),
                         .tiling_struct = c->tiling_struct,
                         .host_tiling = host_tiling,
                         .borrowed_tiling = host_tiling ? host_tiling + own_size : NULL,
                         .per_core = u->view != VIEW_ANY,
                         .cube_elsewhere = u->facts.cube_elsewhere,
                         .error = &error};
    token_list list = tokens_read(expanded, size);
    bool ok = u->source->is_c || rewrite_tokens(&u->facts, &list);
    if (!ok && !u->with_prelude)
        fprintf(stderr, "%s\n", error.message);
    FILE *out = must(open_memstream(&u->text, &u->size));
    tokens_write(&list, out);
    write_stamp(c, u, out);
    fclose(out);
    tokens_free(&list);
    free(host_tiling);
    return ok;
}

bool translate(const cc_command *c, unit *u, const char *target) {
    size_t size;
    char *expanded = preprocess(c, u, target, &size);
    user_wishes wishes = expanded && !u->source->is_c ? read_user_files(c, expanded) : (user_wishes){0};
    /* A failure may be an #error for want of any kind of core. If not, it recurs for the cube core. */
    u->asks_core = may_ask_core(c, u) && (!expanded || wishes.core_kind);
    bool unsuited = u->with_prelude && (u->asks_core || wishes.settings || !wishes.kernel_api);
    bool ok = !unsuited && (u->asks_core || (expanded && rewrite_unit(c, u, expanded, size)));
    free(expanded);
    return ok;
}
