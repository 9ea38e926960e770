#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
. "$ASCSIM_SOURCE/tests/support/script.sh"

# In C, so that it builds quickly. It unfolds a float map, and multiplies the tile by ones.
cat >"a <script>.c" <<'END'
#include <ascsim/ascsim.h>
#include <stdlib.h>
#include <time.h>
#define HERE ASCSIM_HERE
static void kernel(void *out) {
    float ones[512];
    for (int i = 0; i < 512; i++)
        ones[i] = 1;
    ascsim_tensor map = ascsim_local_tensor(HERE, ASCSIM_L1, 0, ASCSIM_FLOAT, 512);
    ascsim_tensor a = ascsim_local_tensor(HERE, ASCSIM_L0A, 0, ASCSIM_FLOAT, 512);
    ascsim_tensor b = ascsim_local_tensor(HERE, ASCSIM_L0B, 0, ASCSIM_FLOAT, 512);
    ascsim_tensor c = ascsim_local_tensor(HERE, ASCSIM_L0C, 0, ASCSIM_FLOAT, 512);
    ascsim_probe_write(HERE, map, ones, sizeof ones);
    ascsim_probe_write(HERE, b, ones, sizeof ones);
    if (!getenv("NO_REPEAT"))
        ascsim_set_load_data_repeat(HERE, (ascsim_load3d_repeat){0, 1, 0});
    ascsim_set_load_data_padding_value(HERE, ascsim_value_of(ASCSIM_FLOAT, atof(getenv("PAD"))));
    ascsim_load3d_v2(HERE, a, map, &(ascsim_load3d_setup){true, false, {4, 8, 1, 1, 1, 1}},
                     &(ascsim_load3d_tile){{3, 3, 1, 1, 1, 1}, 8, 0, 32, 0, 16});
    ascsim_pipe_barrier(HERE, ASCSIM_PIPE_ALL);
    ascsim_mmad(HERE, c, a, b, (ascsim_mmad_params){32, 16, 16});
    ascsim_pipe_barrier(HERE, ASCSIM_PIPE_ALL);
    ascsim_fixpipe(HERE, ascsim_global_tensor(out, ASCSIM_FLOAT), c,
                   (ascsim_store_params){16, 32, 32, 16, ASCSIM_STORE_ND}, (ascsim_fixpipe_setup){1});
}
int main(int argc, char **argv) {
    float result[512];
    struct timespec now;
    ascsim_device *device = ascsim_device_open(NULL, NULL);
    void *out = ascsim_malloc(HERE, device, sizeof result);
    ascsim_launch(HERE, device, &(ascsim_kernel){"k", kernel, ASCSIM_KERNEL_CUBE}, 1, out);
    timespec_get(&now, TIME_UTC);
    if (argc > 1 && argv[1][0] == 'r')
        ascsim_upload(HERE, device, out, &now, sizeof now);
    ascsim_download(HERE, device, result, out, sizeof result);
    ascsim_device_close(device);
}
END
program="a <script>.c"

# Zz and Nz are only internal layouts, and an unsupported product is no difference unless it was asked for.
PAD=0 expect 0 ascsim compare "$program"
says "ascend-950          A      same"
says "atlas-train         -      unsupported"
PAD=0 expect 1 ascsim compare --products atlas-a2,atlas-train "$program"

PAD=1.5 expect 1 ascsim compare --products "atlas-a2, Ascend950PR_9599" --html page.html "$program"
says "different    load3d.pad_word is low-16"
says "first: LoadData at a <script>.c:18"
says "it pads with 1.5 on atlas-a2, but with 0 on ascend-950"
says "[pad-lossy]"
[ "$(grep -c '<script' page.html)" = 2 ] || die "the file's name became markup"
grep -qF '"1.5 (0x3FC00000)"' page.html || die "the page lacks the pad value"

NO_REPEAT=1 PAD=0 expect 1 ascsim compare --products atlas-a2,ascend-950 "$program"
says "cause: load3d.repeat_has_dst_stride is false on atlas-a2"
says "2048 bytes on atlas-a2, but 0 on ascend-950"

printf 'extends: atlas-a2\nload3d: {is_set_padding_true: register}\n' >old.yaml
PAD=2 expect 1 ascsim compare --products atlas-a2,old.yaml "$program"
says "cause: load3d.is_set_padding_true is params on atlas-a2, but register on old"

PAD=0 expect 1 ascsim compare --products atlas-a2,atlas-a3 "$program" -- random
says "not repeatable"

expect 2 ascsim compare --products atlas-a2,atlas-x "$program"
says "unknown product 'atlas-x'"
expect 2 ascsim compare --html no/such/page.html "$program"
echo 'int main(void) { return nothing; }' >broken.c
expect 2 ascsim compare --products atlas-a2,atlas-a3 --html broken.html broken.c
says "broken.c:1"
[ "$(echo broken.html*)" = 'broken.html*' ] || die "a page was left behind"
