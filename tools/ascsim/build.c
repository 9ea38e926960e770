#include "ascsim/build.h"

#include "common/cache.h"
#include "common/layout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check_sources(const build_request *request, ascsim_error *error) {
    for (size_t i = 0; i < request->source_count; i++) {
        const char *path = request->sources[i];
        struct stat status;
        if (access(path, R_OK) != 0 || stat(path, &status) != 0)
            return fail(error, "%s: cannot read it: %s", path, strerror(errno));
        if (S_ISDIR(status.st_mode))
            return fail(error, "%s is a folder; name the source files in it", path);
        if (!word_matches(path, SOURCE_PATTERNS " *.o *.a *.so *.so.*"))
            return fail(error, "%s is not a .asc, .cpp or .c source, nor an object or a library", path);
    }
    return request->source_count || fail(error, "no source file is named");
}

static words command_line(const build_request *request, const char *output) {
    words line = {0};
    words_format(&line, "%s/ascsim-cc", layout_get()->programs);
    WORDS_ADD(&line, "--cache", "-o", output);
    if (request->product)
        WORDS_ADD(&line, "--product", request->product);
    if (request->kernel)
        WORDS_ADD(&line, "--kernel", request->kernel);
    for (size_t i = 0; i < request->source_count; i++)
        words_format(&line, "%s%s", request->sources[i][0] == '-' ? "./" : "", request->sources[i]);
    for (size_t i = 0; i < request->flag_count; i++)
        words_add(&line, request->flags[i]);
    return line;
}

bool build_program(const build_request *request, built_program *program, ascsim_error *error) {
    *program = (built_program){0};
    if (!check_sources(request, error))
        return false;
    program->folder = scratch_create(cache_folder(), error);
    if (!program->folder)
        return false;
    const char *name = basename(request->sources[0]);
    program->path = text_format("%s/%.*s", program->folder, (int)strcspn(name + 1, ".") + 1, name);
    words line = command_line(request, program->path);
    process_result result;
    bool started = process_run(&(process){.argv = line.items, .capture = request->capture}, &result, error);
    words_free(&line);
    program->log = result.output;
    return started && (result.status == 0 || fail(error, "%s could not be built", request->sources[0]));
}

void build_release(built_program *program) {
    scratch_remove(program->folder);
    free(program->path);
    free(program->log);
    *program = (built_program){0};
}
