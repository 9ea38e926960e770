/* ascsim run: builds a program, runs it and passes on its verdict. */
#include "ascsim/build.h"
#include "ascsim/cli.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The terminal interrupts the program too, whose end lets this process tidy up. */
static void outlive_program(int number) {
    (void)number;
}

/* Opening a device finds a bad product or option before time goes into the compile. */
static bool check_options(ascsim_error *error) {
    ascsim_options options = {.backend = "cpu", .report = "", .trace = "", .journal = "", .quiet = true};
    ascsim_device *device = ascsim_device_open(&options, error);
    ascsim_device_close(device);
    return device;
}

static int verdict(const process_result *result, double seconds) {
    if (result->timed_out)
        fprintf(stderr, "ascsim: the program was stopped after %g s\n", seconds);
    else if (result->signal)
        fprintf(stderr, "ascsim: the program was ended by a signal: %s\n%s", strsignal(result->signal),
                result->signal == SIGSEGV ? "  help: add -fsanitize=address to find the line\n" : "");
    else if (result->status > EXIT_FOUND)
        fprintf(stderr, "ascsim: the program exited with status %d\n", result->status);
    return result->status ? EXIT_FOUND : EXIT_CLEAN;
}

static int execute(const built_program *program, char **arguments, double seconds) {
    words line = {0};
    words_add(&line, program->path);
    words_add_all(&line, (const char *const *)arguments);
    /* The library leaves this file when it cannot start, which a program's own status 2 does not mean. */
    char *refusal = text_format("%s/.refused", program->folder);
    char *setting = text_format("ASCSIM_REFUSAL=%s", refusal);
    ascsim_error error;
    process_result result;
    process request = {
        .argv = line.items, .environment = (const char *[]){setting, NULL}, .seconds = seconds};
    int status = !process_run(&request, &result, &error) ? cli_error("%s", error.message)
                 : remove(refusal) == 0                  ? EXIT_USAGE
                                                         : verdict(&result, seconds);
    free(setting);
    free(refusal);
    words_free(&line);
    return status;
}

static int run(const cli_command *self, int argc, char **argv) {
    const char *timeout = NULL, *kernel = NULL, *passed[4] = {NULL};
    const cli_option options[] = {
        {"kernel-type", "TYPE", "for kernels that state none: vector, cube, mix-1-2, mix-1-1 or any",
         &passed[0]},
        {"tiling-key", "N", "the key that TILING_KEY_IS sees", &passed[1]},
        {"tiling", "STRUCT|HEADER", "the struct of GET_TILING_DATA, or the host header that defines it",
         &passed[2]},
        {"npu-arch", "dav-NNNN", "build as ascsim-cc does with this option", &passed[3]},
        {"kernel", "NAME", "launch this kernel with no host program; ARGS are the blocks and its arguments",
         &kernel},
        {"timeout", "SECONDS", "stop the program after this long", &timeout},
        {0}};
    const cli_arguments *arguments =
        cli_parse(self, argc, argv, options, CLI_DEVICE_OPTIONS | CLI_COMPILER_FLAGS);
    char *rest = NULL;
    double seconds = timeout ? strtod(timeout, &rest) : 0;
    ascsim_error error;
    if (timeout && (*rest || !(seconds > 0)))
        return cli_error("--timeout is '%s', but must be a positive number of seconds", timeout);
    if (!arguments->operand_count)
        return cli_error("name a source file (see `ascsim run --help`)");
    if (!check_options(&error))
        return cli_error("%s", error.message);

    words flags = {0};
    for (size_t i = 0; i < arguments->compiler_flag_count; i++)
        words_add(&flags, arguments->compiler_flags[i]);
    for (size_t i = 0; i < COUNT_OF(passed); i++)
        if (passed[i])
            words_format(&flags, "--%s=%s", options[i].name, passed[i]);
    build_request request = {arguments->operands, arguments->operand_count, flags.items, flags.count,
                             .kernel = kernel};
    built_program program;
    signal(SIGINT, outlive_program);
    int status = build_program(&request, &program, &error)
                     ? execute(&program, arguments->program_arguments, seconds)
                     : cli_error("%s", error.message);
    build_release(&program);
    words_free(&flags);
    return status;
}

const cli_command run_command = {"run", "[OPTIONS] SOURCE... [-DX -Idir] [-- ARGS]",
                                 "compile, run and check a .asc, .cpp or .c program", run};
