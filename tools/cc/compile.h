/* The steps of a build. Each prints why it failed, if it does. */
#ifndef CC_COMPILE_H
#define CC_COMPILE_H

#include "cc/command.h"

bool preprocess_source(const cc_command *c, const cc_source *source);
bool compile_source(const cc_command *c, const cc_source *source, const char *output);
bool link_program(const cc_command *c);

/* The source's name without its folder, and with another suffix. The caller frees it. */
char *output_name(const char *path, const char *suffix);

/* Prints "ascsim-cc: error: ..." and returns false. */
bool complain(const ascsim_error *error);

#endif
