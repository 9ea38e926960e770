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
    const char *rest = strchr(name, '/');
    char *folder = rest && !strpbrk(name, "*?[]{}\\") ? operator_folder(source->path) : NULL, *path = NULL;
    words found = {0};
    if (folder)
        add_matches(text_format("%s/{..,../../*,../../../*}/%.*s/op_kernel%s", folder, (int)(rest - name),
                                name, rest),
                    &found);
    if (found.count)
        path = realpath(found.items[0], NULL);
    words_free(&found);
    free(folder);
    return path;
}

/* Frees the paths. Sources count only with tiling macros, and every file must hold `mark`, in either case. */
static void write_texts(words *paths, const char *mark, FILE *out) {
    for (size_t i = 0; i < paths->count; i++) {
        char *text = file_read(paths->items[i], SOURCE_LIMIT, NULL, NULL);
        if (text && strcasestr(text, mark) &&
            (!text_ends_with(paths->items[i], ".cpp") || strstr(text, "_TILING_DATA_")))
            fprintf(out, "\n%s", text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
        free(text);
    }
    words_free(paths);
}

/* The folders arch22 were once called arch32. */
static void write_hosts(const cc_command *c, const char *folders, const char *mark, FILE *out) {
    int arch = (int)ascsim_profile_number(c->profile, "compile.arch") / 100;
    words paths = {0};
    add_matches(text_format("%s/op_host/{,op_tiling/}{arch%d/,%s}*.{h,hpp,cpp}", folders, arch,
                            arch == 22 ? "arch32/," : ""),
                &paths);
    add_matches(text_format("%s/op_kernel/*tiling*.h", folders), &paths);
    write_texts(&paths, mark, out);
}

/* A family of operators may be registered together, in the folder of one. */
static void write_registering_hosts(const cc_command *c, const char *folder, FILE *out) {
    char *siblings = text_format("%s/../*", folder), *mark = text_format("CLASS(%s,", basename(folder)),
         *next = mark;
    for (const char *p = mark; *p; p++)
        if (*p != '_')
            *next++ = *p;
    *next = 0;
    write_hosts(c, siblings, mark, out);
    free(siblings);
    free(mark);
}

static void write_included_hosts(const cc_command *c, const char *expanded, const char *own, FILE *out) {
    words included = user_files(expanded), done = {0};
    words_add(&done, own ? own : "");
    for (size_t i = 0; i < included.count; i++) {
        char *folder = operator_folder(included.items[i]);
        if (folder && !words_have(&done, folder)) {
            words_add(&done, folder);
            write_hosts(c, folder, "", out);
        }
        free(folder);
    }
    words_free(&included);
    words_free(&done);
}

char *read_host_tiling(const cc_command *c, const cc_source *source, const char *expanded, size_t *own_size) {
    char *all, *own = c->tiling_headers.count ? NULL : operator_folder(source->path);
    size_t size;
    FILE *out = must(open_memstream(&all, &size));
    words named = {0};
    words_extend(&named, &c->tiling_headers);
    write_texts(&named, "", out);
    if (own)
        write_hosts(c, own, "", out);
    *own_size = (size_t)ftell(out);
    if (!c->tiling_headers.count)
        write_included_hosts(c, expanded, own, out);
    fflush(out);
    if (own && strstr(expanded, "__ascsim_tiling_type") && !strstr(all, "REGISTER_TILING_DATA_CLASS"))
        write_registering_hosts(c, own, out);
    free(own);
    fclose(out);
    if (size)
        return all;
    free(all);
    return NULL;
}
