/* Turns preprocessed Ascend C into C++. What it writes is defined in compat/detail/toolchain_launch.h. */
#ifndef CC_REWRITE_H
#define CC_REWRITE_H

#include "cc/tokens.h"

typedef struct rewrite {
    const char *default_type; /* the ascsim_kernel_type, as source text, of a kernel that states none */

    size_t kernels; /* how many the source defines */
    ascsim_error *error;
} rewrite;

/* Records the changes in the tokens; tokens_write then gives the C++. */
bool rewrite_tokens(rewrite *r, token_list *list);

/* One construct each, which starts at the given token. */
bool rewrite_kernel(rewrite *r, token *global);
bool rewrite_launch(rewrite *r, token *chevrons);
bool rewrite_array(rewrite *r, token *qualifier, const char *space);

/* The first token of the declaration or statement that holds `t`. */
token *statement_start(token *t);

#endif
