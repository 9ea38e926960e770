/* Kernels call the C library's printf as well as Ascend C's, so `stdout` itself is replaced during a launch.
 */
#include "runtime/core.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *real, *collector;
static int launches;

/* A lone core needs no sorting, and its output is of more use at once. */
static bool is_sorted(const launch *l) {
    return launch_core_count(l) > 1;
}

static ssize_t collect(void *cookie, const char *text, size_t size) {
    (void)cookie;
    core *c = running_core;
    if (!c || !is_sorted(c->launch))
        return (ssize_t)fwrite(text, 1, size, real);
    *APPEND(c->output.pieces, c->output.count) =
        (output_piece){c->block, memcpy(new_array(size, 1), text, size), size};
    return (ssize_t)size;
}

void output_capture(const launch *l) {
    if (!is_sorted(l))
        return;
    pthread_mutex_lock(&lock);
    if (!collector) {
        collector = must(fopencookie(NULL, "w", (cookie_io_functions_t){.write = collect}));
        setvbuf(collector, NULL, _IONBF, 0);
    }
    if (launches++ == 0) {
        real = stdout;
        stdout = collector;
    }
    pthread_mutex_unlock(&lock);
}

static void print_block(core_output *output, uint32_t block) {
    for (; output->printed < output->count && output->pieces[output->printed].block == block;
         output->printed++) {
        output_piece *piece = &output->pieces[output->printed];
        fwrite(piece->text, 1, piece->size, real);
        free(piece->text);
    }
}

void output_release(const launch *l) {
    if (!is_sorted(l))
        return;
    pthread_mutex_lock(&lock);
    if (--launches == 0)
        stdout = real;
    for (uint32_t block = 0; block < l->blocks; block++)
        for (uint32_t i = 0; i < l->team_size; i++)
            print_block(&l->cores[block % l->teams * l->team_size + i]->output, block);
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < launch_core_count(l); i++) {
        free(l->cores[i]->output.pieces);
        l->cores[i]->output = (core_output){0};
    }
}
