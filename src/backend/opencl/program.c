#include "backend/opencl/program.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_INCLUDE_DEPTH = 16,
    MAX_BINARY_BYTES = 64 << 20,
    COMPILER_STACK_BYTES = 16 << 20
};

static const char options[] = "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -w";

static const struct embedded_file {
    const char *name, *text;
} embedded[] = {
#include "opencl_sources.inc"
};

typedef struct built_program {
    const processor *processor;
    char *text;
    cl_program program;
    ascsim_error *error; /* while it is being built */
} built_program;

/* The embedded file that this line includes, if any. */
static const struct embedded_file *included_by(const char *line) {
    static const char directive[] = "#include ";
    if (strncmp(line, directive, strlen(directive)) != 0)
        return NULL;
    const char *name = line + strlen(directive) + 1;
    size_t length = strcspn(name, "\">\n");
    for (const struct embedded_file *file = embedded; file < embedded + COUNT_OF(embedded); file++)
        if (strncmp(file->name, name, length) == 0 && !file->name[length])
            return file;
    return NULL;
}

/* Drivers differ in how they take headers, so each program is one text. */
static void expand(FILE *out, const struct embedded_file *file, int depth) {
    fprintf(out, "#line 1 \"%s\"\n", file->name);
    int number = 1;
    for (const char *line = file->text; *line; number++) {
        int length = (int)strcspn(line, "\n");
        const struct embedded_file *inner = depth < MAX_INCLUDE_DEPTH ? included_by(line) : NULL;
        if (inner) {
            expand(out, inner, depth + 1);
            fprintf(out, "#line %d \"%s\"\n", number + 1, file->name);
        } else {
            fprintf(out, "%.*s\n", length, line);
        }
        line += length + (line[length] == '\n');
    }
}

/* It names the device and driver too, so that the text alone identifies a binary. */
static char *whole_source(const processor *p, const char *text) {
    char *source;
    size_t size;
    FILE *out = must(open_memstream(&source, &size));
    fprintf(out, "// %s; %s; %s; %s\n#pragma OPENCL FP_CONTRACT OFF\n", p->about.name, p->about.version,
            p->driver, options);
    expand(out, &(struct embedded_file){"program", text}, 0);
    fclose(out);
    return must(source);
}

/* FNV-1a */
static uint64_t digest(const void *data, size_t size) {
    uint64_t hash = 0xCBF29CE484222325u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001B3u;
    return hash;
}

/* NULL if the user has no cache folder. */
static char *cache_path(const char *source) {
    const char *const places[][2] = {
        {"ASCSIM_CACHE", ""}, {"XDG_CACHE_HOME", "/ascsim"}, {"HOME", "/.cache/ascsim"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *root = getenv(places[i][0]);
        if (root && *root)
            return text_format("%s%s/opencl/%016" PRIx64, root, places[i][1], digest(source, strlen(source)));
    }
    return NULL;
}

static bool build(const processor *p, cl_program program) {
    return clBuildProgram(program, 1, &p->id, options, NULL, NULL) == CL_SUCCESS;
}

/* A cache file is a binary followed by its digest, since a driver may crash on a damaged one. */
static cl_program load(const processor *p, const char *path) {
    size_t size = 0;
    uint64_t stored;
    const unsigned char *binary = (unsigned char *)file_read(path, MAX_BINARY_BYTES, &size, NULL);
    cl_program program = NULL;
    if (size > sizeof stored) {
        size -= sizeof stored;
        memcpy(&stored, binary + size, sizeof stored);
        if (stored == digest(binary, size))
            program = clCreateProgramWithBinary(p->context, 1, &p->id, &size, &binary, NULL, NULL);
    }
    free((void *)binary);
    if (!program || build(p, program))
        return program;
    clReleaseProgram(program);
    return NULL;
}

/* A cache that cannot be written only costs time. */
static void store(cl_program program, char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = NEW(unsigned char, size + 1);
    output_file file;
    if (size && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS &&
        output_open(&file, path, NULL)) {
        uint64_t sum = digest(binary, size);
        fwrite(binary, 1, size, file.stream);
        fwrite(&sum, sizeof sum, 1, file.stream);
        output_commit(&file, NULL);
    }
    free(binary);
}

static cl_program compile(const processor *p, const char *source, ascsim_error *error) {
    cl_int status;
    cl_program program = clCreateProgramWithSource(p->context, 1, &source, NULL, &status);
    if (!cl_succeeded(status, "create a program", error) || build(p, program))
        return program;
    size_t size = 0;
    clGetProgramBuildInfo(program, p->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = NEW(char, size + 1);
    clGetProgramBuildInfo(program, p->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    fail(error, "the OpenCL build failed on %s:\n%s", p->about.name, log);
    free(log);
    clReleaseProgram(program);
    return NULL;
}

static void *make(void *argument) {
    built_program *wanted = argument;
    char *source = whole_source(wanted->processor, wanted->text), *path = cache_path(source);
    wanted->program = path ? load(wanted->processor, path) : NULL;
    if (!wanted->program) {
        wanted->program = compile(wanted->processor, source, wanted->error);
        if (wanted->program && path)
            store(wanted->program, path);
    }
    free(source);
    free(path);
    return NULL;
}

/* The caller may be a simulated core, whose stack is too small for a compiler. */
static void make_on_a_thread(built_program *wanted) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK_BYTES);
    if (pthread_create(&thread, &attributes, make, wanted) == 0)
        pthread_join(thread, NULL);
    else
        fail(wanted->error, "cannot start a thread for the OpenCL compiler");
    pthread_attr_destroy(&attributes);
}

cl_program program_get(const processor *p, const char *text, ascsim_error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static built_program *programs;
    static size_t count;
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < count && (programs[i].processor != p || strcmp(programs[i].text, text) != 0))
        i++;
    if (i == count)
        *APPEND(programs, count) = (built_program){p, text_copy(text)};
    programs[i].error = error;
    if (!programs[i].program)
        make_on_a_thread(&programs[i]);
    cl_program program = programs[i].program;
    pthread_mutex_unlock(&lock);
    return program;
}
