#include "profile/profile.h"
#include "support/support.h"

#include <string.h>

static ascsim_profile *parse(const char *text, ascsim_error *error) {
    return profile_parse("mine.yaml", text, strlen(text), error);
}

Test(profile, every_name_of_a_product_selects_it) {
    static const char *const names[][3] = {{"ATLAS-A2", "atlas-a2", "24"},
                                           {"ascend910b3", "atlas-a2", "20"},
                                           {"dav-2201", "atlas-a2", "24"},
                                           {"Ascend910B", "atlas-train", "30"},
                                           {"Ascend910_9372", "atlas-a3", "20"},
                                           {"Ascend950DT_9582", "ascend-950", "32"},
                                           {"dav-3510", "ascend-950", "36"},
                                           {"Ascend310P1", "atlas-infer-aicore", "10"},
                                           {"dav-m200-vec", "atlas-infer-vector", "7"},
                                           {"Ascend310B4", "atlas-200i-a2", "1"},
                                           {"KirinX90", "kirin-x90", "1"},
                                           {"dav-3113", "kirin-9030", "1"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ascsim_error error;
        ascsim_profile *profile = ascsim_profile_load(names[i][0], &error);
        cr_assert(profile, "%s", error.message);
        cr_assert_str_eq(ascsim_profile_id(profile), names[i][1]);
        cr_assert_str_eq(ascsim_profile_text(profile, "cores.count"), names[i][2]);
        ascsim_profile_free(profile);
    }
}

Test(profile, an_unknown_product_suggests_the_nearest) {
    ascsim_error error;
    cr_assert_null(ascsim_profile_load("atlas_a2", &error));
    cr_assert(strstr(error.message, "did you mean 'atlas-a2'"), "%s", error.message);
}

Test(profile, a_file_changes_only_what_it_names) {
    ascsim_error error;
    ascsim_profile *p =
        parse("\xEF\xBB\xBF# \xE5\xA1\xAB\xE5\x85\x85\r\nextends: Atlas-A3\r\nbuffers: {ub: 1mib}\r\n"
              "apis:\r\n  SetLoadDataPaddingValue: [FP16, int8_t]\r\n  Mmad: No\r\n",
              &error);
    cr_assert(p, "%s", error.message);
    cr_assert_str_eq(ascsim_profile_id(p), "mine");
    cr_assert_eq(ascsim_profile_buffer_bytes(p, ASCSIM_UB), 1 << 20);
    cr_assert_eq(ascsim_profile_buffer_bytes(p, ASCSIM_L1), 512 << 10);
    cr_assert(ascsim_profile_supports(p, "SetLoadDataPaddingValue", (ascsim_dtype[]){ASCSIM_HALF}, 1));
    cr_assert_not(ascsim_profile_supports(p, "SetLoadDataPaddingValue", (ascsim_dtype[]){ASCSIM_FLOAT}, 1));
    cr_assert_not(ascsim_profile_supports(p, "Mmad", NULL, 0));
    ascsim_profile_free(p);
}

Test(profile, a_bad_file_gets_its_line_and_cause) {
    static const char *const bad[][2] = {
        {"", "mine.yaml: the file is empty"},
        {"- a\n", "mine.yaml:1: a profile is a mapping"},
        {"id: x\n", "mine.yaml:1: compile.arch is missing"},
        {"extends: atlas-a9\n", "mine.yaml:1: extends: unknown product 'atlas-a9'; did you mean"},
        {"extends: atlas-a2\nbufers:\n  ub: 1 KiB\n",
         "mine.yaml:3: unknown key 'bufers.ub'; did you mean 'buffers.ub'"},
        {"extends: atlas-a2\nbuffers:\n  ub: 192KB\n",
         "mine.yaml:3: buffers.ub is '192KB', but must be a size"},
        {"extends: atlas-a2\nbuffers:\n  ub: 1024 MiB\n",
         "mine.yaml:3: buffers.ub is 1024 MiB, above the limit"},
        {"extends: atlas-a2\ncores: {count: 0}\n", "mine.yaml:2: cores.count must be at least 1"},
        {"extends: atlas-a2\nsync:\n  fix_pipe: flase\n",
         "mine.yaml:3: sync.fix_pipe is 'flase', but must be true or false"},
        {"extends: atlas-a2\nload3d: {pad_word: low}\n", "must be one of: all-32 low-16 zero"},
        {"extends: atlas-a2\napis:\n  Mmda: yes\n", "mine.yaml:3: unknown API 'Mmda'; did you mean 'Mmad'"},
        {"extends: atlas-a2\napis:\n  Add: hlaf\n",
         "mine.yaml:3: apis.Add: unknown type 'hlaf'; did you mean 'half'"},
        {"extends: atlas-a2\nid: a\nid: b\n", "mine.yaml:3: 'id' is given twice; the first is on line 2"},
        {"extends: atlas-a2\nformat: 2\n", "mine.yaml:2: this ascsim reads profile format 1"},
        {"buffers:\n\tub: 1\n", "indent with spaces"},
        {"id: a\n---\nid: b\n", "mine.yaml:3: a second YAML document"},
        {"id: a\n# \xCC\xEE\xB3\xE4\n", "mine.yaml:2: "},
        {"a: &a [*a]\n", "with aliases expanded"},
        {"a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested deeper than 32 levels"},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ascsim_error error;
        cr_assert_null(parse(bad[i][0], &error), "%s", bad[i][0]);
        cr_assert(strstr(error.message, bad[i][1]), "expected '%s' in '%s'", bad[i][1], error.message);
    }
}
