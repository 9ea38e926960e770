/* libFuzzer target: any bytes as a source, and as the host's tiling header after a form feed.
 *
 *   clang -g -O1 -fsanitize=fuzzer,address,undefined -D_GNU_SOURCE -Iinclude -Isrc -Itools \
 *       tests/fuzz/rewriter.c $(find tools/cc/rewriter -name '*.c') src/base/text.c -o fuzz-rewriter
 *   ./fuzz-rewriter -dict=tests/fuzz/rewriter.dict -max_len=600 */
#include "cc/rewriter/rewrite.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *source = memcpy(NEW(char, size + 1), data, size), *header = memchr(source, '\f', size);
    if (header)
        *header++ = 0;
    ascsim_error error;
    rewrite r = {.host_tiling = header, .per_core = size % 2, .error = &error};
    token_list list = tokens_read(source, header ? (size_t)(header - 1 - source) : size);
    bool ok = rewrite_tokens(&r, &list);

    char *result;
    size_t result_size;
    FILE *out = must(open_memstream(&result, &result_size));
    tokens_write(&list, out);
    fclose(out);

    /* No line may move. */
    long lines = 0;
    for (size_t i = 0; i < list.size; i++)
        lines += source[i] == '\n';
    for (size_t i = 0; i < result_size; i++)
        lines -= result[i] == '\n';
    if (ok && lines)
        abort();
    tokens_free(&list);
    free(result);
    free(source);
    return 0;
}
