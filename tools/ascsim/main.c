#include "ascsim/cli.h"

#include <string.h>

#define COMMAND(name) &name##_command,
static const cli_command *const commands[] = {COMMANDS};

static void print_usage(FILE *out) {
    fputs("usage: ascsim COMMAND [OPTIONS] ...\n\nSimulates Ascend C kernels on a CPU or GPU.\n\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\n`ascsim COMMAND --help` lists a command's options; `ascsim --version` prints the version.\n"
        "Exit status: 0 clean; 1 a wrong result, failed program or error diagnostic; 2 bad usage or input.\n",
        out);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0) {
        print_usage(stdout);
        return EXIT_CLEAN;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("ascsim %s\n", ascsim_version());
        return EXIT_CLEAN;
    }
    suggestion nearest = {.wanted = argv[1]};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i]->name, argv[1]) == 0)
            return commands[i]->run(commands[i], argc - 1, argv + 1);
        suggestion_offer(&nearest, commands[i]->name);
    }
    if (argv[1][0] == '-')
        return cli_error("the command comes before its options; see `ascsim --help`");
    return cli_error("unknown command '%s'%s (`ascsim --help` lists them)", argv[1],
                     suggestion_text(&nearest));
}

int main(int argc, char **argv) {
    int status = dispatch(argc, argv);
    return fflush(stdout) == 0 ? status : cli_error("cannot write to standard output");
}
