/* A source is preprocessed, rewritten, stamped with its product and then compiled. */
#include "cc/compile.h"

#include "cc/rewrite.h"
#include "common/layout.h"
#include "common/process.h"

#include <stdlib.h>
#include <string.h>

enum {
    SOURCE_LIMIT = 256 << 20
};

bool complain(const ascsim_error *error) {
    fprintf(stderr, "ascsim-cc: error: %s\n", error->message);
    return false;
}

char *output_name(const char *path, const char *suffix) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    return text_format("%.*s%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name, suffix);
}

/* Runs the command and frees it. */
static bool run(const cc_command *c, words *line) {
    for (size_t i = 0; c->verbose && i < line->count; i++)
        fprintf(stderr, "%s%c", line->items[i], i + 1 < line->count ? ' ' : '\n');
    ascsim_error error;
    process_result result;
    bool started = process_run(&(process){.argv = line->items}, &result, &error) || complain(&error);
    words_free(line);
    return started && result.status == 0;
}

static words compiler_line(const cc_command *c, const cc_source *source) {
    words line = {0};
    words_add(&line, layout_get()->compiler);
    if (source) {
        WORDS_ADD(&line, source->is_c ? c->c_standard : c->cxx_standard, "-O2", "-g1", "-ffp-contract=off",
                  "-fno-strict-aliasing", "-Wno-narrowing", "-Wno-attributes");
    }
    words_split(&line, "", ASCSIM_SANITIZER_FLAGS);
    words_extend(&line, &c->compile);
    return line;
}

static words preprocessor_line(const cc_command *c, const cc_source *source) {
    words line = compiler_line(c, source);
    const char *headers = layout_get()->headers;
    words_format(&line, "-isystem%s/ascsim/compat", headers);
    words_format(&line, "-idirafter%s", headers);
    words_format(&line, "-D__NPU_ARCH__=%s", ascsim_profile_text(c->profile, "compile.arch"));
    words_split(&line, "-D", ascsim_profile_text(c->profile, "compile.macros"));
    if (!source->is_c)
        WORDS_ADD(&line, "-DASCSIM_REWRITING", "-include", "detail/toolchain_launch.h");
    words_extend(&line, &c->preprocess);
    words_extend(&line, &c->dependencies);
    WORDS_ADD(&line, "-x", source->is_c ? "c" : "c++", source->path);
    return line;
}

bool preprocess_source(const cc_command *c, const cc_source *source) {
    words line = preprocessor_line(c, source);
    WORDS_ADD(&line, c->stop, c->output ? "-o" : NULL, c->output);
    return run(c, &line);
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

/* Tells the library, before any other constructor runs, what this object was built for. */
static void write_stamp(const cc_command *c, const cc_source *source, bool has_kernels, FILE *out) {
    bool auto_sync = true;
    text_to_bool(c->auto_sync, &auto_sync);
    fprintf(out, "\n# 1 \"<ascsim-cc>\" 3\n%s void ascsim_host_built_for(const char *, int, int);\n",
            source->is_c ? "" : "extern \"C\"");
    fprintf(out, "__attribute__((constructor(%d))) static void ascsim_stamp(void) { ascsim_host_built_for(\"",
            has_kernels ? 101 : 102);
    for (const char *p = c->product_name; *p; p++)
        fprintf(out, "\\%03o", (unsigned char)*p);
    fprintf(out, "\", %s, %d); }\n", has_kernels ? ascsim_profile_text(c->profile, "compile.arch") : "0",
            auto_sync);
}

static bool translate(const cc_command *c, const cc_source *source, const char *path) {
    ascsim_error error;
    size_t size;
    output_file file;
    char *text = file_read(path, SOURCE_LIMIT, &size, &error);
    if (!text || !output_open(&file, path, &error)) {
        free(text);
        return complain(&error);
    }
    token_list list = tokens_read(text, size);
    rewrite r = {.default_type = "ASCSIM_KERNEL_ANY", .error = &error};
    bool ok = source->is_c || rewrite_tokens(&r, &list);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    tokens_write(&list, file.stream);
    write_stamp(c, source, r.kernels, file.stream);
    tokens_free(&list);
    free(text);
    return (output_commit(&file, &error) || complain(&error)) && ok;
}

bool compile_source(const cc_command *c, const cc_source *source, const char *output) {
    char *expanded = text_format("%s/source.%s", c->scratch, source->is_c ? "i" : "ii");
    words line = preprocessor_line(c, source);
    name_dependencies(c, c->output ? c->output : c->goal == GOAL_LINK ? "a.out" : output, &line);
    WORDS_ADD(&line, "-E", "-o", expanded);
    bool ok = run(c, &line) && translate(c, source, expanded);
    if (ok) {
        line = compiler_line(c, source);
        WORDS_ADD(&line, c->stop ? c->stop : "-c", "-x", source->is_c ? "cpp-output" : "c++-cpp-output",
                  expanded, "-o", output);
        ok = run(c, &line);
    }
    free(expanded);
    return ok;
}

bool link_program(const cc_command *c) {
    const layout *here = layout_get();
    words line = compiler_line(c, NULL);
    words_extend(&line, &c->link);
    WORDS_ADD(&line, here->library, "-Xlinker", "-rpath", "-Xlinker", here->libraries, "-lm", "-pthread",
              "-o", c->output ? c->output : "a.out");
    return run(c, &line);
}
