/* Building a user's program with ascsim-cc, through the cache. Run the result with process_run, which can add
 * to its environment, capture its output and limit its time. Several threads may build at once. */
#ifndef ASCSIM_BUILD_H
#define ASCSIM_BUILD_H

#include "common/process.h"

typedef struct build_request {
    char *const *sources; /* .asc, .cpp or .c files, and objects or libraries to link */
    size_t source_count;
    char *const *flags; /* for ascsim-cc: -D, -I, --tiling-key=N, --kernel-type=TYPE and so on */
    size_t flag_count;
    const char *product; /* NULL for ASCSIM_PRODUCT, or else the default */
    bool capture;        /* keep the compiler's messages in `log` instead of printing them */

    /* If set, a kernel function of sources[0], such as "add" or "ns::add<half, 3>". The program is then
     * generated, and launches that kernel once. Its command line is BLOCKS and one word for each parameter:
     *
     *   in:FILE          global memory that holds the file's bytes: an input, or tiling data
     *   out:BYTES:FILE   undefined global memory, saved to the file after the launch
     *   inout:FILE       as in:, and saved back to the same file
     *   scratch:BYTES    undefined global memory, such as a workspace
     *   null             a null pointer
     *   NUMBER           for a scalar parameter, as ascsim_value_parse reads it for the parameter's type
     *   in:FILE          for a structure passed by value: its bytes
     *
     * It exits with 0, with 1 after an error diagnostic, or with 2 if the words do not suit the parameters.
     */
    const char *kernel;
} build_request;

typedef struct built_program {
    char *path; /* the executable, which lasts until build_release */
    char *log;
    char *folder; /* for this program's use alone; files put there are removed with it */
} built_program;

/* Call build_release whatever this returns. After a failed compile, `error` says only that. */
bool build_program(const build_request *request, built_program *program, ascsim_error *error);
void build_release(built_program *program);

#endif
