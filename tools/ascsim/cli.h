/* What the commands of `ascsim` share. */
#ifndef ASCSIM_CLI_H
#define ASCSIM_CLI_H

#include "base/base.h"

#include <ascsim/ascsim.h>

enum {
    EXIT_CLEAN,
    EXIT_FOUND,
    EXIT_USAGE
};

/* An option of one command. With a `placeholder` it takes a value; without, `*value` becomes "on". */
typedef struct cli_option {
    const char *name, *placeholder, *help;
    const char **value;
} cli_option;

typedef struct cli_command {
    const char *name, *usage, *summary;
    int (*run)(const struct cli_command *self, int argc, char **argv);
} cli_command;

typedef struct cli_arguments {
    char **operands;
    size_t operand_count;
    char **compiler_flags; /* -D, -I and their kin, each as one word */
    size_t compiler_flag_count;
    char **program_arguments; /* what follows `--`; ends with NULL */
} cli_arguments;

enum {
    CLI_RUN_OPTIONS = 1,                      /* the device options that suit many runs at once */
    CLI_DEVICE_OPTIONS = CLI_RUN_OPTIONS | 4, /* those, and --product, --report and --trace */
    CLI_COMPILER_FLAGS = 2,
};

/* Reads a command's arguments. `options` ends with an empty entry. Device options (--product and so on) go
 * into the environment, where the library and child processes find them. Exits on --help and on bad usage. */
const cli_arguments *cli_parse(const cli_command *command, int argc, char **argv, const cli_option *options,
                               unsigned accepts);

/* Prints "ascsim: error: ..." and returns EXIT_USAGE. */
int cli_error(const char *format, ...) PRINTF_LIKE(1, 2);

#define COMMAND(name) extern const cli_command name##_command;
#define COMMANDS                                                                                             \
    COMMAND(run) COMMAND(compare) COMMAND(test) COMMAND(conform) COMMAND(products) COMMAND(devices)
COMMANDS
#undef COMMAND

#endif
