/* The precompiled prelude. It is made from rewritten text and named after it, so it cannot go stale. */
#include "cc/compile.h"
#include "common/cache.h"
#include "common/layout.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The line markers that enter and leave the prelude, each as its start and the place of its flags. */
typedef struct prelude_text {
    const char *enter, *enter_flags, *leave, *leave_flags;
} prelude_text;

static bool find_prelude(const unit *u, prelude_text *p) {
    p->enter = strstr(u->text, "toolchain_prelude.h\" 1");
    p->leave = p->enter ? strstr(p->enter, "ascsim_prelude_end") : NULL;
    p->leave = p->leave ? strstr(p->leave, "\n# ") : NULL;
    p->leave_flags = p->leave ? strstr(p->leave, "\" 2") : NULL;
    if (!p->leave_flags)
        return false;
    p->leave_flags++;
    p->enter_flags = strchr(p->enter, '"') + 1;
    while (p->enter > u->text && p->enter[-1] != '\n')
        p->enter--;
    return true;
}

static bool precompile(const cc_command *c, const unit *u, const prelude_text *p, const char *entry) {
    char *input = text_format("%s/prelude", c->scratch), *output = text_format("%s.gch", input),
         *messages = NULL;
    const char *body = strchr(p->enter_flags, '\n');
    char *text =
        text_format("%.*s 3%.*s\n", (int)(p->enter_flags - p->enter), p->enter, (int)(p->leave - body), body);
    words line = unit_line(c, u);
    if (is_gcc(u))
        words_add(&line, "-fpreprocessed");
    else
        WORDS_ADD(&line, "-undef", "-fpch-instantiate-templates", "-Xclang", "-fmodules-embed-all-files");
    WORDS_ADD(&line, "-x", "c++-header", input, "-o", output);
    bool ok =
        write_file(input, text, strlen(text)) && run_tool(c, &line, &messages) && cache_store(output, entry);
    words_free(&line);
    free(messages);
    free(text);
    free(output);
    free(input);
    return ok;
}

/* Precompiling takes longer than one compile saves, so it waits for the second that would use the result. */
static bool wanted_before(const digest *key) {
    char *sign = cache_path(key, ".wanted");
    bool before = access(sign, F_OK) == 0;
    if (!before)
        write_file(sign, "", 0);
    free(sign);
    return before;
}

/* A build tree comes with the one for the default options. */
static char *find_precompiled(const char *entry) {
    char *ready = text_format("%s/ascsim/builds/%s", layout_get()->libraries, basename(entry));
    if (access(ready, R_OK) == 0)
        return ready;
    free(ready);
    return cache_touch(entry) ? text_copy(entry) : NULL;
}

char *prelude_apply(const cc_command *c, const unit *u, words *line) {
    prelude_text p;
    if (!find_prelude(u, &p))
        return NULL;
    digest key = command_key(line);
    digest_add(&key, p.enter, (size_t)(p.leave - p.enter));
    char *entry = cache_path(&key, ".gch"), *path = find_precompiled(entry), *text = NULL;
    if (!path && wanted_before(&key) && precompile(c, u, &p, entry))
        path = text_copy(entry);
    if (path && !strpbrk(path, "\"\\\n")) {
        char *pragma = is_gcc(u) ? text_format("#pragma GCC pch_preprocess \"%s\"", path) : NULL;
        if (!pragma)
            WORDS_ADD(line, "-Xclang", "-include-pch", "-Xclang", path, "-Xclang", "-fno-validate-pch");
        text = text_format("%.*s%s%.*s%s", (int)(p.enter - u->text), u->text, pragma ? pragma : "",
                           (int)(p.leave_flags - p.leave), p.leave, p.leave_flags + strlen(" 2"));
        free(pragma);
    }
    free(path);
    free(entry);
    return text;
}
