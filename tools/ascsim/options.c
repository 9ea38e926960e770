/* The command line's options. */
#include "ascsim/cli.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const cli_option run_options[] = {
    {"backend", "cpu|opencl", "what executes the kernels (default cpu)"},
    {"device", "N|NAME", "which OpenCL device, as `ascsim devices` lists them"},
    {"checks", "on|off", "the checker (default on)"},
    {"werror", NULL, "make every warning an error"},
    {"rules", "ID=LEVEL,...", "set rules to off, warning or error"},
    {"auto-sync", "on|off", "assume the ordering that the vendor's compiler adds (default on)"},
    {0},
};

static const cli_option single_run_options[] = {
    {"product", "NAME", "a profile id, SoC name, dav-NNNN or YAML file (default atlas-a2)"},
    {"report", "FILE", "write the diagnostics as .json or .sarif"},
    {"trace", "FILE", "write a Chrome trace for Perfetto"},
    {0},
};

enum {
    MAX_OPTIONS = 32,
    FIRST_OPTION = 256,
    OPTION_HELP = 'h',
    OPTION_VERSION = 'V',
    OPERAND = 1
};

int cli_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("ascsim: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_USAGE;
}

static void print_help(const cli_command *command, const cli_option *const *options, size_t count,
                       unsigned accepts) {
    printf("usage: ascsim %s %s\n\n%c%s.\n\n", command->name, command->usage, toupper(command->summary[0]),
           command->summary + 1);
    for (size_t i = 0; i < count; i++)
        printf("  --%s %-*s %s\n", options[i]->name, 22 - (int)strlen(options[i]->name),
               options[i]->placeholder ? options[i]->placeholder : "", options[i]->help);
    if (accepts & CLI_COMPILER_FLAGS)
        puts("  -D -U -I -O -g -f -W -l -L, -std=, -include, -isystem: passed to the compiler");
    if (accepts & CLI_RUN_OPTIONS)
        puts("\nOptions for the device are also environment variables: ASCSIM_BACKEND and so on.");
}

static void store(const cli_option *option, const char *value) {
    if (option->placeholder && (!*value || strncmp(value, "--", 2) == 0))
        exit(cli_error("--%s needs a value: %s", option->name, option->placeholder));
    value = option->placeholder ? value : "on";
    if (option->value) {
        *option->value = value;
        return;
    }
    char *variable = text_format("ASCSIM_%s", option->name);
    for (char *c = variable; *c; c++)
        *c = *c == '-' ? '_' : (char)toupper(*c);
    bool adds = strcmp(option->name, "rules") == 0 && getenv(variable);
    char *setting = adds ? text_format("%s,%s", getenv(variable), value) : text_copy(value);
    setenv(variable, setting, 1);
    free(setting);
    free(variable);
}

/* getopt reads -include FILE as -i with "nclude", so the file is still to come. */
static char *compiler_flag(int letter, int argc, char **argv) {
    bool detached =
        letter == 'i' && optind < argc && (strcmp(optarg, "nclude") == 0 || strcmp(optarg, "system") == 0);
    return text_format("-%c%s%s", letter, optarg ? optarg : "", detached ? argv[optind++] : "");
}

static __attribute__((noreturn)) void refuse(const cli_command *command, const char *word,
                                             const struct option *known) {
    char *name = text_copy(word + strspn(word, "-"));
    name[strcspn(name, "=")] = 0;
    suggestion nearest = {.wanted = name};
    for (; known->name; known++)
        suggestion_offer(&nearest, known->name);
    cli_error("unknown option '%s'%s%s%s (see `ascsim %s --help`)", word,
              nearest.best ? "; did you mean --" : "", nearest.best ? nearest.best : "",
              nearest.best ? "?" : "", command->name);
    free(name);
    exit(EXIT_USAGE);
}

const cli_arguments *cli_parse(const cli_command *command, int argc, char **argv, const cli_option *own,
                               unsigned accepts) {
    static cli_arguments arguments;
    const cli_option *options[MAX_OPTIONS];
    struct option known[MAX_OPTIONS + 3] = {{"help", no_argument, NULL, OPTION_HELP},
                                            {"version", no_argument, NULL, OPTION_VERSION}};
    size_t count = 0;
    for (; own && own->name; own++)
        options[count++] = own;
    for (own = single_run_options; (accepts & CLI_DEVICE_OPTIONS) == CLI_DEVICE_OPTIONS && own->name; own++)
        options[count++] = own;
    for (own = run_options; accepts & CLI_RUN_OPTIONS && own->name; own++)
        options[count++] = own;
    for (size_t i = 0; i < count; i++)
        known[i + 2] =
            (struct option){options[i]->name, options[i]->placeholder ? required_argument : no_argument, NULL,
                            FIRST_OPTION + (int)i};
    const char *letters = accepts & CLI_COMPILER_FLAGS ? "-:hD:U:I:l:L:f:W:s:i:O::g::w" : "-:h";
    for (int found; (found = getopt_long(argc, argv, letters, known, NULL)) != -1;) {
        if (found >= FIRST_OPTION) {
            store(options[found - FIRST_OPTION], optarg);
        } else if (found == OPERAND) {
            *APPEND(arguments.operands, arguments.operand_count) = optarg;
        } else if (found == OPTION_HELP) {
            print_help(command, options, count, accepts);
            exit(EXIT_CLEAN);
        } else if (found == OPTION_VERSION) {
            printf("ascsim %s\n", ascsim_version());
            exit(EXIT_CLEAN);
        } else if (found == ':') {
            exit(cli_error("%s needs a value", argv[optind - 1]));
        } else if (found == '?') {
            refuse(command,
                   optopt && optopt < FIRST_OPTION ? (char[]){'-', (char)optopt, 0} : argv[optind - 1],
                   known);
        } else {
            *APPEND(arguments.compiler_flags, arguments.compiler_flag_count) =
                compiler_flag(found, argc, argv);
        }
    }
    while (!(accepts & CLI_COMPILER_FLAGS) && optind < argc)
        *APPEND(arguments.operands, arguments.operand_count) = argv[optind++];
    arguments.program_arguments = argv + optind;
    return &arguments;
}
