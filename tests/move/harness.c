#include "harness.h"

move_case *move_open(ascsim_device *device, uint64_t seed) {
    static move_case t;
    t.device = device;
    t.rng = test_seed(seed);
    test_random_bytes(&t.rng, t.source, MOVE_BYTES);
    t.global_source = test_upload(device, t.source, MOVE_BYTES);
    t.global_result = ascsim_malloc(HERE, device, MOVE_BYTES);
    return &t;
}

void move_prepare(move_case *t, ascsim_space from, ascsim_space to, ascsim_dtype dtype) {
    t->from = from;
    t->to = to;
    t->dtype = dtype;
    t->size = ascsim_dtype_bits(dtype) / 8;
    test_random_bytes(&t->rng, t->result, MOVE_BYTES);
    memcpy(t->expected, t->result, MOVE_BYTES);
}

/* The two small buffers are tested in their first KiB. */
static size_t bytes_in(ascsim_space space) {
    return space == ASCSIM_BIAS || space == ASCSIM_FIXPIPE ? 1024 : MOVE_BYTES;
}

static ascsim_tensor operand(const move_case *t, ascsim_space space, void *global, uint64_t offset) {
    return space == ASCSIM_GM ? ascsim_global_tensor(global, t->dtype)
                              : ascsim_local_tensor(HERE, space, offset, t->dtype, bytes_in(space) / t->size);
}

static void kernel(void *argument) {
    move_case *t = argument;
    ascsim_tensor dst = operand(t, t->to, t->global_result, 0);
    ascsim_tensor src = operand(t, t->from, t->global_source, MOVE_BYTES);
    if (t->from != ASCSIM_GM)
        test_poke(src, t->source, MOVE_BYTES);
    if (t->to != ASCSIM_GM)
        test_poke(dst, t->result, bytes_in(t->to));
    t->call(dst, src, t->parameters);
    if (t->to != ASCSIM_GM)
        test_peek(t->result, dst, bytes_in(t->to));
}

bool move_run(move_case *t, void (*call)(ascsim_tensor, ascsim_tensor, const void *),
              const void *parameters) {
    t->call = call;
    t->parameters = parameters;
    if (t->to == ASCSIM_GM)
        ascsim_upload(HERE, t->device, t->global_result, t->result, MOVE_BYTES);
    bool clean = test_run(t->device, kernel, t);
    if (t->to == ASCSIM_GM)
        ascsim_download(HERE, t->device, t->result, t->global_result, MOVE_BYTES);
    return clean;
}

void move_check(move_case *t, void (*call)(ascsim_tensor, ascsim_tensor, const void *),
                const void *parameters) {
    move_run(t, call, parameters);
    expect_clean(t->device);
    size_t i = 0;
    while (i < MOVE_BYTES - 1 && t->result[i] == t->expected[i])
        i++;
    cr_assert_eq(t->result[i], t->expected[i], "%s to %s, %s, on %s: byte %zu is 0x%02x, not 0x%02x",
                 ascsim_space_name(t->from), ascsim_space_name(t->to), ascsim_dtype_name(t->dtype),
                 ascsim_device_backend(t->device), i, t->result[i], t->expected[i]);
}

ascsim_dtype pick_type(move_case *t) {
    static const ascsim_dtype types[] = {ASCSIM_INT8, ASCSIM_HALF, ASCSIM_FLOAT};
    return types[pick(t, 0, 2)];
}

void expect_repeated(move_case *t, size_t offset, size_t bytes, const void *element, size_t size) {
    for (size_t i = 0; i < bytes; i++)
        t->expected[offset + i] = ((const uint8_t *)element)[i % size];
}

void expect_finding(const char *product, ascsim_space from, ascsim_space to, ascsim_dtype dtype,
                    void (*call)(ascsim_tensor, ascsim_tensor, const void *), const void *parameters,
                    const char *rule, const char *fragment) {
    ascsim_device *device = test_device(product);
    move_case *t = move_open(device, 1);
    move_prepare(t, from, to, dtype);
    move_run(t, call, parameters);
    expect_rule(device, rule, fragment);
    ascsim_device_close(device);
}
