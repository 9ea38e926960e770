/* A diagnostic as text. */
#include "report/report.h"

#include <inttypes.h>

char *ascsim_diagnostic_text(const ascsim_diagnostic *d) {
    static const char *const cores[] = {"", " (cube core)", " (vector core)", ""};
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));
    fprintf(out, "%s:%d: %s: %s [%s]\n", d->site.file, d->site.line, severity_word(d->severity), d->message,
            d->rule);
    if (d->kernel) {
        fprintf(out, "  in kernel %s, block %u of %u%s, product %s", d->kernel, d->block, d->blocks,
                cores[d->core], d->product);
        if (d->seen > 1)
            fprintf(out, "; seen %" PRIu64 " times", d->seen);
        if (d->last_block > d->block)
            fprintf(out, " (blocks %u-%u)", d->block, d->last_block);
        fputc('\n', out);
    }
    for (size_t i = 0; i < d->note_count; i++) {
        if (d->notes[i].site.file)
            fprintf(out, "  %s:%d: %s\n", d->notes[i].site.file, d->notes[i].site.line, d->notes[i].text);
        else
            fprintf(out, "  note: %s\n", d->notes[i].text);
    }
    if (d->help)
        fprintf(out, "  help: %s\n", d->help);
    fclose(out);
    return text;
}
