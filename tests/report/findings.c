/* Folding and levels. */
#include "runtime/core.h"
#include "support/support.h"

#include <string.h>

/* Blocks from 5 on warn twice at one line, and block 30 has an error too. */
static void complain(void *argument) {
    (void)argument;
    for (int i = 0; i < 2 && ascsim_block_index >= 5; i++)
        report(this_core(HERE), RULE_PAD_LOSSY, ascsim_site_at("k.cpp", 7), "in block %d",
               (int)ascsim_block_index);
    if (ascsim_block_index == 30)
        report(this_core(HERE), RULE_PAD_UNSET, ascsim_site_at("k.cpp", 3), "unset");
}

static bool launch_complaints(ascsim_device *device, uint32_t blocks) {
    return ascsim_launch(HERE, device, &(ascsim_kernel){"conv", complain, ASCSIM_KERNEL_CUBE}, blocks, NULL);
}

Test(findings, repeats_fold_into_the_lowest_block) {
    ascsim_device *device = test_device("atlas-a2");
    cr_assert_not(launch_complaints(device, 40));
    cr_assert_str_eq(
        test_diagnostics(device),
        "k.cpp:7: warning: in block 5 [pad-lossy]\n"
        "  in kernel conv, block 5 of 40 (cube core), product atlas-a2; seen 70 times (blocks 5-39)\n"
        "k.cpp:3: error: unset [pad-unset]\n"
        "  in kernel conv, block 30 of 40 (cube core), product atlas-a2\n");
    ascsim_device_close(device);
}

Test(findings, options_set_the_level_of_a_rule) {
    static const struct {
        ascsim_options options;
        size_t errors, findings;
    } cases[] = {{{.rules = "pad-unset=off"}, 0, 1},
                 {{.rules = "pad-unset=warning, PAD-LOSSY=Error"}, 1, 2},
                 {{.werror = "on"}, 2, 2},
                 {{.werror = "on", .rules = "pad-lossy=warning"}, 1, 2},
                 {{.checks = "off"}, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ascsim_device *device = test_device_with(cases[i].options);
        cr_assert_eq(launch_complaints(device, 40), !cases[i].errors);
        cr_assert_eq(ascsim_diagnostic_count(device, ASCSIM_ERROR), cases[i].errors, "case %zu", i);
        cr_assert_eq(ascsim_diagnostic_count(device, ASCSIM_WARNING), cases[i].findings, "case %zu", i);
        ascsim_device_close(device);
    }
}

static void mild_then_grave(void *argument) {
    (void)argument;
    for (int i = 0; i < 2; i++) {
        report_warning(this_core(HERE), RULE_PIPE_RACE, HERE, "mild");
        report_always(this_core(HERE), RULE_MISALIGNED, HERE, "grave");
    }
}

Test(findings, a_mild_case_warns_unless_errors_are_asked_for) {
    static const struct {
        ascsim_options options;
        size_t errors, findings;
    } cases[] = {{{0}, 1, 2},
                 {{.werror = "on"}, 2, 2},
                 {{.rules = "pipe-race=error,misaligned=off"}, 2, 2},
                 {{.rules = "pipe-race=off"}, 1, 1},
                 {{.checks = "off"}, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ascsim_device *device = test_device_with(cases[i].options);
        test_run(device, mild_then_grave, NULL);
        cr_assert_eq(ascsim_diagnostic_count(device, ASCSIM_ERROR), cases[i].errors, "case %zu", i);
        cr_assert_eq(ascsim_diagnostic_count(device, ASCSIM_WARNING), cases[i].findings, "case %zu", i);
        cr_assert_eq(ascsim_diagnostic_find(device, "misaligned")->seen, 2);
        ascsim_device_close(device);
    }
}

Test(findings, a_bad_level_is_refused) {
    static const char *const cases[][2] = {{"pipe-rase=off", "did you mean 'pipe-race'?"},
                                           {"pipe-race", "write pipe-race=off"},
                                           {"deadlock=off", "always an error"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ascsim_error error;
        cr_assert_null(ascsim_device_open(&(ascsim_options){.rules = cases[i][0]}, &error));
        cr_assert(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}
