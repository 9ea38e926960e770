/* Compiling and linking, through the cache if there is one. */
#include "cc/compile.h"

#include "common/cache.h"
#include "common/layout.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    INPUT_LIMIT = 1 << 30
};

static bool run_compiler(const cc_command *c, const unit *u, const char *output) {
    char *input = text_format("%s/source", c->scratch), *messages = NULL;
    words line = unit_line(c, u);
    char *shorter = u->with_prelude ? prelude_apply(c, u, &line) : NULL;
    WORDS_ADD(&line, c->stop ? c->stop : "-c", "-x", u->source->is_c ? "cpp-output" : "c++-cpp-output", input,
              "-o", output, isatty(STDERR_FILENO) ? "-fdiagnostics-color" : NULL);
    bool ok = write_file(input, shorter ? shorter : u->text, shorter ? strlen(shorter) : u->size) &&
              run_tool(c, &line, &messages);
    if (messages && (!u->with_prelude || c->verbose))
        explain_messages(c, messages);
    ok = ok && !(u->with_prelude && messages && *messages);
    words_free(&line);
    free(messages);
    free(shorter);
    free(input);
    return ok;
}

/* The key is the text that the compiler would read, so no change to a header or a search path can be missed.
 */
static bool compile_unit(const cc_command *c, const unit *u, const char *output) {
    if (!c->cached || (c->stop && strcmp(c->stop, "-c") != 0))
        return run_compiler(c, u, output);
    words line = unit_line(c, u);
    char *folder = getcwd(NULL, 0);
    words_add(&line, folder ? folder : "");
    digest key = command_key(&line);
    digest_add(&key, u->text, u->size);
    char *entry = cache_path(&key, ".o");
    bool found = cache_fetch(entry, output), ok = found || run_compiler(c, u, output);
    if (ok && !found)
        cache_store(output, entry);
    words_free(&line);
    free(folder);
    free(entry);
    return ok;
}

static bool run_words(const cc_command *c, const char *const *until_null) {
    words line = {0};
    words_add_all(&line, until_null);
    return run_tool(c, &line, NULL);
}
#define RUN(c, ...) run_words(c, (const char *const[]){__VA_ARGS__, NULL})

/* The cube cores' version goes into the same object with every name made private. Its kernels register
 * themselves at start-up, and the other version's hand cube cores over to them. */
static bool compile_pair(const cc_command *c, const unit *vector, const unit *cube, const char *output) {
    words files = {0};
    words_format(&files, "%s/vector.o", c->scratch);
    words_format(&files, "%s/cube.o", c->scratch);
    words_format(&files, "%s/private.o", c->scratch);
    char **file = files.items;
    bool ok = compile_unit(c, vector, file[0]) && compile_unit(c, cube, file[1]) &&
              RUN(c, "ld", "-r", "--force-group-allocation", file[1], "-o", file[2]) &&
              RUN(c, "objcopy", "--wildcard", "--localize-symbol=*", file[2]) &&
              RUN(c, "ld", "-r", file[0], file[2], "-o", output);
    words_free(&files);
    return ok;
}

static bool compile_per_core(const cc_command *c, unit *vector, unit *cube, const char *output) {
    bool only_cube = c->kernel_type && strcmp(c->kernel_type, "cube") == 0;
    if (!cube->facts.kernels && !vector->facts.kernels && !vector->facts.host_code && !only_cube &&
        !(c->kernel_type && strcmp(c->kernel_type, "vector") == 0))
        return complain(
            "%s differs between cube and vector cores but has no kernel; include it in the kernel's "
            "source, or give it --kernel-type vector or cube",
            cube->source->path);
    if (!vector->facts.kernels && (cube->facts.kernels || only_cube))
        return compile_unit(c, cube, output);
    if (!cube->facts.kernels || !vector->facts.cube_cores || (c->stop && strcmp(c->stop, "-c") != 0))
        return compile_unit(c, vector, output);
    return compile_pair(c, vector, cube, output);
}

/* Fails without a word. Warnings are failures too, so that the source's own compile can show them. */
static bool compile_after_prelude(const cc_command *c, const cc_source *source, const char *target,
                                  const char *output) {
    unit u = {source, VIEW_ANY, .with_prelude = true};
    bool ok = translate(c, &u, target) && compile_unit(c, &u, output);
    free(u.text);
    return ok;
}

bool compile_source(const cc_command *c, const cc_source *source, const char *output) {
    const char *target = c->output ? c->output : c->goal == GOAL_LINK ? "a.out" : output;
    unit whole = {source, VIEW_ANY}, cube = {source, VIEW_CUBE}, vector = {source, VIEW_VECTOR};
    if (c->cached && !source->is_c && compile_after_prelude(c, source, target, output))
        return true;
    bool ok = translate(c, &whole, target);
    if (ok && whole.asks_core) {
        ok = translate(c, &cube, target);
        vector.facts.cube_elsewhere = cube.facts.cube_work;
        ok = ok && translate(c, &vector, target) && compile_per_core(c, &vector, &cube, output);
    } else if (ok) {
        ok = compile_unit(c, &whole, output);
    }
    free(whole.text);
    free(cube.text);
    free(vector.text);
    return ok;
}

/* NULL if the link reads anything but the objects just compiled, since a library may have changed. */
static char *program_entry(const cc_command *c, const words *line) {
    if (!c->cached || c->link.count != c->source_count)
        return NULL;
    digest key = command_key(line);
    for (size_t i = 0, size; i < c->link.count; i++) {
        char *object = file_read(c->link.items[i], INPUT_LIMIT, &size, NULL);
        if (!object)
            return NULL;
        digest_add(&key, object, size);
        free(object);
    }
    digest_add_program(&key, "ld");
    digest_add(&key, ascsim_version(), strlen(ascsim_version()));
    digest_add(&key, layout_get()->library, strlen(layout_get()->library));
    return cache_path(&key, "");
}

static bool run_linker(const cc_command *c, words *line) {
    char *messages;
    bool ok = run_tool(c, line, &messages);
    if (strstr(messages, "reference to `main'") || strstr(messages, "reference to 'main'"))
        complain("the program has no main(); to launch a kernel without one, name it with --kernel");
    else
        fputs(messages, stderr);
    free(messages);
    return ok;
}

bool link_program(const cc_command *c) {
    const layout *here = layout_get();
    const char *output = c->output ? c->output : "a.out";
    words line = compiler_line(c, NULL);
    char *entry = program_entry(c, &line);
    char *quick_linker = entry ? process_find("ld.gold") : NULL;
    if (quick_linker)
        words_add(&line, "-fuse-ld=gold");
    free(quick_linker);
    words_extend(&line, &c->link);
    WORDS_ADD(&line, here->library, "-Xlinker", "-rpath", "-Xlinker", here->libraries, "-lm", "-pthread",
              "-o", output);
    bool found = entry && cache_fetch(entry, output), ok = found || run_linker(c, &line);
    if (ok && entry && !found)
        cache_store(output, entry);
    words_free(&line);
    free(entry);
    return ok;
}
