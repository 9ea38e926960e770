/* Launching a kernel whose parameters are known only at run time: by name, or from a command line. */
#include "host/host.h"

#include <stdlib.h>
#include <string.h>

/* Writes the parameter's bytes. */
static bool convert(const ascsim_parameter *parameter, const ascsim_argument *argument, void *value) {
    ascsim_value number = argument->number;
    if (parameter->is_pointer)
        return memcpy(value, &argument->pointer, sizeof(void *)) && !argument->bytes && !number.bits;
    if (number.dtype == ASCSIM_NO_TYPE)
        return argument->pointer &&
               (argument->bytes ? argument->bytes == parameter->bytes : parameter->dtype == ASCSIM_NO_TYPE) &&
               memcpy(value, argument->pointer, parameter->bytes);
    if (parameter->dtype == ASCSIM_NO_TYPE)
        return false;
    bool same_bits = number.dtype == parameter->dtype ||
                     (ascsim_dtype_is_integer(number.dtype) && ascsim_dtype_is_integer(parameter->dtype) &&
                      parameter->dtype != ASCSIM_BOOL);
    number = same_bits ? number : ascsim_value_of(parameter->dtype, ascsim_value_number(number));
    return memcpy(value, &number.bits, MIN(parameter->bytes, sizeof number.bits));
}

bool ascsim_host_call(ascsim_site at, const ascsim_signature *kernel, uint32_t blocks,
                      const ascsim_argument *arguments, size_t count) {
    if (count != kernel->count)
        return host_unlock(report_host(host_lock(), RULE_HOST_MISUSE, at,
                                       "the kernel takes %zu arguments, not %zu", kernel->count, count));
    void **values = NEW(void *, count + 1);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        values[i] = must(aligned_alloc(64, round_up(kernel->parameters[i].bytes, 64)));
        ok = convert(&kernel->parameters[i], &arguments[i], values[i]) ||
             host_unlock(report_host(host_lock(), RULE_HOST_MISUSE, at,
                                     "argument %zu does not suit the kernel's parameter", i + 1));
    }
    if (ok) {
        ascsim_host_launch request = {.site = at, .blocks = blocks};
        ascsim_host_launch_begin(&request);
        kernel->call(kernel->function, values);
        ascsim_host_launch_end(&request);
    }
    for (size_t i = 0; i < count; i++)
        free(values[i]);
    free(values);
    return ok;
}

/* What one word of the command line asks for. */
typedef struct operand {
    char *contents;
    size_t bytes;
    const char *save_to;
    void *memory;
} operand;

static bool skip_prefix(const char **word, const char *prefix) {
    bool found = strncmp(*word, prefix, strlen(prefix)) == 0;
    *word += found ? strlen(prefix) : 0;
    return found;
}

static bool read_operand(const char *word, operand *o, ascsim_error *error) {
    const char *rest = word;
    bool saved = skip_prefix(&rest, "inout:");
    if (saved || skip_prefix(&rest, "in:")) {
        o->save_to = saved ? rest : NULL;
        o->contents = file_read(rest, DEVICE_MEMORY_BYTES, &o->bytes, error);
        return o->contents;
    }
    saved = skip_prefix(&rest, "out:");
    char *end = NULL;
    if ((saved || skip_prefix(&rest, "scratch:")) && *rest >= '0' && *rest <= '9')
        o->bytes = strtoull(rest, &end, 10);
    o->save_to = saved && end && end[0] == ':' && end[1] ? end + 1 : NULL;
    return (saved ? o->save_to != NULL : end && !*end) ||
           fail(error, "'%s' is not in:FILE, out:BYTES:FILE, inout:FILE, scratch:BYTES or null", word);
}

static bool read_argument(ascsim_site at, const ascsim_parameter *parameter, const char *word, operand *o,
                          ascsim_argument *argument, ascsim_error *error) {
    if (parameter->dtype != ASCSIM_NO_TYPE)
        return ascsim_value_parse(parameter->dtype, word, &argument->number, error);
    if (parameter->is_pointer && strcmp(word, "null") == 0)
        return true;
    if (!read_operand(word, o, error))
        return false;
    if (!parameter->is_pointer) {
        *argument = (ascsim_argument){.pointer = o->contents, .bytes = o->bytes};
        return (o->contents && !o->save_to && o->bytes == parameter->bytes) ||
               fail(error, "the parameter is a struct, and needs in:FILE with %zu bytes", parameter->bytes);
    }
    bool ok = ascsim_host_allocate(at, ASCSIM_MEMORY_DEVICE, MAX(o->bytes, 1), &o->memory) &&
              (!o->contents ||
               ascsim_host_copy(at, o->memory, o->bytes, o->contents, o->bytes, ASCSIM_HOST_TO_DEVICE));
    argument->pointer = o->memory;
    return ok || fail(error, "its memory cannot be allocated");
}

static bool save(ascsim_site at, const operand *o, ascsim_error *error) {
    output_file file;
    if (!output_open(&file, o->save_to, error))
        return false;
    void *data = new_array(o->bytes + 1, 1);
    ascsim_host_copy(at, data, o->bytes, o->memory, o->bytes, ASCSIM_DEVICE_TO_HOST);
    fwrite(data, 1, o->bytes, file.stream);
    free(data);
    return output_commit(&file, error);
}

int ascsim_host_main(const ascsim_signature *kernel, const char *name, int argc, char **argv) {
    ascsim_value blocks;
    if ((size_t)argc != kernel->count + 2 || !ascsim_value_parse(ASCSIM_UINT32, argv[1], &blocks, NULL))
        host_refuse("give the number of blocks, then one argument for each of the %zu parameters of %s",
                    kernel->count, name);
    operand *operands = NEW(operand, kernel->count + 1);
    ascsim_argument *arguments = NEW(ascsim_argument, kernel->count + 1);
    ascsim_error error;
    size_t done = 0; /* in a site, the line is the argument's number */
    while (done < kernel->count &&
           read_argument(ascsim_site_at("<argument>", (int)done + 1), &kernel->parameters[done],
                         argv[done + 2], &operands[done], &arguments[done], &error))
        done++;
    if (done == kernel->count) {
        ascsim_host_call(ascsim_site_at("<launch>", 1), kernel, (uint32_t)blocks.bits, arguments,
                         kernel->count);
        for (done = 0; done < kernel->count; done++)
            if (operands[done].save_to &&
                !save(ascsim_site_at("<argument>", (int)done + 1), &operands[done], &error))
                break;
    }
    for (size_t i = 0; i < kernel->count; i++)
        free(operands[i].contents);
    free(operands);
    free(arguments);
    if (done < kernel->count)
        host_refuse("argument %zu of %s: %s", done + 1, name, error.message);
    return ascsim_host_take_failure();
}
