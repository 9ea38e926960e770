/* ascsim-cc: a compiler driver for Ascend C, over the host's C++ compiler. */
#include "cc/compile.h"
#include "common/layout.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static volatile sig_atomic_t interrupted;

static void note_interruption(int number) {
    interrupted = number;
}

static bool build_source(cc_command *c, size_t index) {
    const cc_source *source = &c->sources[index];
    if (c->goal == GOAL_PREPROCESS)
        return preprocess_only(c, source);
    char *output = c->goal == GOAL_LINK ? text_format("%s/%zu.o", c->scratch, index)
                   : c->output          ? text_copy(c->output)
                                        : output_name(source->path, strcmp(c->stop, "-S") == 0 ? ".s" : ".o");
    free(c->link.items[source->link_slot]);
    c->link.items[source->link_slot] = output;
    return compile_source(c, source, output);
}

static bool build(cc_command *c) {
    ascsim_error error;
    c->scratch = scratch_create(NULL, &error);
    bool ok = c->scratch || complain("%s", error.message);
    for (size_t i = 0; ok && !interrupted && i < c->source_count; i++)
        ok = build_source(c, i);
    return ok && !interrupted && (c->goal != GOAL_LINK || link_program(c));
}

int main(int argc, char **argv) {
    /* An interruption waits until the temporary files are gone. */
    signal(SIGINT, note_interruption);
    signal(SIGTERM, note_interruption);
    cc_command command;
    ascsim_error error;
    bool ok =
        (command_parse(&command, argc, argv, &error) || complain("%s", error.message)) && build(&command);
    command_free(&command);
    if (interrupted) {
        signal(interrupted, SIG_DFL);
        raise(interrupted);
    }
    return ok ? 0 : 2;
}
