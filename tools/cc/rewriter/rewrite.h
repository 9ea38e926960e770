/* Turns preprocessed Ascend C into C++. What it writes is defined in compat/detail/toolchain_launch.h, and
 * the
 * __ascsim_ words that it reads come from the macros of compat/detail/toolchain_tiling.h. */
#ifndef CC_REWRITE_H
#define CC_REWRITE_H

#include "cc/rewriter/tokens.h"

/* A kernel type here is an ascsim_kernel_type as source text. */
typedef struct rewrite {
    const char *default_type;    /* for a kernel that states none; NULL to deduce it */
    const char *tiling_struct;   /* for GET_TILING_DATA; NULL for the registered one */
    const char *host_tiling;     /* the text of the host's tiling headers, or NULL */
    const char *borrowed_tiling; /* where in it other operators' headers start, or NULL */
    bool per_core;               /* the source is compiled once for each kind of core */
    bool cube_elsewhere;         /* and the cube core's version does cube work */
    ascsim_error *error;

    size_t kernels;
    bool cube_work, cube_cores; /* whether any kernel uses the cube unit; may run on a cube core */
    bool host_code;             /* whether there is a main() or a launch */

    token_list *list;
    char *chosen_struct; /* what GET_TILING_DATA reads, and where it first does */
    token *first_tiling_use;
} rewrite;

/* Records the changes in the tokens; tokens_write then gives the C++. */
bool rewrite_tokens(rewrite *r, token_list *list);

/* The type for a word of --kernel-type, or NULL. */
const char *kernel_type_named(const char *name);

/* One construct each, which starts at the given token. */
bool rewrite_kernel(rewrite *r, token *global);
bool rewrite_launch(rewrite *r, token *chevrons);
bool rewrite_array(rewrite *r, token *qualifier, const char *space);
bool rewrite_block_local(rewrite *r, token *qualifier);
bool rewrite_tiling_type(rewrite *r, token *marker);

/* Makes the user's code fit the host's compiler. */
void rewrite_dialect(token_list *list);

/* Defines the structs of the host's field macros that the source names but lacks. */
void rewrite_host_tiling(rewrite *r);

/* The struct that the host's headers register for `kernel`, and for `key` if they have one for it; or NULL.
 * Either token may be NULL. Free the result. */
char *host_tiling_struct(const rewrite *r, const token *kernel, const token *key, bool *depends_on_key);

/* The name of the kernel whose body holds `t`, or else of the source's only kernel; or NULL. */
token *kernel_name_near(const rewrite *r, const token *t);

/* The first token of the declaration or statement that holds `t`. */
token *statement_start(token *t);

/* The bracket at file scope that holds `t`, or `t` itself. */
token *outermost(token *t);

/* The start of argument `index` of the call whose ( is `open`, or its ) if there are fewer. */
token *argument_start(token *open, int index);

/* Marker calls named `word` in the kernel that holds `t`, or failing that any that are not another kernel's.
 */
typedef struct marker_walk {
    token *next, *end;
    const char *word;
    bool outside_kernels;
} marker_walk;

marker_walk markers_near(const rewrite *r, token *t, const char *word);

/* The ( of the next one, or NULL. */
token *marker_next(marker_walk *walk);

typedef struct kernel_parts {
    token *start, *name, *parameters, *body;
} kernel_parts;

/* An expression for the kernel's type, which the caller frees; NULL on failure. */
char *kernel_type(rewrite *r, const kernel_parts *k, bool *stated);

/* What the code that a kernel's body can reach, going by names, makes use of. */
typedef struct kernel_needs {
    bool cube, vector, core_kinds;
} kernel_needs;

kernel_needs kernel_survey(const token_list *list, token *body);

#endif
