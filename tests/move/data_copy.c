#include "support/support.h"

#include <string.h>

enum {
    BYTES = 8192
};

typedef struct copy_case {
    void *global;
    ascsim_bursts bursts;
    uint8_t local[BYTES];
} copy_case;

static void copy_in(void *argument) {
    copy_case *t = argument;
    ascsim_tensor ub = ascsim_local_tensor(HERE, ASCSIM_UB, 64, ASCSIM_UINT8, BYTES);
    test_poke(ub, t->local, BYTES);
    ascsim_data_copy_bursts(HERE, ub, ascsim_global_tensor(t->global, ASCSIM_UINT8), t->bursts);
    test_peek(t->local, ub, BYTES);
}

Test(data_copy, bursts_match_a_plain_reference) {
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(1);
        uint8_t source[BYTES], expected[BYTES];
        test_random_bytes(&rng, source, BYTES);
        copy_case t = {.global = test_upload(device, source, BYTES)};
        for (int round = 0; round < 40; round++) {
            ascsim_bursts b = t.bursts = (ascsim_bursts){test_between(&rng, 0, 9), test_between(&rng, 0, 12),
                                                         test_between(&rng, 0, 5), test_between(&rng, 0, 5)};
            test_random_bytes(&rng, t.local, BYTES);
            memcpy(expected, t.local, BYTES);
            for (size_t i = 0; i < b.count; i++)
                memcpy(expected + i * (b.length + b.dst_gap) * 32, source + i * (b.length + b.src_gap) * 32,
                       b.length * 32);
            test_run(device, copy_in, &t);
            expect_clean(device);
            cr_assert_arr_eq(t.local, expected, BYTES, "round %d on %s", round,
                             ascsim_device_backend(device));
        }
    }
}

Test(data_copy, leaving_an_allocation_is_an_error_with_checks_off) {
    FOR_EACH_TARGET (device, "atlas-a2", "off") {
        copy_case t = {.global = ascsim_malloc(HERE, device, 64), .bursts = {1, 3, 0, 0}};
        cr_assert_not(test_run(device, copy_in, &t));
        expect_rule(device, "out-of-bounds", "reads bytes 0..95 of a GM allocation of 64 bytes");
    }
}
