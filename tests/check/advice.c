/* Findings say where an operand came from, and give a cure that the kernel's product and style can use. */
#include "check/scene.h"

#include <ascsim/host.h>

#define VECTOR ASCSIM_KERNEL_VECTOR

static void past_the_last_tensor(const stage *s) {
    ascsim_duplicate(HERE, UB(4096), ascsim_value_of(ASCSIM_HALF, 0), ASCSIM_COUNT(s->legal ? 256 : 272));
}

static void index_past_the_end(const stage *s) {
    (void)GET(UB(512), s->legal ? 255 : 256);
}

static void off_the_boundary(const stage *s) {
    ABS(UB(0), ascsim_tensor_at(UB(512), s->legal ? 16 : 1), 64);
}

static void tensor_over_the_end(const stage *s) {
    COPY(UB(192 * 1024 - (s->legal ? 512 : 480)), GM(HALF, 0), 256);
}

static void into_the_next_array(const stage *s) {
    static const char identities[2];
    void *first = ascsim_static_array(HERE, ASCSIM_UB, &identities[0], 256);
    (void)ascsim_static_array(HERE, ASCSIM_UB, &identities[1], 256);
    COPY(ascsim_pointer_tensor(first, ASCSIM_HALF), GM(HALF, 0), s->legal ? 128 : 144);
}

Test(advice, on_operands) {
    static const scene scenes[] = {
        SCENE(past_the_last_tensor, "out-of-bounds", "256 x half at UB offset 0x1000, allocated here"),
        SCENE(index_past_the_end, "out-of-bounds", "offset 0x400, which is past the end of its tensor"),
        SCENE(off_the_boundary, "misaligned", "256 x half at UB offset 0x200, allocated here"),
        SCENE(tensor_over_the_end, "buffer-overflow", "the tensor itself does not fit"),
        SCENE(into_the_next_array, "out-of-bounds", "bytes 0..287 of a tensor that ends after 256")};
    play(scenes, COUNT_OF(scenes));
}

static void wait_for_another_id(const stage *s) {
    ascsim_set_flag(HERE, ASCSIM_PIPE_MTE2, ASCSIM_PIPE_V, 2);
    ascsim_wait_flag(HERE, ASCSIM_PIPE_MTE2, ASCSIM_PIPE_V, s->legal ? 2 : 1);
}

static void load_in_another_file(const stage *s) {
    ascsim_data_copy((ascsim_site){"common/load.h", 12}, UB(0), GM(HALF, 0), 256);
    if (s->legal)
        ORDER(MTE2, V);
    ABS(UB(512), UB(0), 256);
}

static void stores_that_overlap(const stage *s) {
    COPY(GM(HALF, (s->legal ? 32 : 20) * ((size_t)ascsim_block_index)), UB(0), 16);
}

Test(advice, on_order) {
    static const scene scenes[] = {
        SCENE(wait_for_another_id, "deadlock", "flag MTE2_V id 2 is set here"),
        SCENE(load_in_another_file, "pipe-race",
              "after load.h:12 and the matching WaitFlag before advice.c:"),
        SCENE(stores_that_overlap, "core-race", "its own 32-byte blocks", VECTOR, 2, "atlas-infer-aicore")};
    play(scenes, COUNT_OF(scenes));
}

static void forget_one_flag(void *global) {
    for (int tile = 0; tile < 2; tile++) {
        COPY(UB(0), ascsim_global_tensor(global, ASCSIM_HALF), 256);
        ABS(UB(512), UB(0), 256);
        ABS(UB(1024), UB(0), 256);
        ORDER(V, MTE2);
    }
}

Test(advice, one_missing_flag_draws_one_finding) {
    ascsim_device *device = test_device_with((ascsim_options){.product = "atlas-a2"});
    void *global = ascsim_malloc(HERE, device, 512);
    ascsim_launch(HERE, device, &(ascsim_kernel){"forget_one_flag", forget_one_flag, VECTOR}, 1, global);
    cr_expect(ascsim_diagnostic_find(device, "pipe-race") && !ascsim_diagnostic_at(device, 1), "%s",
              test_diagnostics(device));
    ascsim_device_close(device);
}
