/* Start-up: a program built by ascsim-cc, to the end of its first launch, beside an empty C++ program. */
#include "base/base.h"
#include "bench/bench.h"

#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char empty_source[] = "#include <iostream>\nint main() {}\n";

/* Given an argument, it exits with its peak resident size in MiB; a parent's rusage would count the parent
 * too. */
static const char kernel_source[] =
    "#include \"acl/acl.h\"\n"
    "#include \"kernel_operator.h\"\n"
    "#include <fstream>\n"
    "#include <iostream>\n"
    "using namespace AscendC;\n"
    "__global__ __vector__ void ones(GM_ADDR out) {\n"
    "    GlobalTensor<float> global;\n"
    "    global.SetGlobalBuffer((float *)out + GetBlockIdx() * 1024);\n"
    "    LocalTensor<float> local(TPosition::VECOUT, 0, 1024);\n"
    "    Duplicate(local, 1.0f, 1024);\n"
    "    PipeBarrier<PIPE_ALL>();\n"
    "    DataCopy(global, local, 1024);\n"
    "}\n"
    "int main(int argc, char **) {\n"
    "    uint8_t *out;\n"
    "    float last = 0;\n"
    "    aclrtMalloc((void **)&out, 8 * 4096, ACL_MEM_MALLOC_HUGE_FIRST);\n"
    "    ones<<<8, nullptr, nullptr>>>(out);\n"
    "    aclrtMemcpy(&last, 4, out + 8 * 4096 - 4, 4, ACL_MEMCPY_DEVICE_TO_HOST);\n"
    "    if (argc == 1)\n"
    "        return last != 1;\n"
    "    std::ifstream status(\"/proc/self/status\");\n"
    "    std::string word;\n"
    "    while (status >> word && word != \"VmHWM:\") {}\n"
    "    return status >> word ? std::min(255, std::stoi(word) / 1024 + 1) : 255;\n"
    "}\n";

typedef struct program {
    char *source, *binary;
    int resident_mib;
    bool ok;
} program;

static int exit_status(char *const words[]) {
    pid_t child;
    int status;
    if (posix_spawnp(&child, words[0], NULL, NULL, words, environ) != 0 || waitpid(child, &status, 0) < 0)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void run_program(void *context) {
    program *p = context;
    p->ok &= exit_status((char *[]){p->binary, NULL}) == 0;
}

/* Builds, times and removes a program. */
static double time_program(program *p, char *compiler, const char *folder, const char *name,
                           const char *text) {
    *p = (program){text_format("%s/%s", folder, name), text_format("%s/program", folder)};
    FILE *file = fopen(p->source, "w");
    p->ok = file && fputs(text, file) >= 0;
    p->ok = file && fclose(file) == 0 && p->ok &&
            exit_status((char *[]){compiler, "-O2", p->source, "-o", p->binary, NULL}) == 0;
    double seconds = bench_best(run_program, p);
    p->resident_mib = exit_status((char *[]){p->binary, "memory", NULL});
    remove(p->source);
    remove(p->binary);
    free(p->source);
    free(p->binary);
    return seconds;
}

BENCH_EXTRA_SUITE(startup) {
    char folder[] = P_tmpdir "/ascsim-bench-XXXXXX", *self = realpath("/proc/self/exe", NULL);
    program empty = {0}, kernel = {0};
    double ceiling = 1, seconds = 1;
    if (self && mkdtemp(folder)) {
        char *wrapper = text_format("%s/ascsim-cc", dirname(self));
        ceiling = time_program(&empty, "c++", folder, "empty.cpp", empty_source);
        seconds = time_program(&kernel, wrapper, folder, "kernel.asc", kernel_source);
        rmdir(folder);
        free(wrapper);
    }
    char name[80];
    snprintf(name, sizeof name, "start-up and first launch, %d MiB resident", kernel.resident_mib);
    bench_row(name, seconds, "empty C++ program", ceiling, 0.1, empty.ok && kernel.ok);
    free(self);
}
