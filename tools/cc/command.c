#include "cc/command.h"

#include "cc/rewriter/rewrite.h"
#include "common/cache.h"
#include "common/layout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: ascsim-cc [OPTIONS] FILE...\n\n"
    "Compiles and links Ascend C (.asc), C++ and C programs to run on ascsim.\n\n"
    "  --product NAME           a profile id, SoC name or YAML file (default ASCSIM_PRODUCT, or atlas-a2)\n"
    "  --npu-arch dav-NNNN      the product of that architecture, or ASCSIM_PRODUCT if it is one\n"
    "  --kernel-type TYPE       for kernels that state none: vector, cube, mix-1-2, mix-1-1 or any\n"
    "  --tiling-key N           the key that TILING_KEY_IS and TILING_KEY_VAR see\n"
    "  --tiling STRUCT|HEADER   the struct of GET_TILING_DATA, or a host header with its field macros\n"
    "  --kernel NAME            generate a main() that launches this kernel of the first source\n"
    "  --cache                  reuse earlier results from ASCSIM_CACHE, or ~/.cache/ascsim\n"
    "  --cce-auto-sync=off      check the kernels as if the compiler added no ordering\n"
    "  --verbose                print each command that is run\n\n"
    "Other options go to the C++ compiler, which ASCSIM_CXX names. The default is -O2 -g1 -std=gnu++17.\n";

typedef enum option_use {
    USE_PREPROCESS,
    USE_DEPENDENCIES,
    USE_COMPILE,
    USE_LINK,
    USE_NOTHING
} option_use;

/* The first match counts. An option that is exactly a pattern with `valued` takes the next word too. */
static const struct {
    const char *patterns;
    option_use use;
    bool valued;
} options[] = {
    {"-D -U -I -include -imacros -isystem -iquote -idirafter -Xpreprocessor", USE_PREPROCESS, true},
    {"-D* -U* -I* -include* -imacros* -isystem* -iquote* -idirafter* -Wp,* -H", USE_PREPROCESS, false},
    {"-MF -MT -MQ", USE_DEPENDENCIES, true},
    {"-M*", USE_DEPENDENCIES, false},
    /* The vendor's libraries, whose part libascsim plays. */
    {"-lascendcl -lacl_rt -lruntime -ltiling_api -lregister -lplatform -lgraph_base -lascendalog "
     "-lunified_dlog -lascendc_runtime -lc_sec -lmmpa -lerror_manager -lprofapi -lascend_dump",
     USE_NOTHING, false},
    {"-l -L -Xlinker -u -z -T", USE_LINK, true},
    {"-l* -L* -Wl,* -shared -static* -rdynamic -pie -no-pie -s -fuse-ld=*", USE_LINK, false},
    /* Options that steer only the vendor's code generator. */
    {"-mllvm -Xaicore-start", USE_NOTHING, true},
    {"--cce-* -cce-* --asc-* -dc -Xaicore-end -Xhost-start -Xhost-end --sanitizer --run-mode=* "
     "--gcc-toolchain=*",
     USE_NOTHING, false},
    {"--param -Xassembler -Xclang --sysroot -isysroot -B -target", USE_COMPILE, true},
    {"*", USE_COMPILE, false},
};

typedef struct reader {
    char **next;
    const char *language; /* from -x */
    const char *lacking;  /* an option whose value is missing */
} reader;

/* Reads NAME VALUE, or else --NAME=VALUE or -NVALUE. */
static bool take(reader *r, const char *name, const char **value) {
    const char *word = *r->next;
    size_t length = strlen(name);
    bool is_long = name[1] == '-';
    if (strncmp(word, name, length) != 0 || (is_long && word[length] && word[length] != '='))
        return false;
    *value = word[length] ? word + length + is_long : r->next[1] ? *++r->next : "";
    if (!**value)
        r->lacking = name;
    return true;
}

static void add_input(cc_command *c, const char *path, const char *language) {
    bool stated = language && strcmp(language, "none") != 0;
    if (stated || word_matches(path, SOURCE_PATTERNS))
        *APPEND(c->sources, c->source_count) =
            (cc_source){path, stated ? strcmp(language, "c") == 0 : word_matches(path, "*.c"), c->link.count};
    words_add(&c->link, path);
}

/* The vendor's own headers, where they are installed, must not hide ascsim's. */
static void drop_toolkit_folders(words *flags) {
    for (size_t i = 0; i < flags->count; i++) {
        char **word = &flags->items[i];
        size_t skip = word_matches(*word, "-I?*") ? 2 : 0;
        if (!skip && !(i && word_matches(word[-1], "-I -isystem")))
            continue;
        char *runtime = text_format("%s/acl/acl_mdl.h", *word + skip);
        char *kernel = text_format("%s/kernel_operator_data_copy_intf.h", *word + skip);
        if (access(runtime, F_OK) == 0 || access(kernel, F_OK) == 0) {
            free(*word);
            *word = text_format("%s%s/ascsim/compat", skip ? "-I" : "", layout_get()->headers);
        }
        free(runtime);
        free(kernel);
    }
}

static void pass_on(cc_command *c, reader *r) {
    words *lists[] = {&c->preprocess, &c->dependencies, &c->compile, &c->link, NULL};
    size_t i = 0;
    while (!word_matches(*r->next, options[i].patterns))
        i++;
    words *list = lists[options[i].use];
    if (list)
        words_add(list, *r->next);
    if (options[i].valued && !r->next[1])
        r->lacking = *r->next;
    else if (options[i].valued && *++r->next && list)
        words_add(list, *r->next);
}

static void read_word(cc_command *c, reader *r) {
    const char *word = *r->next, *value;
    if (word_matches(word, "--help -h --version")) {
        if (word_matches(word, "--version"))
            printf("ascsim-cc %s\n", ascsim_version());
        else
            fputs(usage, stdout);
        exit(0);
    } else if (word[0] != '-' || !word[1]) {
        add_input(c, word, r->language);
    } else if (word_matches(word, "-E -M -MM")) {
        c->goal = GOAL_PREPROCESS;
        c->stop = word;
    } else if (word_matches(word, "-c -S -fsyntax-only")) {
        c->stop = c->goal == GOAL_PREPROCESS ? c->stop : word;
        c->goal = MAX(c->goal, GOAL_COMPILE);
    } else if (word_matches(word, "-*std=*++1[14y] -*std=*++0x")) {
        c->cxx_standard = "-std=gnu++17"; /* the least that the headers need */
    } else if (word_matches(word, "-std=* --std=*")) {
        *(strstr(word, "++") ? &c->cxx_standard : &c->c_standard) = word;
    } else if (word_matches(word, "--cce-auto-sync --cce-auto-sync=*")) {
        c->auto_sync = strchr(word, '=') ? strchr(word, '=') + 1 : "on";
    } else if (word_matches(word, "--verbose")) {
        c->verbose = true;
    } else if (word_matches(word, "--cache")) {
        c->cached = true;
    } else if (take(r, "--tiling", &value)) {
        if (strpbrk(value, "./"))
            words_add(&c->tiling_headers, value);
        else
            c->tiling_struct = value;
    } else if (!take(r, "--kernel", &c->kernel) && !take(r, "--tiling-key", &c->tiling_key) &&
               !take(r, "--tiling_key", &c->tiling_key) && !take(r, "-o", &c->output) &&
               !take(r, "-x", &r->language) && !take(r, "--product", &c->product) &&
               !take(r, "--npu-soc", &c->product) && !take(r, "--npu-arch", &c->arch) &&
               !take(r, "--cce-aicore-arch", &c->arch) && !take(r, "--kernel-type", &c->kernel_type)) {
        pass_on(c, r);
    }
}

static bool has_arch_of(const ascsim_profile *a, const ascsim_profile *b) {
    return ascsim_profile_number(a, "compile.arch") == ascsim_profile_number(b, "compile.arch");
}

/* --product comes first, then ASCSIM_PRODUCT if --npu-arch allows it, then --npu-arch. */
static bool choose_product(cc_command *c, ascsim_error *error) {
    const char *set = getenv("ASCSIM_PRODUCT");
    const char *name = c->product ? c->product : set && *set ? set : c->arch ? c->arch : "atlas-a2";
    c->profile = ascsim_profile_load(name, error);
    ascsim_profile *wanted = c->profile && c->arch ? ascsim_profile_load(c->arch, error) : NULL;
    bool ok = c->profile && (wanted || !c->arch);
    if (wanted && !has_arch_of(wanted, c->profile)) {
        ok = !c->product || fail(error, "the product %s is not of the architecture %s", name, c->arch);
        ascsim_profile_free(c->profile);
        c->profile = wanted;
        name = c->arch;
    } else {
        ascsim_profile_free(wanted);
    }
    bool is_file = strchr(name, '/') || text_ends_with(name, ".yaml") || text_ends_with(name, ".yml");
    c->product_name = is_file ? realpath(name, NULL) : NULL;
    c->product_name = c->product_name ? c->product_name : text_copy(name);
    return ok;
}

bool command_parse(cc_command *c, int argc, char **argv, ascsim_error *error) {
    *c = (cc_command){.c_standard = "-std=gnu11", .cxx_standard = "-std=gnu++17", .auto_sync = "on"};
    reader r = {.next = argv + 1};
    for (; r.next < argv + argc; r.next++)
        read_word(c, &r);
    drop_toolkit_folders(&c->preprocess);
    bool unused;
    if (r.lacking)
        return fail(error, "%s needs a value", r.lacking);
    if (!text_to_bool(c->auto_sync, &unused))
        return fail(error, "--cce-auto-sync is '%s', but must be on or off", c->auto_sync);
    if (c->kernel_type && !kernel_type_named(c->kernel_type))
        return fail(error, "--kernel-type is '%s', but must be vector, cube, mix-1-2, mix-1-1 or any",
                    c->kernel_type);
    if (c->tiling_key && !ascsim_value_parse(ASCSIM_UINT64, c->tiling_key, &(ascsim_value){0}, NULL))
        return fail(error, "--tiling-key is '%s', but must be a whole number", c->tiling_key);
    for (size_t i = 0; i < c->tiling_headers.count; i++)
        if (access(c->tiling_headers.items[i], R_OK) != 0)
            return fail(error, "%s: cannot read it: %s", c->tiling_headers.items[i], strerror(errno));
    for (size_t i = 0; c->source_count && i < c->link.count; i++)
        if (c->link.items[i][0] == '@')
            return fail(error, "%s: options for a compile cannot come from a file", c->link.items[i]);
    /* These options read or write further files, which the cache does not follow. */
    for (size_t i = 0; i < c->compile.count; i++)
        c->cached &= !word_matches(c->compile.items[i],
                                   "--coverage -f*profile* -ftest-coverage -fplugin* -gsplit-dwarf "
                                   "-save-temps* -f*list=* -specs* -B*");
    c->cached = c->cached && cache_folder();
    if (c->goal == GOAL_LINK ? !c->link.count : !c->source_count)
        return fail(error, "no input files (see `ascsim-cc --help`)");
    if (c->goal != GOAL_LINK && c->output && c->source_count > 1)
        return fail(error, "with %s, -o takes one source file", c->stop);
    return choose_product(c, error);
}

void command_free(cc_command *c) {
    words_free(&c->preprocess);
    words_free(&c->dependencies);
    words_free(&c->compile);
    words_free(&c->link);
    words_free(&c->tiling_headers);
    ascsim_profile_free(c->profile);
    scratch_remove(c->scratch);
    free(c->product_name);
    free(c->sources);
}
