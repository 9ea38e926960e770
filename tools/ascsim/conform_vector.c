/* Reading a conformance vector. */
#include "ascsim/conform.h"

#include <jansson.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_BYTES = 16 << 20
};

/* An object being read. Each key is removed as it is taken, so what is left at the end is unknown. After the
 * first error the readers return zeros. */
typedef struct reader {
    json_t *object;
    const char *prefix;
    bool *ok;
    ascsim_error *error;
} reader;

static void refuse(const reader *r, const char *key, const char *problem) {
    if (*r->ok)
        *r->ok = fail(r->error, "%s%s %s", r->prefix, key, problem);
}

/* The caller releases the value. */
static json_t *take(const reader *r, const char *key) {
    json_t *value = json_incref(json_object_get(r->object, key));
    if (!value && *r->ok) {
        suggestion nearest = {.wanted = key};
        for (void *i = json_object_iter(r->object); i; i = json_object_iter_next(r->object, i))
            suggestion_offer(&nearest, json_object_iter_key(i));
        bool typo = nearest.best && nearest.distance <= 1;
        *r->ok = fail(r->error, "%s%s is missing%s%s", r->prefix, key, typo ? "; is it the key spelt " : "",
                      typo ? nearest.best : "");
    }
    json_object_del(r->object, key);
    return value;
}

static int64_t whole(const reader *r, const char *key, const json_t *value, int64_t low, int64_t high) {
    double number = json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
    if ((json_is_number(value) || (json_is_boolean(value) && high == 1)) && number >= (double)low &&
        number <= (double)high && number == (double)(int64_t)number)
        return (int64_t)number;
    char problem[96];
    snprintf(problem, sizeof problem,
             high == 1 ? "must be true or false" : "must be a whole number from %lld to %lld", (long long)low,
             (long long)high);
    refuse(r, key, problem);
    return 0;
}

static int64_t take_between(const reader *r, const char *key, int64_t low, int64_t high) {
    json_t *value = take(r, key);
    int64_t number = whole(r, key, value, low, high);
    json_decref(value);
    return number;
}

static uint32_t take_number(const reader *r, const char *key, uint32_t high) {
    return (uint32_t)take_between(r, key, 0, high);
}

static char *take_text(const reader *r, const char *key) {
    json_t *value = take(r, key);
    if (!json_is_string(value))
        refuse(r, key, "must be text");
    char *text = text_copy(json_is_string(value) ? json_string_value(value) : "");
    json_decref(value);
    return text;
}

/* Whether the text is `second` rather than `first`. */
static bool take_choice(const reader *r, const char *key, const char *first, const char *second) {
    char *text = take_text(r, key), *problem = text_format("must be %s or %s", first, second);
    bool chosen = strcasecmp(text, second) == 0;
    if (!chosen && strcasecmp(text, first) != 0)
        refuse(r, key, problem);
    free(problem);
    free(text);
    return chosen;
}

static ascsim_dtype take_dtype(const reader *r) {
    char *text = take_text(r, "dtype");
    ascsim_dtype dtype = ascsim_dtype_from_name(text);
    if (!dtype)
        refuse(r, "dtype", "must be a type such as half, int8 or float");
    free(text);
    return dtype ? dtype : ASCSIM_UINT8;
}

static uint32_t take_bits(const reader *r, const char *key, ascsim_dtype dtype) {
    return take_number(r, key, UINT32_MAX >> (32 - MIN(32, ascsim_dtype_bits(dtype))));
}

static reader enter(const reader *r, const char *key, const char *prefix) {
    reader inner = {take(r, key), prefix, r->ok, r->error};
    if (!json_is_object(inner.object))
        refuse(r, key, "must be an object");
    return inner;
}

static void leave(const reader *r) {
    void *unknown = json_object_iter(r->object);
    if (unknown)
        refuse(r, json_object_iter_key(unknown), "is not a key of this format");
    json_decref(r->object);
}

static bool has(const reader *r, const char *key) {
    if (json_is_null(json_object_get(r->object, key)))
        json_object_del(r->object, key);
    return json_object_get(r->object, key);
}

static ascsim_fmatrix take_fmatrix(const reader *r) {
    ascsim_fmatrix f = {0};
    f.height = take_number(r, "l1H", UINT16_MAX);
    f.width = take_number(r, "l1W", UINT16_MAX);
    json_t *pads = take(r, "padList");
    if (json_array_size(pads) != 4)
        refuse(r, "padList", "must be [left, right, top, bottom]");
    uint32_t *const sides[] = {&f.left, &f.right, &f.top, &f.bottom};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        *sides[i] = (uint32_t)whole(r, "padList", json_array_get(pads, i), 0, UINT8_MAX);
    json_decref(pads);
    return f;
}

static ascsim_window take_window(const reader *r) {
    static const char *const keys[] = {"filterW", "filterH",         "strideW",
                                       "strideH", "dilationFilterW", "dilationFilterH"};
    uint32_t n[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        n[i] = take_number(r, keys[i], UINT8_MAX);
    return (ascsim_window){n[0], n[1], n[2], n[3], n[4], n[5]};
}

static void take_walk(const reader *r, ascsim_load3d_walk *walk) {
    walk->window = take_window(r);
    walk->c1_index = take_number(r, "c1Index", UINT16_MAX);
    walk->fetch_filter_w = take_number(r, "fetchFilterW", UINT8_MAX);
    walk->fetch_filter_h = take_number(r, "fetchFilterH", UINT8_MAX);
    walk->left_top_w = (int32_t)take_between(r, "leftTopW", INT16_MIN, INT16_MAX);
    walk->left_top_h = (int32_t)take_between(r, "leftTopH", INT16_MIN, INT16_MAX);
    walk->jump_stride = take_number(r, "jumpStride", UINT8_MAX);
    walk->repeat_mode = take_number(r, "repeatMode", UINT8_MAX);
    walk->repeats = take_number(r, "repeatTime", UINT8_MAX);
    walk->c_size = take_number(r, "cSize", UINT8_MAX);
}

static void take_tile(const reader *r, ascsim_load3d_tile *tile) {
    tile->window = take_window(r);
    tile->window.width += 256 * take_number(r, "filterSizeW", 1);
    tile->window.height += 256 * take_number(r, "filterSizeH", 1);
    tile->channels = take_number(r, "channelSize", UINT16_MAX);
    tile->k_extent = take_number(r, "kExtension", UINT16_MAX);
    tile->m_extent = take_number(r, "mExtension", UINT16_MAX);
    tile->k_start = take_number(r, "kStartPt", UINT16_MAX);
    tile->m_start = take_number(r, "mStartPt", UINT16_MAX);
    tile->transpose = take_number(r, "enTranspose", 1);
    tile->second_fmatrix = take_number(r, "fMatrixCtrl", 1);
    take_number(r, "enSmallK", 1);
}

static void take_setters(const reader *top, conform_vector *v) {
    v->has_padding = has(top, "set_padding");
    if (v->has_padding) {
        reader r = enter(top, "set_padding", "set_padding.");
        v->padding.dtype = take_dtype(&r);
        v->padding.bits = take_bits(&r, "bits", v->padding.dtype);
        leave(&r);
    }
    v->has_fmatrix = has(top, "set_fmatrix");
    if (v->has_fmatrix) {
        reader r = enter(top, "set_fmatrix", "set_fmatrix.");
        v->fmatrix = take_fmatrix(&r);
        v->second_fmatrix = take_choice(&r, "mode", "FMATRIX_LEFT", "FMATRIX_RIGHT");
        leave(&r);
    }
    v->has_repeat = has(top, "set_repeat");
    if (v->has_repeat) {
        reader r = enter(top, "set_repeat", "set_repeat.");
        v->repeat.stride = take_number(&r, "repeatStride", UINT16_MAX);
        v->repeat.times = take_number(&r, "repeatTime", UINT8_MAX);
        v->repeat.mode = take_number(&r, "repeatMode", UINT8_MAX);
        v->with_stride = has(&r, "dstStride");
        v->dst_stride = v->with_stride ? take_number(&r, "dstStride", UINT16_MAX) : 0;
        leave(&r);
    }
}

bool conform_vector_parse(const char *text, size_t size, conform_vector *v, ascsim_error *error) {
    json_error_t syntax;
    bool ok = true;
    reader top = {json_loadb(text, size, JSON_REJECT_DUPLICATES, &syntax), "", &ok, error};
    if (!json_is_object(top.object)) {
        json_decref(top.object);
        return fail(error, "not one JSON object on one line%s%s", top.object ? "" : ": ",
                    top.object ? "" : syntax.text);
    }
    v->v1 = take_choice(&top, "api", "load3d_v2", "load3d_v1");
    v->name = take_text(&top, "name");
    v->product = take_text(&top, "product");
    v->dtype = take_dtype(&top);
    v->dst = take_choice(&top, "dst", "L0A", "L0B") ? ASCSIM_L0B : ASCSIM_L0A;
    v->setup.set_fmatrix = take_number(&top, "is_set_fmatrix", 1);
    v->setup.set_padding = take_number(&top, "is_set_padding", 1);
    take_setters(&top, v);
    reader params = enter(&top, "params", "params.");
    v->setup.fmatrix = take_fmatrix(&params);
    v->setup.pad_bits = take_bits(&params, "padValue", v->dtype);
    if (v->v1)
        take_walk(&params, &v->walk);
    else
        take_tile(&params, &v->tile);
    leave(&params);
    v->src_bytes = take_number(&top, "src_bytes", MAX_BYTES);
    v->src_seed = take_number(&top, "src_seed", UINT32_MAX);
    v->dst_bytes = take_number(&top, "dst_bytes", MAX_BYTES);
    v->dst_crc32 = take_number(&top, "dst_crc32", UINT32_MAX);
    v->unsupported = take_choice(&top, "expect", "ok", "unsupported");
    json_object_del(top.object, "tags");
    leave(&top);
    return ok;
}
