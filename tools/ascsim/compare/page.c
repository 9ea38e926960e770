/* A comparison as one HTML page: page.html with the facts as JSON. Its script only ever shows them as text.
 */
#include "ascsim/compare/compare.h"

#include "base/json.h"

#include <stdlib.h>
#include <string.h>

static const char page_template[] =
#include "compare_page.inc"
    ;

static const char placeholder[] = "{/*facts*/}";

/* Cells as indexes into a list of distinct texts, and a digit each for their kinds. */
static json_t *grid_json(const journal_cell *cells, uint32_t rows, uint32_t columns, ascsim_dtype dtype) {
    json_t *texts = json_array(), *seen = json_object(), *values = json_array();
    size_t count = (size_t)rows * columns;
    char *kinds = NEW(char, count + 1);
    for (size_t i = 0; i < count; i++) {
        char key[16];
        snprintf(key, sizeof key, "%X", cells[i].bits);
        if (!json_object_get(seen, key)) {
            json_object_set_new(seen, key, json_integer((json_int_t)json_array_size(texts)));
            json_array_append_new(
                texts,
                json_sprintf("%s (0x%s)", ascsim_value_text((ascsim_value){dtype, cells[i].bits}).text, key));
        }
        json_array_append(values, json_object_get(seen, key));
        kinds[i] = (char)('0' + cells[i].kind);
    }
    json_t *grid = json_pack("{sisisososs}", "rows", rows, "columns", columns, "texts", texts, "values",
                             values, "kinds", kinds);
    json_decref(seen);
    free(kinds);
    return grid;
}

static json_t *picture_json(const journal_picture *p) {
    const journal_cell *map = (const journal_cell *)(p + 1),
                       *tile = map + (size_t)p->map_rows * p->map_columns;
    return json_pack("{so si ss si si s[ii] s[ii] s[ii] s[ii] so so}", "file", json_text(p->site.file),
                     "line", p->site.line, "dtype", ascsim_dtype_name(p->dtype), "block", p->block, "channel",
                     p->channel, "size", p->height, p->width, "filter", p->filter_h, p->filter_w, "mapOrigin",
                     p->map_top, p->map_left, "tileOrigin", p->m_start, p->k_start, "map",
                     grid_json(map, p->map_rows, p->map_columns, p->dtype), "tile",
                     grid_json(tile, p->rows, p->columns, p->dtype));
}

static json_t *pictures_json(const outcome *o) {
    json_t *pictures = json_array();
    for (size_t i = 0; i < o->picture_count; i++)
        json_array_append_new(pictures, picture_json(o->pictures[i]));
    return pictures;
}

static json_t *lines_json(const words *lines) {
    json_t *array = json_array();
    for (size_t i = 0; i < lines->count; i++)
        json_array_append_new(array, json_text(lines->items[i]));
    return array;
}

static json_t *comparison_json(const comparison *c) {
    json_t *products = json_array(), *groups = json_array();
    for (const contender *who = c->contenders; who < c->contenders + c->contender_count; who++) {
        char *reason = contender_reason(c, who);
        json_array_append_new(products,
                              json_pack("{so ss si so so}", "name", json_text(who->name), "verdict",
                                        contender_verdict(who), "group",
                                        who->verdict <= VERDICT_DIFFERENT ? (int)who->group : -1, "why",
                                        json_text(reason), "diagnostics", lines_json(&who->run.diagnostics)));
        free(reason);
    }
    for (size_t i = 0; i < c->group_count; i++) {
        const group *g = &c->groups[i];
        bool focused = g->focused[0].picture_count && g->focused[1].picture_count;
        json_array_append_new(groups,
                              json_pack("{so so so so}", "name", json_text(g->first->name), "explanation",
                                        lines_json(&g->explanation), "pictures",
                                        pictures_json(focused ? &g->focused[1] : &g->first->run), "reference",
                                        focused ? pictures_json(&g->focused[0]) : json_null()));
    }
    return json_pack("{so ss so so}", "subject", json_text(c->subject), "version", ascsim_version(),
                     "products", products, "groups", groups);
}

bool comparison_write_page(const comparison *c, output_file *file, ascsim_error *error) {
    json_t *root = comparison_json(c);
    char *facts = must(json_dumps(root, JSON_COMPACT));
    const char *place = strstr(page_template, placeholder);
    fwrite(page_template, 1, place - page_template, file->stream);
    for (const char *byte = facts; *byte; byte++) /* so that no text can end the script element */
        *byte == '<' ? fputs("\\u003c", file->stream) : fputc(*byte, file->stream);
    fputs(place + strlen(placeholder), file->stream);
    free(facts);
    json_decref(root);
    return output_commit(file, error);
}
