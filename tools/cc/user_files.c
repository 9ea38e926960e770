/* Reading the user's files as they are written, for what preprocessing hides. */
#include "cc/compile.h"
#include "common/layout.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static bool needs_constant_core_type(const char *text) {
    for (const char *found = text; (found = strstr(found, "g_coreType")); found++) {
        const char *start = found;
        while (start > text && !strchr(";{}", start[-1]))
            start--;
        if (memmem(start, (size_t)(found - start), "constexpr", 9) ||
            memchr(start, '<', (size_t)(found - start)))
            return true;
    }
    return false;
}

/* The files that the preprocessor entered, less the system's and ascsim's own. */
static words user_files(const char *expanded) {
    words files = {0};
    char *link = text_format("%s/ascsim", layout_get()->headers), *own = realpath(link, NULL);
    for (const char *line = expanded; line; line = strstr(line + 1, "\n# ")) {
        const char *end = strchrnul(line + 1, '\n'), *quote = memchr(line, '"', (size_t)(end - line));
        if (!quote || (line != expanded && !memmem(quote, (size_t)(end - quote), "\" 1", 3)))
            continue;
        char *path = marker_path(quote);
        char *real = word_matches(path, "/usr/include/* /usr/lib/* /usr/bin/*") ? NULL : realpath(path, NULL);
        if (real && !(own && strncmp(real, own, strlen(own)) == 0 && real[strlen(own)] == '/'))
            words_add(&files, real);
        free(real);
        free(path);
    }
    free(own);
    free(link);
    return files;
}

static bool mentions(const char *text, const char *prefix, const char *names) {
    words wanted = {0};
    words_split(&wanted, prefix, names);
    bool found = false;
    for (size_t i = 0; i < wanted.count; i++)
        found |= strstr(text, wanted.items[i]) != NULL;
    words_free(&wanted);
    return found;
}

user_wishes read_user_files(const cc_command *c, const char *expanded) {
    user_wishes wishes = {0};
    words files = user_files(expanded);
    for (size_t i = 0; i < files.count; i++) {
        char *text = file_read(files.items[i], SOURCE_LIMIT, NULL, NULL);
        if (!text)
            continue;
        wishes.core_kind |= needs_constant_core_type(text) ||
                            mentions(text, "", ascsim_profile_text(c->profile, "compile.cube_macros")) ||
                            mentions(text, "", ascsim_profile_text(c->profile, "compile.vector_macros"));
        wishes.kernel_api |= mentions(text, "", "kernel_operator.h");
        wishes.settings |= mentions(text, "define ",
                                    "_GLIBCXX _LIBCPP _FILE_OFFSET _FORTIFY NDEBUG ASCENDC_CPU "
                                    "ASCENDC_D K_MAX_SHAPE_DIM TILING_KEY_VAR");
        wishes.settings |= mentions(text, "<", "cassert> assert.h>");
        free(text);
    }
    words_free(&files);
    return wishes;
}

static void find_host_headers(const cc_command *c, const cc_source *source, words *paths) {
    char *real = realpath(source->path, NULL), *kernel_folder = real ? strstr(real, "/op_kernel/") : NULL;
    if (kernel_folder) {
        words pattern = {0};
        char *escaped = NEW(char, 2 * strlen(real) + 1), *next = escaped;
        for (const char *p = real; p < kernel_folder; *next++ = *p++)
            if (strchr("*?[]{}\\", *p))
                *next++ = '\\';
        words_format(&pattern, "%s/op_host/{,op_tiling/}{arch%d/,}*.{h,hpp}", escaped,
                     (int)ascsim_profile_number(c->profile, "compile.arch") / 100);
        glob_t found;
        if (glob(pattern.items[0], GLOB_BRACE, NULL, &found) == 0)
            words_add_all(paths, (const char *const *)found.gl_pathv);
        globfree(&found);
        words_free(&pattern);
        free(escaped);
    }
    free(real);
}

char *read_host_tiling(const cc_command *c, const cc_source *source) {
    words paths = {0};
    words_extend(&paths, &c->tiling_headers);
    if (!paths.count)
        find_host_headers(c, source, &paths);
    char *all = NULL;
    for (size_t i = 0; i < paths.count; i++) {
        char *text = file_read(paths.items[i], SOURCE_LIMIT, NULL, NULL), *before = all;
        bool marked = text && strncmp(text, "\xEF\xBB\xBF", 3) == 0;
        all = text_format("%s\n%s", before ? before : "", !text ? "" : marked ? text + 3 : text);
        free(before);
        free(text);
    }
    words_free(&paths);
    return all;
}
