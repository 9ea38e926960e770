/* What the pad, feature-map and repeat registers hold, and what the checker says about them. */
#include "base/base.h"
#include "support/support.h"

#include <string.h>

/* Steps for one kernel, a letter each:
 *   i InitSocState        s the typed setter with `set`    r the raw register with `set`   f SetFmatrix
 *   T a load with padValue `param`    F a load with isSetPadding false    N as T, but with no pad ring
 *   G a load with isSetFMatrix false  B the same with fMatrixCtrl         R SetFmatrix(RIGHT)
 *   1, 2 SetLoadDataRepeat with that count */
typedef struct script {
    const char *steps;
    ascsim_dtype data;
    ascsim_value set;
    uint32_t param;
    uint32_t padded; /* out: the first four bytes of the last load, which lie in its pad ring */
} script;

static void play(void *argument) {
    script *s = argument;
    uint32_t c0 = 256 / ascsim_dtype_bits(s->data);
    ascsim_tensor src = ascsim_local_tensor(HERE, ASCSIM_L1, 0, s->data, 64 * c0);
    ascsim_tensor dst = ascsim_local_tensor(HERE, ASCSIM_L0A, 0, s->data, 64 * c0);
    ascsim_fmatrix ring = {4, 4, 1, 1, 1, 1};
    for (const char *step = s->steps; *step; step++) {
        ascsim_load3d_setup setup = {!strchr("GB", *step), *step != 'F',
                                     *step == 'N' ? (ascsim_fmatrix){6, 6} : ring, s->param};
        ascsim_load3d_tile tile = {
            {3, 3, 1, 1, 1, 1}, c0, .m_extent = 16, .k_extent = c0, .second_fmatrix = *step == 'B'};
        if (*step == 'i') {
            ascsim_init_soc_state(HERE);
        } else if (*step == 's') {
            ascsim_set_load_data_padding_value(HERE, s->set);
        } else if (*step == 'r') {
            ascsim_set_pad_register(HERE, s->set.bits, false);
        } else if (*step == 'f' || *step == 'R') {
            ascsim_set_fmatrix(HERE, ring, *step == 'R');
        } else if (*step == '1' || *step == '2') {
            ascsim_set_load_data_repeat(HERE, (ascsim_load3d_repeat){0, *step - '0', 0});
        } else {
            test_poke(dst, "\xCD\xCD\xCD\xCD", 4);
            ascsim_load3d_v2(HERE, dst, src, &setup, &tile);
            test_peek(&s->padded, dst, 4);
        }
    }
}

typedef struct expectation {
    const char *product;
    script script;
    uint32_t padded;
    const char *rule, *fragment; /* NULL for a run that must be silent */
} expectation;

#define HALF_ONE                                                                                             \
    { ASCSIM_HALF, 0x3C00 }
#define FLOAT_ONE                                                                                            \
    { ASCSIM_FLOAT, 0x3F800000 }
#define INT8_LOWEST                                                                                          \
    { ASCSIM_INT8, 0x80 }

static const expectation expectations[] = {
    /* isSetPadding, and what carries over between loads */
    {"atlas-a2", {"sF", ASCSIM_HALF, HALF_ONE, 0x4000}, 0x3C003C00},
    {"atlas-a2", {"T", ASCSIM_HALF, {0}, 0x4000}, 0x40004000},
    {"atlas-a2", {"TF", ASCSIM_HALF, {0}, 0x4000}, 0x40004000},
    {"atlas-a2", {"sFTF", ASCSIM_HALF, HALF_ONE, 0x4000}, 0x40004000},
    {"atlas-a2", {"sT", ASCSIM_HALF, HALF_ONE, 0x3C00}, 0x3C003C00},
    {"atlas-a2", {"iT", ASCSIM_HALF, {0}, 0x4000}, 0x40004000},
    {"atlas-a2", {"sNsF", ASCSIM_HALF, HALF_ONE, 0}, 0x3C003C00},
    {"atlas-a2",
     {"sT", ASCSIM_HALF, HALF_ONE, 0},
     0,
     "pad-overridden",
     "not with the 1 (half 0x3C00) that was set"},
    {"atlas-a2",
     {"sNF", ASCSIM_HALF, HALF_ONE, 0},
     0,
     "pad-overridden",
     "this load writes its padValue over it"},
    {"atlas-a2", {"F", ASCSIM_HALF}, 0, "pad-unset", "never set"},
    {"atlas-a2", {"iF", ASCSIM_HALF}, 0},
    {"atlas-a2", {"siF", ASCSIM_HALF, HALF_ONE}, 0, "pad-overridden", "clears the register here"},
    {"atlas-a2", {"sFiF", ASCSIM_HALF, HALF_ONE}, 0},
    {"atlas-infer-aicore", {"iF", ASCSIM_HALF}, 0, "pad-unset", "load3d.init_resets_padding"},
    /* the setter converts nothing */
    {"atlas-a2", {"sF", ASCSIM_HALF, {ASCSIM_INT32, 1}}, 0x00010001, "pad-type-mismatch", "6e-08"},
    {"atlas-a2", {"sF", ASCSIM_HALF, FLOAT_ONE}, 0, "pad-type-mismatch", "cast the argument to half"},
    {"atlas-a2", {"sF", ASCSIM_FLOAT, {ASCSIM_INT32, 1}}, 1, "pad-type-mismatch", "1e-45"},
    {"atlas-a2", {"sF", ASCSIM_HALF, {ASCSIM_INT8, 5}}, 0x05050505, "pad-type-mismatch", "int8"},
    {"atlas-a2", {"sF", ASCSIM_INT8, {ASCSIM_INT32, 1}}, 0x00010001, "pad-type-mismatch", "1 and 0 by turns"},
    {"atlas-a2", {"sF", ASCSIM_HALF, {ASCSIM_INT32, 0}}, 0},
    {"atlas-a2", {"sF", ASCSIM_HALF, {ASCSIM_UINT16, 0xFC00}}, 0xFC00FC00},
    {"atlas-a2", {"sF", ASCSIM_FLOAT, {ASCSIM_INT32, 0x3F800000}}, 0x3F800000},
    {"atlas-a2", {"sF", ASCSIM_INT8, {ASCSIM_UINT16, 0x8080}}, 0x80808080},
    {"atlas-a2", {"sF", ASCSIM_HALF, {ASCSIM_UINT64, 0}}, 0, "unlisted-api", "uint64"},
    /* bits that a product loses */
    {"atlas-a2", {"sF", ASCSIM_FLOAT, FLOAT_ONE}, 0x3F800000},
    {"ascend-950", {"1sF", ASCSIM_FLOAT, FLOAT_ONE}, 0, "pad-lossy", "load3d.pad_word is low-16"},
    {"ascend-950", {"1T", ASCSIM_INT32, {0}, 0xFFFFFFFF}, 0xFFFF, "pad-lossy", "65535"},
    {"ascend-950", {"1T", ASCSIM_INT32, {0}, 77}, 77},
    {"ascend-950", {"1rF", ASCSIM_FLOAT, FLOAT_ONE}, 0x3F800000},
    {"atlas-200i-a2", {"sF", ASCSIM_FLOAT, FLOAT_ONE}, 0, "pad-lossy", "asc_set_l13d_padding"},
    {"atlas-a2", {"sF", ASCSIM_INT8, INT8_LOWEST}, 0x80808080},
    {"ascend-950", {"1sF", ASCSIM_INT8, INT8_LOWEST}, 0x80808080},
    {"atlas-200i-a2", {"sF", ASCSIM_INT8, INT8_LOWEST}, 0xFF80FF80, "pad-lossy", "-128 and -1 by turns"},
    {"kirin-x90", {"T", ASCSIM_INT8, {0}, 0x80}, 0xFF80FF80, "pad-lossy", "load3d.pad_byte"},
    {"atlas-infer-aicore", {"T", ASCSIM_INT8, {0}, 0xFF}, 0xFFFFFFFF},
    {"atlas-infer-aicore", {"sF", ASCSIM_INT8, {ASCSIM_UINT8, 0x80}}, 0x80808080},
    {"atlas-a2", {"T", ASCSIM_INT4, {0}, 3}, 0x03030303, "pad-lossy", "0x33"},
    {"atlas-a2", {"T", ASCSIM_INT4, {0}, 15}, 0xFFFFFFFF},
    {"atlas-a2", {"sF", ASCSIM_INT4, {ASCSIM_UINT8, 0x33}}, 0x33333333},
    {"atlas-a2", {"rF", ASCSIM_INT8, {ASCSIM_UINT16, 0x0102}}, 0x01020102, "undocumented", "lanes"},
    /* the feature-map and repeat registers */
    {"atlas-a2", {"fG", ASCSIM_HALF, {0}, 1}, 0x00010001},
    {"atlas-a2", {"TG", ASCSIM_HALF, {0}, 1}, 0x00010001},
    {"atlas-a2", {"iG", ASCSIM_HALF}, 0xCDCDCDCD, "fmatrix-unset", "SetFmatrix"},
    {"atlas-a2", {"RB", ASCSIM_HALF, {0}, 1}, 0x00010001},
    {"atlas-a2", {"fB", ASCSIM_HALF}, 0xCDCDCDCD, "fmatrix-unset", "FMATRIX_RIGHT"},
    {"atlas-infer-aicore", {"fB", ASCSIM_HALF, {0}, 1}, 0x00010001},
    {"ascend-950", {"T", ASCSIM_HALF}, 0xCDCDCDCD, "repeat-unset", "it loads nothing"},
};

Test(registers, hold_and_report_what_the_product_would) {
    for (const expectation *e = expectations; e < expectations + COUNT_OF(expectations); e++) {
        ascsim_device *device = test_device(e->product);
        script s = e->script;
        test_run(device, play, &s);
        cr_assert_eq(s.padded, e->padded, "row %td padded with 0x%X", e - expectations, s.padded);
        cr_assert_eq(ascsim_diagnostic_count(device, ASCSIM_WARNING), e->rule != NULL, "row %td: %s",
                     e - expectations, test_diagnostics(device));
        if (e->rule)
            expect_rule(device, e->rule, e->fragment);
        ascsim_device_close(device);
    }
}

Test(registers, outlive_their_kernel) {
    ascsim_device *device = test_device("atlas-a2");
    script first = {"2sF", ASCSIM_HALF, HALF_ONE}, second = {"1F", ASCSIM_HALF};
    test_run(device, play, &first);
    expect_clean(device);
    test_run(device, play, &(script){"T", ASCSIM_HALF, {0}, 0x3C00});
    expect_rule(device, "stale-state", "repeats 2 times");
    test_run(device, play, &second);
    cr_assert_eq(second.padded, 0x3C003C00);
    expect_rule(device, "pad-unset", "an earlier kernel or block set it here");
    ascsim_device_close(device);
}

Test(registers, a_profile_can_reverse_is_set_padding) {
    ascsim_device *device = test_device(TEST_SOURCE_DIR "/load3d/old-wording.yaml");
    script s = {"sT", ASCSIM_HALF, HALF_ONE, 0x4000};
    test_run(device, play, &s);
    expect_clean(device);
    cr_assert_eq(s.padded, 0x3C003C00);
    ascsim_device_close(device);
}

static void load_by_word(void *row_1) {
    uint16_t map[6 * 16] = {[16] = 1, [32] = 2, [48] = 3};
    ascsim_tensor src = ascsim_local_tensor(HERE, ASCSIM_L1, 0, ASCSIM_HALF, COUNT_OF(map));
    ascsim_tensor dst = ascsim_local_tensor(HERE, ASCSIM_L0A, 0, ASCSIM_HALF, 512);
    test_poke(src, map, sizeof map);
    ascsim_set_fmatrix_register(HERE, 2 | 3 << 16, false);
    ascsim_load3d_v2_pro(HERE, dst, src, &(ascsim_load3d_tile){{1, 2, 1, 1, 1, 1}, 16, 0, 16, 16, 16});
    test_peek(row_1, dst, 2);
}

Test(registers, a_whole_fmatrix_word_has_the_width_lowest_and_says_so) {
    ascsim_device *device = test_device("atlas-a2");
    uint16_t below_the_corner;
    test_run(device, load_by_word, &below_the_corner);
    cr_assert_eq(below_the_corner, 2);
    expect_rule(device, "undocumented", "loads see height 3 and width 2");
    ascsim_device_close(device);
}

static void set_pad(void *value) {
    ascsim_set_load_data_padding_value(HERE, *(ascsim_value *)value);
}

Test(registers, each_product_takes_exactly_its_pad_types) {
    static const ascsim_dtype types[] = {ASCSIM_INT8,   ASCSIM_UINT8,  ASCSIM_INT16,
                                         ASCSIM_UINT16, ASCSIM_HALF,   ASCSIM_BFLOAT16,
                                         ASCSIM_INT32,  ASCSIM_UINT32, ASCSIM_FLOAT};
    static const char *const table[][3] = {
        {"ascend-950", "yyyyyyyyy"},
        {"atlas-a3", "yyyyyyyyy"},
        {"atlas-a2", "yyyyyyyyy"},
        {"atlas-200i-a2", "yyyyyyyyy"},
        {"atlas-infer-vector", "---------"},
        {"atlas-infer-aicore", "yyyyynnnn", "it takes int8 uint8 int16 uint16 half"},
        {"atlas-train", "---------"},
        {"kirin-x90", "ynnnynnnn", "it takes int8 half"},
        {"kirin-9030", "nnnnynnnn", "it takes half"}};
    for (size_t p = 0; p < COUNT_OF(table); p++) {
        ascsim_device *device = test_device_with((ascsim_options){.product = table[p][0], .checks = "off"});
        for (size_t t = 0; t < COUNT_OF(types); t++) {
            ascsim_value seven = ascsim_value_of(types[t], 7);
            char cell = table[p][1][t];
            cr_assert_eq(test_run(device, set_pad, &seven), cell == 'y', "%s, %s", table[p][0],
                         ascsim_dtype_name(types[t]));
            if (cell == 'n')
                expect_rule(device, "unsupported-dtype", table[p][2]);
            if (cell == '-')
                expect_rule(device, "unsupported-api", "has no SetLoadDataPaddingValue");
        }
        ascsim_device_close(device);
    }
}
