#include "opencl/twin.h"

#if ASCSIM_HAVE_OPENCL
#include "backend/opencl/program.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Test(program, a_failed_build_shows_the_log) {
    ascsim_error error;
    const processor *p = processor_choose("", &error);
    cr_assert(p, "%s", error.message);
    cr_assert_null(program_get(p, "#include \"uop/uop.h\"\nint broken = no_such_name;\n", &error));
    cr_assert(strstr(error.message, "no_such_name"), "%s", error.message);
}

/* A copy of the processor stands for a later process. */
Test(program, binaries_are_cached_and_a_damaged_one_is_replaced) {
    static const char text[] = "__kernel void run(__global int *out) { *out = 1; }";
    char folder[] = "/tmp/ascsim cache XXXXXX";
    cr_assert(mkdtemp(folder) && setenv("ASCSIM_CACHE", folder, 1) == 0 && chdir(folder) == 0);
    const processor *p = processor_choose("", NULL);
    processor later[] = {*p, *p};
    glob_t files;
    size_t size, size_after, source_size = 0;
    cr_assert(program_get(p, text, NULL));
    cr_assert(glob("opencl/*", 0, NULL, &files) == 0 && files.gl_pathc == 1);
    free(file_read(files.gl_pathv[0], SIZE_MAX, &size, NULL));

    clGetProgramInfo(program_get(&later[0], text, NULL), CL_PROGRAM_SOURCE, 0, NULL, &source_size);
    cr_assert_lt(source_size, sizeof text, "it was built from source again");

    cr_assert(truncate(files.gl_pathv[0], (off_t)size / 2) == 0);
    cr_assert(program_get(&later[1], text, NULL));
    free(file_read(files.gl_pathv[0], SIZE_MAX, &size_after, NULL));
    cr_assert_gt(size_after, size / 2);
    cr_assert(unlink(files.gl_pathv[0]) == 0 && rmdir("opencl") == 0 && rmdir(folder) == 0);
    globfree(&files);
}
#endif
