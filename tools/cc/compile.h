/* The steps of a build. Each prints why it failed, if it does. */
#ifndef CC_COMPILE_H
#define CC_COMPILE_H

#include "cc/command.h"
#include "cc/rewriter/rewrite.h"
#include "common/cache.h"
#include "common/process.h"

enum {
    SOURCE_LIMIT = 256 << 20
};

typedef enum core_view {
    VIEW_ANY, /* the source does not ask which kind of core it is compiled for */
    VIEW_VECTOR,
    VIEW_CUBE
} core_view;

/* A source as plain C or C++. */
typedef struct unit {
    const cc_source *source;
    core_view view;
    bool with_prelude; /* it follows compat/detail/toolchain_prelude.h */
    rewrite facts;
    bool asks_core; /* it tests __DAV_CUBE__ or the like, or needs g_coreType as a constant */
    char *text;
    size_t size;
} unit;

/* compiler.c: running the compiler. */
words compiler_line(const cc_command *c, const cc_source *source);
words unit_line(const cc_command *c, const unit *u);
digest command_key(const words *line);
bool is_gcc(const unit *u);

/* Runs the command and frees it. With `messages`, keeps what it printed there. */
bool run_tool(const cc_command *c, words *line, char **messages);

/* Prints "ascsim-cc: error: ..." and returns false. */
bool complain(const char *format, ...) PRINTF_LIKE(1, 2);

bool write_file(const char *path, const char *text, size_t size);

/* The source's name without its folder, and with another suffix. The caller frees it. */
char *output_name(const char *path, const char *suffix);

/* translate.c: fills in a unit whose source and view are set. `target` is for the dependency file. */
bool translate(const cc_command *c, unit *u, const char *target);
bool preprocess_only(const cc_command *c, const cc_source *source);

/* prelude.c: the unit's text less its prelude, which `line` then reads precompiled; or NULL. Free it. */
char *prelude_apply(const cc_command *c, const unit *u, words *line);

/* user_files.c: what the user's files, as they are written, ask of the build. */
typedef struct user_wishes {
    bool core_kind;  /* to know at compile time which kind of core they are for */
    bool kernel_api; /* kernel_operator.h */
    bool settings;   /* macros that the prelude's headers would have to see, or to replace */
} user_wishes;

user_wishes read_user_files(const cc_command *c, const char *expanded);

/* The files that the preprocessor entered, less the system's and ascsim's own. */
words user_files(const char *expanded);

/* operator_tree.c: the text of the headers that --tiling names, or else of the source's op_host, which is the
 * first `own_size` bytes, and of the op_host of each operator that it includes from. NULL if there is none.
 */
char *read_host_tiling(const cc_command *c, const cc_source *source, const char *expanded, size_t *own_size);

/* For the name OTHER/FILE, the path of FILE in the op_kernel of the operator OTHER; or NULL. Free it. */
char *find_sibling_header(const cc_source *source, const char *name);

/* compile.c */
bool compile_source(const cc_command *c, const cc_source *source, const char *output);
bool link_program(const cc_command *c);

/* explain.c: prints the compiler's messages, or instead which unimplemented APIs they come from. */
void explain_messages(const cc_command *c, const char *messages);
void explain_preprocessing(const cc_command *c, const char *messages);

#endif
