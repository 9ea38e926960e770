/* printf, DumpTensor and assertions. */
#include "isa/sync/pipes.h"

#include <stdlib.h>
#include <string.h>

typedef struct argument_list {
    const ascsim_value *next, *end;
} argument_list;

static bool is_signed(ascsim_dtype dtype) {
    return dtype == ASCSIM_INT4 || dtype == ASCSIM_INT8 || dtype == ASCSIM_INT16 || dtype == ASCSIM_INT32 ||
           dtype == ASCSIM_INT64;
}

static bool is_real(ascsim_dtype dtype) {
    return dtype >= ASCSIM_HALF;
}

static int64_t as_integer(ascsim_value value) {
    if (is_real(value.dtype))
        return (int64_t)ascsim_value_of(ASCSIM_INT64, ascsim_value_number(value)).bits;
    unsigned spare = 64 - ascsim_dtype_bits(value.dtype);
    return is_signed(value.dtype) ? (int64_t)(value.bits << spare) >> spare : (int64_t)value.bits;
}

/* `spec` is a conversion without its length and letter, with room for both. */
static void print_argument(FILE *out, char *spec, char letter, ascsim_value value) {
    bool pointer = value.dtype == ASCSIM_NO_TYPE;
    char *tail = spec + strlen(spec);
    if (letter == 's' || letter == 'p') {
        *tail = pointer ? letter : 'p';
        fprintf(out, spec, (void *)(uintptr_t)value.bits);
    } else if (strchr("aAeEfFgG", letter)) {
        *tail = letter;
        fprintf(out, spec, pointer ? 0 : ascsim_value_number(value));
    } else if (letter == 'c') {
        *tail = letter;
        fprintf(out, spec, (int)as_integer(value));
    } else {
        memcpy(tail, (char[]){'l', 'l', letter}, 3);
        fprintf(out, spec, (long long)as_integer(value));
    }
}

/* Prints the conversion that starts at `percent`, or its own text if it is none. Returns what follows it. */
static const char *print_conversion(FILE *out, const char *percent, argument_list *arguments) {
    enum {
        MAX_SPEC = 24
    };
    char spec[2 * MAX_SPEC] = "%";
    size_t used = 1;
    const char *p = percent + 1;
    for (; *p && strchr("-+ #.*0123456789", *p) && used < MAX_SPEC; p++) {
        if (*p != '*')
            spec[used++] = *p;
        else if (arguments->next < arguments->end)
            used += (size_t)snprintf(spec + used, 16, "%d", (int)as_integer(*arguments->next++));
    }
    p += strspn(p, "hljztL");
    if (*p == '%')
        fputc('%', out);
    else if (*p && strchr("diuoxXcspaAeEfFgG", *p) && arguments->next < arguments->end)
        print_argument(out, spec, *p, *arguments->next++);
    else
        fwrite(percent, 1, (size_t)(p - percent) + (*p != 0), out);
    return p + (*p != 0);
}

static char *format_text(const char *format, const ascsim_value *values, size_t count, size_t *size) {
    char *text;
    FILE *out = must(open_memstream(&text, size));
    argument_list arguments = {values, count ? values + count : values};
    while (format && *format)
        if (*format == '%')
            format = print_conversion(out, format, &arguments);
        else
            fputc(*format++, out);
    fclose(out);
    return text;
}

int ascsim_print(const char *format, const ascsim_value *arguments, size_t count) {
    size_t size;
    char *text = format_text(format, arguments, count, &size);
    fwrite(text, 1, size, stdout);
    free(text);
    return (int)size;
}

void ascsim_fail_assertion(ascsim_site at, const char *condition, const char *format,
                           const ascsim_value *arguments, size_t count) {
    size_t size;
    char *detail = format_text(format, arguments, count, &size);
    while (size && detail[size - 1] == '\n')
        detail[--size] = 0;
    char *message = condition ? text_format("assertion '%s' failed%s%s", condition, size ? ": " : "", detail)
                              : text_copy("the kernel called Trap");
    core *c = running_core;
    if (!c) {
        fprintf(stderr, "%s:%d: %s\n", at.file, at.line, message);
        abort();
    }
    report_fault(c, RULE_KERNEL_ASSERT, at, "%s", message);
    free(message);
    free(detail);
    core_abort(c);
}

static void print_element(FILE *out, ascsim_value value) {
    if (is_real(value.dtype))
        fprintf(out, "%f", ascsim_value_number(value));
    else
        fprintf(out, is_signed(value.dtype) ? "%" PRId64 : "%" PRIu64, as_integer(value));
}

/* How many dimensions start afresh at element `index`. */
static uint32_t boundaries(uint64_t index, const uint32_t *shape, uint32_t dims) {
    uint32_t count = 0;
    for (; count < dims && index % shape[dims - 1 - count] == 0; count++)
        index /= shape[dims - 1 - count];
    return count;
}

static void print_elements(FILE *out, const void *data, ascsim_dtype dtype, uint32_t count,
                           const uint32_t *shape, uint32_t dims, uint64_t total) {
    for (uint64_t i = 0; i < total; i++) {
        for (uint32_t open = boundaries(i, shape, dims); open > 0; open--)
            fputc('[', out);
        if (i < count)
            print_element(out, ascsim_array_get(data, dtype, i));
        else
            fputc('-', out);
        uint32_t closed = boundaries(i + 1, shape, dims);
        for (uint32_t close = 0; close < closed; close++)
            fputc(']', out);
        fputs(i + 1 == total ? "\n" : closed ? ",\n" : ", ", out);
    }
}

void ascsim_dump_tensor(ascsim_site at, ascsim_tensor tensor, uint32_t label, uint32_t count,
                        const uint32_t *shape, uint32_t dims) {
    instruction in;
    ascsim_core_kind unit = tensor.space == ASCSIM_GM   ? ASCSIM_CORE_BOTH
                            : tensor.space == ASCSIM_UB ? ASCSIM_CORE_VECTOR
                                                        : ASCSIM_CORE_CUBE;
    if (!isa_begin(&in, at, "DumpTensor", API_EVERYWHERE, unit, ASCSIM_PIPE_S))
        return;
    core *c = in.core;
    isa_require_range(&in, "the tensor's type", tensor.dtype, ASCSIM_BOOL, ASCSIM_COMPLEX32 - 1);
    if (!dims) {
        shape = &count;
        dims = 1;
    }
    uint64_t total = 1;
    for (uint32_t d = 0; d < dims; d++) {
        total *= shape[d];
        isa_require_range(&in, "the number of elements", (int64_t)total, 0, INT32_MAX);
    }
    uint64_t address = device_address(c->device, tensor.data);
    uint64_t bytes = ceil_div((uint64_t)count * tensor_bits(tensor), 8);
    isa_check_bounds(&in, &tensor, address, (byte_span){0, (int64_t)bytes}, ACCESS_READ);
    pipes_require_idle(c, at, "DumpTensor waits here for every pipe");
    void *data = new_array(bytes + 1, 1);
    c->device->backend->read(c->device->backend, c, address, data, bytes);

    const allocation *a = tensor.space == ASCSIM_GM ? memory_before(c->device, address) : NULL;
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));
    fprintf(out, "DumpTensor: desc=%u, addr=%" PRIx64 ", data_type=%s, position=%s, dump_size=%u\n", label,
            address - (a ? a->address : c->base[tensor.space]), ascsim_dtype_name(tensor.dtype),
            ascsim_space_name(tensor.space), count);
    print_elements(out, data, tensor.dtype, count, shape, dims, total);
    fclose(out);
    fwrite(text, 1, size, stdout);
    free(text);
    free(data);
}
