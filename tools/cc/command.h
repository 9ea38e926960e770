/* ascsim-cc's command line. */
#ifndef CC_COMMAND_H
#define CC_COMMAND_H

#include "common/words.h"

#include <ascsim/profile.h>

typedef enum cc_goal {
    GOAL_LINK,
    GOAL_COMPILE, /* -c, -S or -fsyntax-only, which `stop` holds */
    GOAL_PREPROCESS
} cc_goal;

typedef struct cc_source {
    const char *path;
    bool is_c;
    size_t link_slot; /* its place in `link` */
} cc_source;

typedef struct cc_command {
    cc_goal goal;
    const char *stop, *output;
    cc_source *sources;
    size_t source_count;
    words preprocess;   /* -D, -I and their kin */
    words dependencies; /* -MD and its kin */
    words compile;      /* for every step */
    words link;         /* inputs and linker options, in order */
    const char *c_standard, *cxx_standard;

    const char *product, *arch, *auto_sync, *kernel_type, *kernel, *tiling_key, *tiling_struct;
    words tiling_headers;
    bool verbose, cached;

    ascsim_profile *profile;
    char *product_name; /* what the built program opens */
    char *scratch;
} cc_command;

/* Exits on --help and --version. */
bool command_parse(cc_command *command, int argc, char **argv, ascsim_error *error);
void command_free(cc_command *command);

#endif
