/* Reading the user's files as they are written, for what preprocessing hides. */
#include "cc/compile.h"
#include "common/layout.h"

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

words user_files(const char *expanded) {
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
