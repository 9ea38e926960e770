/* `ascsim products`: the profiles, one profile, or how two differ. */
#include "ascsim/cli.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Every key, nested by its section as in the YAML. */
static json_t *profile_json(const ascsim_profile *profile) {
    json_t *root = json_object();
    for (size_t i = 0; ascsim_profile_key(i); i++) {
        const char *key = ascsim_profile_key(i), *text = ascsim_profile_text(profile, key),
                   *dot = strchr(key, '.');
        int64_t number = ascsim_profile_number(profile, key);
        json_t *value = number < 0                         ? json_string(text)
                        : text[0] == 't' || text[0] == 'f' ? json_boolean(number)
                                                           : json_integer(number);
        json_t *section = dot ? json_object_getn(root, key, dot - key) : root;
        if (!section)
            json_object_setn_new(root, key, dot - key, section = json_object());
        json_object_set_new(section, dot ? dot + 1 : key, value);
    }
    return root;
}

static bool differs(ascsim_profile *const *pair, const char *key) {
    return strcmp(ascsim_profile_text(pair[0], key), ascsim_profile_text(pair[1], key)) != 0;
}

static json_t *difference_json(ascsim_profile *const *pair) {
    json_t *root = json_object();
    for (size_t i = 0; ascsim_profile_key(i); i++) {
        const char *key = ascsim_profile_key(i);
        if (differs(pair, key))
            json_object_set_new(
                root, key,
                json_pack("[ss]", ascsim_profile_text(pair[0], key), ascsim_profile_text(pair[1], key)));
    }
    return root;
}

static void print_json(ascsim_profile *const *profiles, size_t count, size_t named) {
    json_t *root = named == 2   ? difference_json(profiles)
                   : named == 1 ? profile_json(profiles[0])
                                : json_array();
    for (size_t i = 0; !named && i < count; i++)
        json_array_append_new(root, profile_json(profiles[i]));
    json_dumpf(root, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(root);
}

static void print_overview(ascsim_profile *const *profiles, size_t count) {
    const char *format = "%-19s %-5s %-7s %-8s %-8s %-4s %-7s %s\n";
    printf(format, "product", "arch", "cores", "UB", "L1", "L0A", "Load3D", "SetLoadDataPaddingValue takes");
    for (size_t i = 0; i < count; i++) {
        const ascsim_profile *p = profiles[i];
        bool cube = ascsim_profile_buffer_bytes(p, ASCSIM_L1);
        bool v1 = ascsim_profile_supports(p, "LoadData.3d-v1", NULL, 0),
             v2 = ascsim_profile_supports(p, "LoadData.3d-v2.l0a", NULL, 0);
        char cores[32];
        snprintf(cores, sizeof cores, ascsim_profile_number(p, "cores.vectors_per_cube") ? "%u+%u" : "%u",
                 ascsim_core_count(p, ASCSIM_KERNEL_CUBE), ascsim_core_count(p, ASCSIM_KERNEL_VECTOR));
        printf(format, ascsim_profile_id(p), ascsim_profile_text(p, "compile.arch"), cores,
               ascsim_profile_text(p, "buffers.ub"), cube ? ascsim_profile_text(p, "buffers.l1") : "-",
               cube ? ascsim_profile_text(p, "cube.l0a_layout") : "-",
               v1 && v2 ? "v1 v2"
               : v1     ? "v1"
               : v2     ? "v2"
                        : "-",
               ascsim_profile_supports(p, "SetLoadDataPaddingValue", NULL, 0)
                   ? ascsim_profile_text(p, "apis.SetLoadDataPaddingValue")
                   : "-");
    }
}

static void print_profile(const ascsim_profile *profile) {
    for (size_t i = 0; ascsim_profile_key(i); i++)
        printf("%-36s %s\n", ascsim_profile_key(i), ascsim_profile_text(profile, ascsim_profile_key(i)));
}

static void print_keys(void) {
    for (size_t i = 0; ascsim_profile_key_help(ascsim_profile_key(i)); i++)
        printf("%-36s %s\n", ascsim_profile_key(i), ascsim_profile_key_help(ascsim_profile_key(i)));
}

static bool is_implemented(const char *api) {
    static const char *const pending[] = {
#include "not_implemented.inc"
    };
    size_t length = strcspn(api, ".");
    for (size_t i = 0; i < COUNT_OF(pending); i++)
        if (strncmp(pending[i], api, length) == 0 && !pending[i][length])
            return false;
    return true;
}

static void print_support(ascsim_profile *const *profiles, size_t count) {
    fputs("| API |", stdout);
    for (size_t p = 0; p < count; p++)
        printf(" %s |", ascsim_profile_id(profiles[p]));
    fputs("\n|---|", stdout);
    for (size_t p = 0; p < count; p++)
        fputs("---|", stdout);
    for (size_t i = 0; ascsim_profile_key(i); i++) {
        const char *key = ascsim_profile_key(i), *api = key + strlen("apis.");
        if (ascsim_profile_key_help(key))
            continue;
        printf("\n| %s |", api);
        for (size_t p = 0; p < count; p++) {
            const char *status = ascsim_profile_supports(profiles[p], api, NULL, 0)
                                     ? "yes"
                                     : ascsim_profile_text(profiles[p], key);
            printf(" %s |", strcmp(status, "no") == 0 ? "-" : is_implemented(api) ? status : "not yet");
        }
    }
    putchar('\n');
}

static bool has_word(const char *list, const char *word, size_t length) {
    for (size_t n; *list; list += n + (list[n] != 0)) {
        n = strcspn(list, " ;");
        if (n == length && strncmp(list, word, length) == 0)
            return true;
    }
    return false;
}

/* Prints the types of `list` that `other` lacks. The groups after a `;` only qualify them. */
static bool print_extra_types(const char *key, const char *id, const char *list, const char *other) {
    bool any = false;
    for (size_t n; *list && *list != ';'; list += n + (list[n] == ' ')) {
        n = strcspn(list, " ;");
        if (has_word(other, list, n))
            continue;
        if (!any)
            printf("%-36s only on %s:", key, id);
        printf(" %.*s", (int)n, list);
        any = true;
    }
    if (any)
        putchar('\n');
    return any;
}

static void print_api_difference(ascsim_profile *const *pair, const char *key) {
    const char *ids[] = {ascsim_profile_id(pair[0]), ascsim_profile_id(pair[1])};
    const char *texts[] = {ascsim_profile_text(pair[0], key), ascsim_profile_text(pair[1], key)};
    bool listed[2];
    for (int side = 0; side < 2; side++)
        listed[side] = ascsim_profile_supports(pair[side], key + strlen("apis."), NULL, 0);
    if (!listed[0] || !listed[1]) {
        printf("%-36s %s: %s; %s: %s\n", key, ids[0], listed[0] ? "yes" : texts[0], ids[1],
               listed[1] ? "yes" : texts[1]);
        return;
    }
    bool first = print_extra_types(key, ids[0], texts[0], texts[1]);
    bool second = print_extra_types(first ? "" : key, ids[1], texts[1], texts[0]);
    const char *limits[] = {strchr(texts[0], ';'), strchr(texts[1], ';')};
    if (!first && !second && (limits[0] || limits[1]))
        printf("%-36s %s: %s\n%-36s %s: %s\n", key, ids[0], texts[0], "", ids[1], texts[1]);
}

static void print_difference(ascsim_profile *const *pair) {
    size_t count = 0;
    for (size_t i = 0; ascsim_profile_key(i); i++) {
        const char *key = ascsim_profile_key(i), *help = ascsim_profile_key_help(key);
        if (!differs(pair, key))
            continue;
        count++;
        if (!help) {
            print_api_difference(pair, key);
            continue;
        }
        printf("%s  (%s)\n", key, help);
        for (int side = 0; side < 2; side++)
            printf("  %-20s %s\n", ascsim_profile_id(pair[side]), ascsim_profile_text(pair[side], key));
    }
    printf("%zu setting%s\n", count, count == 1 ? " differs" : "s differ");
}

static int products(const cli_command *self, int argc, char **argv) {
    const char *json = NULL, *keys = NULL, *support = NULL;
    const cli_option options[] = {
        {"json", NULL, "print JSON", &json},
        {"keys", NULL, "explain each key of a profile", &keys},
        {"support", NULL, "print the table of APIs by product, as Markdown", &support},
        {0}};
    const cli_arguments *arguments = cli_parse(self, argc, argv, options, 0);
    size_t named = arguments->operand_count, count = 0;
    if (named > 2)
        return cli_error("products takes at most two products");
    ascsim_profile **profiles = NULL;
    ascsim_error error;
    bool ok = true;
    while (ok && (named ? count < named : ascsim_product_id(count) != NULL)) {
        ascsim_profile *profile =
            ascsim_profile_load(named ? arguments->operands[count] : ascsim_product_id(count), &error);
        *APPEND(profiles, count) = profile;
        ok = profile;
    }
    if (!ok)
        cli_error("%s", error.message);
    else if (keys)
        print_keys();
    else if (support)
        print_support(profiles, count);
    else if (json)
        print_json(profiles, count, named);
    else if (named == 2)
        print_difference(profiles);
    else if (named == 1)
        print_profile(profiles[0]);
    else
        print_overview(profiles, count);
    for (size_t i = 0; i < count; i++)
        ascsim_profile_free(profiles[i]);
    free(profiles);
    return ok ? EXIT_CLEAN : EXIT_USAGE;
}

const cli_command products_command = {"products", "[--json] [PRODUCT [OTHER]]",
                                      "list the products, show one, or show how two differ", products};
