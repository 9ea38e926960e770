/* Running the host's compiler and its kin. */
#include "cc/compile.h"
#include "common/layout.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("ascsim-cc: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

char *output_name(const char *path, const char *suffix) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    return text_format("%.*s%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name, suffix);
}

bool write_file(const char *path, const char *text, size_t size) {
    ascsim_error error;
    output_file file;
    if (!output_open(&file, path, &error))
        return complain("%s", error.message);
    fwrite(text, 1, size, file.stream);
    return output_commit(&file, &error) || complain("%s", error.message);
}

bool run_tool(const cc_command *c, words *line, char **messages) {
    for (size_t i = 0; c->verbose && i < line->count; i++)
        fprintf(stderr, "%s%c", line->items[i], i + 1 < line->count ? ' ' : '\n');
    /* Messages that are read here must be in English. */
    static const char *const english[] = {"LANGUAGE=en", NULL};
    process request = {line->items, messages ? english : NULL, .capture = messages};
    ascsim_error error;
    process_result result;
    bool started = process_run(&request, &result, &error) ||
                   complain("%s (ascsim-cc needs binutils, and g++ or the compiler that ASCSIM_CXX names)",
                            error.message);
    if (messages)
        *messages = result.output ? result.output : text_copy("");
    words_free(line);
    return started && result.status == 0;
}

words compiler_line(const cc_command *c, const cc_source *source) {
    words line = {0};
    words_add(&line, layout_get()->compiler);
    if (source)
        WORDS_ADD(&line, source->is_c ? c->c_standard : c->cxx_standard, "-O2", "-g1", "-ffp-contract=off",
                  "-fno-strict-aliasing", "-Wno-narrowing", "-Wno-attributes");
    words_split(&line, "", ASCSIM_SANITIZER_FLAGS);
    words_extend(&line, &c->compile);
    return line;
}

digest command_key(const words *line) {
    digest key = {0};
    digest_add_program(&key, line->items[0]);
    digest_add_words(&key, line);
    return key;
}

bool is_gcc(const unit *u) {
    return memmem(u->text, MIN(u->size, 1 << 14), "\"<command-line>\"", 16);
}

words unit_line(const cc_command *c, const unit *u) {
    words line = compiler_line(c, u->source);
    /* A queue's type holds the address of its constant configuration. */
    if (is_gcc(u) && !u->source->is_c)
        words_add(&line, "-Wno-subobject-linkage");
    if (u->view != VIEW_ANY)
        WORDS_ADD(&line, "-fno-lto", is_gcc(u) ? "-fno-gnu-unique" : "-Wno-unused-lambda-capture");
    return line;
}
