/* `ascsim conform`: replays Load3D vectors. */
#include "ascsim/conform.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    MAX_FILE_BYTES = 1 << 30,
    UNTOUCHED = 0xCD
};

typedef struct replay {
    const conform_vector *vector;
    uint8_t *src, *dst;
    ascsim_tensor source, destination;
} replay;

typedef struct product_device {
    const char *product;
    ascsim_device *device;
} product_device;

typedef struct session {
    product_device *devices;
    size_t device_count, passed, failed;
} session;

/* A product without the buffer must still be asked for the load, so that it can refuse. */
static ascsim_tensor prepare(ascsim_space space, ascsim_dtype dtype, const uint8_t *bytes, uint32_t size) {
    ascsim_tensor tensor = ascsim_local_tensor(ASCSIM_HERE, space, 0, ASCSIM_UINT8, size);
    if (ascsim_profile_buffer_bytes(ascsim_this_profile(), space))
        ascsim_probe_write(ASCSIM_HERE, tensor, bytes, size);
    return ascsim_tensor_as(tensor, dtype);
}

static void load(void *argument) {
    replay *r = argument;
    const conform_vector *v = r->vector;
    ascsim_site at = ASCSIM_HERE;
    ascsim_probe_reset_registers();
    r->source = prepare(ASCSIM_L1, v->dtype, r->src, v->src_bytes);
    r->destination = prepare(v->dst, v->dtype, r->dst, v->dst_bytes);
    if (v->has_fmatrix)
        ascsim_set_fmatrix(at, v->fmatrix, v->second_fmatrix);
    if (v->has_padding)
        ascsim_set_load_data_padding_value(at, v->padding);
    if (v->with_stride)
        ascsim_set_load_data_repeat_with_stride(at, v->repeat, v->dst_stride);
    else if (v->has_repeat)
        ascsim_set_load_data_repeat(at, v->repeat);
    if (v->v1)
        ascsim_load3d_v1(at, r->destination, r->source, &v->setup, &v->walk);
    else if (v->with_stride)
        ascsim_load3d_v2_with_stride(at, r->destination, r->source, &v->setup, &v->tile);
    else
        ascsim_load3d_v2(at, r->destination, r->source, &v->setup, &v->tile);
}

/* A launch of its own, since a refused load ends the first. */
static void read_back(void *argument) {
    replay *r = argument;
    if (r->destination.data && ascsim_profile_buffer_bytes(ascsim_this_profile(), r->vector->dst))
        ascsim_probe_read(ASCSIM_HERE, r->dst, r->destination, r->vector->dst_bytes);
}

static bool judge(ascsim_device *device, const conform_vector *v, ascsim_error *why) {
    replay r = {v, NEW(uint8_t, v->src_bytes), memset(NEW(uint8_t, v->dst_bytes), UNTOUCHED, v->dst_bytes)};
    for (uint32_t i = 0, state = v->src_seed; i < v->src_bytes; i++) {
        state = state * 1664525u + 1013904223u;
        r.src[i] = (uint8_t)(state >> 24);
    }
    ascsim_launch(ASCSIM_HERE, device, &(ascsim_kernel){v->name, load, ASCSIM_KERNEL_CUBE}, 1, &r);
    ascsim_launch(ASCSIM_HERE, device, &(ascsim_kernel){v->name, read_back, ASCSIM_KERNEL_CUBE}, 1, &r);
    uint32_t crc = (uint32_t)crc32(0, r.dst, v->dst_bytes);
    free(r.src);
    free(r.dst);
    const ascsim_diagnostic *fault = ascsim_diagnostic_at(device, 0);
    bool refused = fault && strncmp(fault->rule, "unsupported-", strlen("unsupported-")) == 0;
    bool ok = fault && !(refused && v->unsupported) ? fail(why, "%s [%s]", fault->message, fault->rule)
              : v->unsupported && !refused          ? fail(why, "the load ran, but should have been refused")
              : crc != v->dst_crc32 ? fail(why, "the destination's CRC-32 is %u, not %u", crc, v->dst_crc32)
                                    : true;
    ascsim_diagnostics_clear(device);
    return ok;
}

/* Vectors set registers in ways that the checker would question, so only faults count. */
static ascsim_device *device_for(session *s, const char *product, ascsim_error *error) {
    for (size_t i = 0; i < s->device_count; i++)
        if (strcmp(s->devices[i].product, product) == 0)
            return s->devices[i].device;
    ascsim_device *device =
        ascsim_device_open(&(ascsim_options){.product = product, .checks = "off", .quiet = true}, error);
    if (device)
        *APPEND(s->devices, s->device_count) = (product_device){product, device};
    return device;
}

static bool read_vectors(const char *path, conform_vector **vectors, size_t *count, ascsim_error *error) {
    size_t size, line = 0, before = *count;
    char *text = file_read(path, MAX_FILE_BYTES, &size, error);
    if (!text)
        return false;
    bool ok = !memchr(text, 0, size) || fail(error, "%s:1: not UTF-8 text; save the file as UTF-8", path);
    for (char *rest = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0); ok && rest;) {
        const char *json = strsep(&rest, "\n");
        line++;
        if (!json[strspn(json, " \t\r")])
            continue;
        conform_vector *v = APPEND(*vectors, *count);
        v->line = line;
        ok = conform_vector_parse(json, strlen(json), v, error) ||
             fail(error, "%s:%zu: %s", path, line, error->message);
    }
    free(text);
    return ok && (*count > before || fail(error, "%s: the file holds no vectors", path));
}

static bool replay_all(session *s, const char *path, const conform_vector *vectors, size_t count,
                       const char *product, ascsim_error *error) {
    for (const conform_vector *v = vectors; v < vectors + count; v++) {
        ascsim_device *device = device_for(s, product ? product : v->product, error);
        if (!device)
            return strstr(error->message, v->product)
                       ? fail(error, "%s:%zu: %s", path, v->line, error->message)
                       : false;
        ascsim_error why;
        bool passed = judge(device, v, &why);
        ++*(passed ? &s->passed : &s->failed);
        if (!passed)
            fprintf(stderr, "%s:%zu: error: %s: %s\n", path, v->line, v->name, why.message);
    }
    return true;
}

static int conform(const cli_command *self, int argc, char **argv) {
    unsetenv("ASCSIM_PRODUCT"); /* only an explicit --product replaces the vectors' own */
    const cli_arguments *arguments = cli_parse(self, argc, argv, NULL, CLI_DEVICE_OPTIONS);
    if (!arguments->operand_count)
        return cli_error("conform needs a .jsonl file of vectors");
    session s = {0};
    conform_vector *vectors = NULL;
    size_t count = 0;
    ascsim_error error;
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->operand_count; i++) {
        size_t first = count;
        ok = read_vectors(arguments->operands[i], &vectors, &count, &error) &&
             replay_all(&s, arguments->operands[i], vectors + first, count - first, getenv("ASCSIM_PRODUCT"),
                        &error);
    }
    if (ok)
        printf("on %s\n%zu passed, %zu failed\n", ascsim_device_backend(s.devices[0].device), s.passed,
               s.failed);
    for (size_t i = 0; i < s.device_count; i++)
        ascsim_device_close(s.devices[i].device);
    for (size_t i = 0; i < count; i++) {
        free(vectors[i].name);
        free(vectors[i].product);
    }
    free(vectors);
    free(s.devices);
    return !ok ? cli_error("%s", error.message) : s.failed ? EXIT_FOUND : EXIT_CLEAN;
}

const cli_command conform_command = {"conform", "[OPTIONS] FILE.jsonl...",
                                     "replay Load3D vectors, such as captures from a device", conform};
