/* The command: build, run, group. */
#include "ascsim/compare/compare.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_PRODUCTS = 26
};

static bool choose_products(comparison *c, char *list, ascsim_error *error) {
    for (size_t i = 0; list ? true : ascsim_product_id(i) != NULL; i++) {
        char *name = list ? strsep(&list, ",") : NULL;
        for (char *end = name ? strchr(name, 0) : NULL; end != name && end[-1] == ' ';)
            *--end = 0;
        contender *who = APPEND(c->contenders, c->contender_count);
        who->name = name ? name + strspn(name, " ") : ascsim_product_id(i);
        who->profile = ascsim_profile_load(who->name, error);
        if (!who->profile)
            return false;
        if (name && !list)
            break;
    }
    return (c->contender_count >= 2 && c->contender_count <= MAX_PRODUCTS) ||
           fail(error, "--products takes 2 to %d products, joined by commas", MAX_PRODUCTS);
}

static bool is_case(const char *path) {
    return text_ends_with(path, ".yaml") || text_ends_with(path, ".yml");
}

/* A case runs through `ascsim test`, whose processes write the journal. */
static void prepare(contender *who, const cli_arguments *arguments) {
    if (is_case(arguments->operands[0])) {
        WORDS_ADD(&who->command, "/proc/self/exe", "test", "--verbose", "--jobs", "1", "--",
                  arguments->operands[0]);
        return;
    }
    build_request request = {arguments->operands,
                             arguments->operand_count,
                             arguments->compiler_flags,
                             arguments->compiler_flag_count,
                             who->name,
                             true};
    ascsim_error error;
    if (!build_program(&request, &who->program, &error)) {
        who->verdict = VERDICT_NOT_BUILT;
        if (!who->program.log || !*who->program.log) {
            free(who->program.log);
            who->program.log = text_format("%s\n", error.message);
        }
        return;
    }
    words_add(&who->command, who->program.path);
    words_add_all(&who->command, (const char *const *)arguments->program_arguments);
}

/* The reference is the largest group whose program succeeded; among equals, the one named first. */
static contender *choose_reference(const comparison *c) {
    contender *best = NULL, *end = c->contenders + c->contender_count;
    size_t best_score = 0;
    for (contender *who = c->contenders; who < end; who++) {
        size_t score =
            (who->run.process.status == 0) * 2 * MAX_PRODUCTS + !who->run.diagnostics.count * MAX_PRODUCTS;
        for (const contender *other = c->contenders; who->verdict == VERDICT_SAME && other < end; other++)
            score += other->verdict == VERDICT_SAME && outcomes_agree(&who->run, &other->run);
        if (who->verdict == VERDICT_SAME && score > best_score) {
            best = who;
            best_score = score;
        }
    }
    return best;
}

static void form_groups(comparison *c) {
    contender *reference = choose_reference(c);
    if (reference)
        APPEND(c->groups, c->group_count)->first = reference;
    for (contender *who = c->contenders; who < c->contenders + c->contender_count; who++) {
        if (who->verdict != VERDICT_SAME)
            continue;
        while (who->group < c->group_count && !outcomes_agree(&who->run, &c->groups[who->group].first->run))
            who->group++;
        if (who->group == c->group_count)
            APPEND(c->groups, c->group_count)->first = who;
        who->verdict = who->group ? VERDICT_DIFFERENT : VERDICT_SAME;
    }
}

/* Whether there is anything to compare. If not, shows why as the program or the compiler put it. */
static int check_usable(const comparison *c) {
    for (const contender *who = c->contenders; who < c->contenders + c->contender_count; who++)
        if (who->run.step_count || who->run.result_count || who->run.diagnostics.count)
            return EXIT_CLEAN;
    const contender *first = c->contenders;
    fputs(first->verdict == VERDICT_NOT_BUILT ? first->program.log : first->run.process.output, stderr);
    return cli_error("%s %s on any product", c->subject,
                     first->verdict == VERDICT_NOT_BUILT ? "did not build" : "ran no kernel");
}

/* Products that cannot run the work count against it only if they were asked for by name. */
static int exit_status(const comparison *c, bool named) {
    bool found = c->group_count != 1;
    for (const contender *who = c->contenders; who < c->contenders + c->contender_count; who++)
        found |= who->verdict == VERDICT_SAME ? who->run.process.status != 0 : named;
    return found ? EXIT_FOUND : EXIT_CLEAN;
}

static int run_comparison(comparison *c, const cli_arguments *arguments, output_file *page, bool named) {
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < c->contender_count; i++)
        prepare(&c->contenders[i], arguments);
    /* One at a time, since programs write their own files. */
    for (contender *who = c->contenders; who < c->contenders + c->contender_count; who++)
        if (who->verdict != VERDICT_NOT_BUILT) {
            outcome_run(c, who, NULL, NULL, &who->run);
            who->verdict = who->run.unsupported ? VERDICT_UNSUPPORTED : VERDICT_SAME;
        }
    if (check_usable(c) != EXIT_CLEAN)
        return EXIT_USAGE;
    form_groups(c);
    for (size_t i = 1; i < c->group_count; i++)
        if (!c->groups[i].first->run.process.timed_out)
            group_explain(c, &c->groups[i]);
    comparison_print(c);
    ascsim_error error;
    if (page->stream && !comparison_write_page(c, page, &error))
        return cli_error("%s", error.message);
    return exit_status(c, named);
}

static void comparison_free(comparison *c) {
    for (group *g = c->groups; g && g < c->groups + c->group_count; g++) {
        words_free(&g->fields);
        words_free(&g->explanation);
        outcome_free(&g->focused[0]);
        outcome_free(&g->focused[1]);
    }
    for (contender *who = c->contenders; who < c->contenders + c->contender_count; who++) {
        ascsim_profile_free(who->profile);
        words_free(&who->command);
        build_release(&who->program);
        outcome_free(&who->run);
    }
    rmdir(c->folder);
    free(c->folder);
    free(c->groups);
    free(c->contenders);
}

static int compare(const cli_command *self, int argc, char **argv) {
    const char *products = NULL, *html = NULL, *timeout = "600";
    const cli_option options[] = {
        {"products", "A,B,...", "the products to compare (default: all nine)", &products},
        {"html", "FILE", "also write a self-contained page, with pictures of the padding", &html},
        {"timeout", "SECONDS", "the limit for each run (default 600)", &timeout},
        {0}};
    const cli_arguments *arguments =
        cli_parse(self, argc, argv, options, CLI_RUN_OPTIONS | CLI_COMPILER_FLAGS);
    if (!arguments->operand_count || (is_case(arguments->operands[0]) && arguments->operand_count > 1))
        return cli_error("compare needs the source files of one program, or one case file");
    char *end;
    comparison c = {.subject = arguments->operands[0], .seconds = strtod(timeout, &end)};
    if (*end || !(c.seconds > 0))
        return cli_error("--timeout is '%s', but must be a number of seconds", timeout);
    c.folder = text_format("%s/ascsim-compare-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    char *list = text_copy(products);
    ascsim_error error;
    output_file page = {0};
    bool ready = choose_products(&c, list, &error) && (!html || output_open(&page, html, &error)) &&
                 (mkdtemp(c.folder) || fail(&error, "%s: %s", c.folder, strerror(errno)));
    int status = ready ? run_comparison(&c, arguments, &page, products) : cli_error("%s", error.message);
    output_discard(&page);
    comparison_free(&c);
    free(list);
    return status;
}

const cli_command compare_command = {"compare", "[OPTIONS] SOURCE... [-DX -Idir] [-- ARGS], or CASE.yaml",
                                     "run the same work on several products, and say what differs", compare};
