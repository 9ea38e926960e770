/* libFuzzer target: the first byte picks a reader, and the rest is its file. tests/fuzz/run.sh runs it. */
#include "ascsim/conform.h"
#include "ascsim/test/case.h"
#include "profile/profile.h"

#include <stdlib.h>

static void read_cases(const char *text, size_t size) {
    document doc;
    ascsim_error error;
    if (!document_parse(&doc, "case.yaml", text, size, &error))
        return;
    for (size_t i = 0, count = case_count(&doc); i < count; i++) {
        test_case c;
        case_read(&doc, i, &c);
        case_free(&c);
    }
    document_free(&doc);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ascsim_error error;
    ascsim_array array;
    conform_vector vector = {0};
    const char *text = (const char *)data + 1;
    switch (size-- ? data[0] : 0) {
    case 'p':
        ascsim_profile_free(profile_parse("profile.yaml", text, size, &error));
        break;
    case 'c':
        read_cases(text, size);
        break;
    case 'v':
        conform_vector_parse(text, size, &vector, &error);
        free(vector.name);
        free(vector.product);
        break;
    case 'n':
        if (size && ascsim_npy_parse(text + 1, size - 1, data[1] % ASCSIM_DTYPE_COUNT, &array, &error))
            free(array.data);
        break;
    default:
        break;
    }
    return 0;
}
