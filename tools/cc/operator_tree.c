/* An operator's project has its kernel in NAME/op_kernel and its tiling in NAME/op_host. */
#include "cc/compile.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* The NAME folder that holds a file of op_kernel, quoted for glob; or NULL. */
static char *operator_folder(const char *path) {
    char *real = realpath(path, NULL), *end = real ? strstr(real, "/op_kernel/") : NULL;
    char *quoted = end ? NEW(char, 2 * strlen(real) + 1) : NULL, *next = quoted;
    for (const char *p = real; end && p < end; *next++ = *p++)
        if (strchr("*?[]{}\\", *p))
            *next++ = '\\';
    free(real);
    return quoted;
}

/* Frees the pattern. */
static void add_matches(char *pattern, words *paths) {
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) == 0)
        words_add_all(paths, (const char *const *)found.gl_pathv);
    globfree(&found);
    free(pattern);
}

/* The vendor's build copies every op_kernel folder into one place under its operator's name, and a
 * repository's common/inc/op_kernel as inc. */
char *find_sibling_header(const cc_source *source, const char *name) {
    const char *rest = word_matches(name, "../[a-zA-Z]*/*") ? strchr(name + 3, '/') : NULL;
    char *folder = rest && !strpbrk(name, "*?[]{}\\") ? operator_folder(source->path) : NULL, *path = NULL;
    words found = {0};
    if (folder)
        add_matches(text_format("%s/{..,../../*,../../../*}/%.*s/op_kernel%s", folder, (int)(rest - name - 3),
                                name + 3, rest),
                    &found);
    if (found.count)
        path = realpath(found.items[0], NULL);
    words_free(&found);
    free(folder);
    return path;
}

static void write_texts(const words *paths, FILE *out) {
    for (size_t i = 0; i < paths->count; i++) {
        char *text = file_read(paths->items[i], SOURCE_LIMIT, NULL, NULL);
        if (text && (!text_ends_with(paths->items[i], ".cpp") || strstr(text, "_TILING_DATA_")))
            fprintf(out, "\n%s", text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
        free(text);
    }
}

static void write_host_of(const cc_command *c, const char *kernel_file, words *done, FILE *out) {
    char *folder = operator_folder(kernel_file);
    words paths = {0};
    if (folder && !words_have(done, folder)) {
        words_add(done, folder);
        add_matches(text_format("%s/op_host/{,op_tiling/}{arch%d/,}*.{h,hpp,cpp}", folder,
                                (int)ascsim_profile_number(c->profile, "compile.arch") / 100),
                    &paths);
    }
    write_texts(&paths, out);
    words_free(&paths);
    free(folder);
}

char *read_host_tiling(const cc_command *c, const cc_source *source, const char *expanded, size_t *own_size) {
    char *all;
    size_t size;
    FILE *out = must(open_memstream(&all, &size));
    words done = {0}, included = c->tiling_headers.count ? done : user_files(expanded);
    if (c->tiling_headers.count)
        write_texts(&c->tiling_headers, out);
    else
        write_host_of(c, source->path, &done, out);
    *own_size = (size_t)ftell(out);
    for (size_t i = 0; i < included.count; i++)
        write_host_of(c, included.items[i], &done, out);
    fclose(out);
    words_free(&included);
    words_free(&done);
    if (size)
        return all;
    free(all);
    return NULL;
}
