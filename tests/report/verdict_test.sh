#!/usr/bin/env bash
# The summary line, the exit status and the files of a program that users build.
# shellcheck source=tests/support/script.sh
. "$ASCSIM_SOURCE/tests/support/script.sh"

cat >racy.c <<'EOF'
#include <ascsim/ascsim.h>
#include <ascsim/host.h>

static void copy(void *memory) {
    ascsim_tensor gm = ascsim_tensor_at(ascsim_global_tensor(memory, ASCSIM_HALF), 16 * ascsim_block_index);
    ascsim_tensor ub = ascsim_local_tensor(ASCSIM_HERE, ASCSIM_UB, 0, ASCSIM_HALF, 16);
    ascsim_data_copy(ASCSIM_HERE, ub, gm, 16);
    ascsim_data_copy(ASCSIM_HERE, ascsim_tensor_at(gm, 64), ub, 16);
}

int main(void) {
    ascsim_device *device = ascsim_host_device();
    void *memory = ascsim_malloc(ASCSIM_HERE, device, 256);
    ascsim_memset(ASCSIM_HERE, device, memory, 0, 256);
    ascsim_launch(ASCSIM_HERE, device, &(ascsim_kernel){"copy", copy, ASCSIM_KERNEL_VECTOR}, 4, memory);
    return 0;
}
EOF

expect 1 ascsim run --report "the report.json" --trace trace.json racy.c
says "racy.c:8: error: DataCopy may read UB before DataCopy has finished writing it [pipe-race]"
says "ascsim: 1 error (seen 4 times), 0 warnings; the output of copy may differ on hardware"
expect 0 cat "the report.json" trace.json
says '"rule": "pipe-race"'
says '"name":"MTE3"'

expect 0 env ASCSIM_RULES=pipe-race=warning ascsim run racy.c
says "ascsim: 0 errors, 1 warning (seen 4 times)"

expect 0 env ASCSIM_RULES=pipe-race=off ascsim run racy.c
omits "ascsim:"

expect 2 ascsim run --report report.txt racy.c
says "must end in .json or .sarif"
