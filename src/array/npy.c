/* NumPy's .npy format, versions 1 to 3. */
#include "base/base.h"

#include <ascsim/array.h>

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";

static const struct {
    const char *code;
    ascsim_dtype dtype;
} codes[] = {{"b1", ASCSIM_BOOL},   {"i1", ASCSIM_INT8},  {"u1", ASCSIM_UINT8},  {"i2", ASCSIM_INT16},
             {"u2", ASCSIM_UINT16}, {"i4", ASCSIM_INT32}, {"u4", ASCSIM_UINT32}, {"i8", ASCSIM_INT64},
             {"u8", ASCSIM_UINT64}, {"f2", ASCSIM_HALF},  {"f4", ASCSIM_FLOAT},  {"f8", ASCSIM_DOUBLE}};

typedef struct header {
    ascsim_array array;
    bool big_endian, fortran_order;
    bool nibbles; /* each byte holds the bits of one 4-bit element */
} header;

static const char *code_of(ascsim_dtype dtype) {
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (codes[i].dtype == dtype)
            return codes[i].code;
    return NULL;
}

/* What follows `'key':` in the header's dictionary, or the empty text. */
static const char *value_of(const char *dictionary, const char *key) {
    const char *found = strstr(dictionary, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

/* Whether items of this kind and size are bit patterns of a type that NumPy lacks. ml_dtypes saves those as
 * raw items, and PyTorch's users as a view of integers. */
static bool holds_bits(const char *code, ascsim_dtype wanted) {
    bool integer_view = (code[0] == 'u' || code[0] == 'i') && !ascsim_dtype_is_integer(wanted);
    return wanted && !code_of(wanted) && (code[0] == 'V' || integer_view) &&
           code[1] == (char)('0' + ceil_div(ascsim_dtype_bits(wanted), 8));
}

static bool read_type(const char *descr, ascsim_dtype wanted, header *h, ascsim_error *error) {
    h->big_endian = descr[0] == '>';
    descr += descr[0] && strchr("<>|=", descr[0]);
    int length = (int)strcspn(descr, "'\"");
    for (size_t i = 0; length == 2 && i < COUNT_OF(codes); i++)
        if (strncmp(descr, codes[i].code, 2) == 0)
            h->array.dtype = codes[i].dtype;
    if (length == 2 && strncmp(descr, "f1", 2) == 0) /* as ml_dtypes saves it */
        h->array.dtype = ASCSIM_FP8_E5M2;
    if (length == 2 && holds_bits(descr, wanted)) {
        h->nibbles = ascsim_dtype_bits(wanted) == 4;
        h->array.dtype = h->nibbles ? ASCSIM_UINT8 : wanted;
    }
    if (h->array.dtype)
        return true;
    if (length == 2 && descr[0] == 'V')
        return fail(
            error, "it holds raw %c-byte items; state their dtype, which is one that NumPy lacks, such as %s",
            descr[1], descr[1] == '1' ? "fp8_e4m3fn" : "bfloat16");
    return descr[0] == '[' ? fail(error, "it holds records; save one field of them")
                           : fail(error, "its type '%.*s' is not a real number of 64 bits or fewer",
                                  MIN(length, 20), descr);
}

static bool read_shape(const char *text, ascsim_array *array, ascsim_error *error) {
    if (*text++ != '(')
        return fail(error, "its header has no shape");
    for (char *end; *(text += strspn(text, " ,L")) != ')'; text = end) {
        if (!isdigit((unsigned char)*text))
            return fail(error, "its header's shape is not a list of sizes");
        if (array->rank == ASCSIM_MAX_RANK)
            return fail(error, "it has more than %d dimensions", ASCSIM_MAX_RANK);
        array->shape[array->rank++] = strtoull(text, &end, 10);
    }
    return true;
}

/* Returns the offset of the data, or 0. */
static size_t read_header(const uint8_t *bytes, size_t size, ascsim_dtype wanted, header *h,
                          ascsim_error *error) {
    if (size < 12 || memcmp(bytes, magic, strlen(magic)) != 0)
        return fail(error, !size ? "the file is empty"
                           : size > 1 && memcmp(bytes, "PK", 2) == 0
                               ? "it is a zip archive, such as an .npz; save one array with numpy.save"
                               : "it is not a .npy file");
    if (bytes[6] < 1 || bytes[6] > 3)
        return fail(error, "it has .npy version %d; versions 1 to 3 can be read", bytes[6]);
    size_t start = bytes[6] == 1 ? 10 : 12, length = 0;
    memcpy(&length, bytes + 8, start - 8);
    if (length > size - start)
        return fail(error, "it ends inside its header");
    char *dictionary = must(strndup((const char *)bytes + start, length));
    h->fortran_order = strncmp(value_of(dictionary, "fortran_order"), "True", 4) == 0;
    bool ok = (h->fortran_order || strncmp(value_of(dictionary, "fortran_order"), "False", 5) == 0 ||
               fail(error, "its header has no fortran_order")) &&
              read_type(value_of(dictionary, "descr"), wanted, h, error) &&
              read_shape(value_of(dictionary, "shape"), &h->array, error);
    free(dictionary);
    return ok ? start + length : 0;
}

/* Where element `index` of a row-major array lies in a column-major one. */
static uint64_t fortran_index(const ascsim_array *array, uint64_t index) {
    uint64_t place = 0;
    for (uint32_t d = array->rank; d--; index /= array->shape[d])
        place = place * array->shape[d] + index % array->shape[d];
    return place;
}

static bool take_elements(const header *h, const uint8_t *data, ascsim_array *array, ascsim_error *error) {
    ascsim_dtype stored = h->array.dtype;
    if (stored == array->dtype && !h->big_endian && !h->fortran_order) {
        memcpy(array->data, data, ascsim_array_bytes(array));
        return true;
    }
    for (uint64_t i = 0, count = ascsim_array_elements(array); i < count; i++) {
        ascsim_value value = ascsim_array_get(data, stored, h->fortran_order ? fortran_index(array, i) : i);
        if (h->big_endian)
            value.bits = __builtin_bswap64(value.bits) >> (64 - ascsim_dtype_bits(stored));
        if (h->nibbles) {
            if (value.bits > 15 && !(array->dtype == ASCSIM_INT4 && value.bits >= 0xF8))
                return fail(error, "element %" PRIu64 " has more than 4 bits; save one element in each byte",
                            i);
            value = (ascsim_value){array->dtype, value.bits & 15};
        } else if (stored != array->dtype) {
            ascsim_value converted = ascsim_value_of(array->dtype, ascsim_value_number(value));
            double before = ascsim_value_number(value), after = ascsim_value_number(converted);
            /* Floats may round, but nothing may wrap, saturate or overflow. */
            bool lost = ascsim_dtype_is_integer(array->dtype)
                            ? after != before || before >= 0x1p53 || before <= -0x1p53
                            : before - before == 0 && after - after != 0;
            if (lost && !ascsim_value_parse(array->dtype, ascsim_value_text(value).text, &converted, error))
                return fail(error, "element %" PRIu64 ": %s", i, error ? error->message : "");
            value = converted;
        }
        ascsim_array_set(array->data, i, value);
    }
    return true;
}

bool ascsim_npy_parse(const void *bytes, size_t size, ascsim_dtype dtype, ascsim_array *array,
                      ascsim_error *error) {
    header h = {0};
    *array = (ascsim_array){0};
    size_t offset = read_header(bytes, size, dtype, &h, error);
    if (!offset)
        return false;
    if (ascsim_array_bytes(&h.array) != size - offset)
        return fail(error, "its header promises %s %s, but %zu bytes follow",
                    ascsim_array_shape_text(&h.array).text, ascsim_dtype_name(h.array.dtype), size - offset);
    *array = h.array;
    array->dtype = dtype ? dtype : h.array.dtype;
    if (ascsim_array_allocate(array, error) &&
        take_elements(&h, (const uint8_t *)bytes + offset, array, error))
        return true;
    free(array->data);
    array->data = NULL;
    return false;
}

bool ascsim_npy_load(const char *path, ascsim_dtype dtype, ascsim_array *array, ascsim_error *error) {
    size_t size;
    char *bytes = file_read(path, ASCSIM_MAX_ARRAY_BYTES, &size, error);
    ascsim_error cause;
    bool ok = bytes && (ascsim_npy_parse(bytes, size, dtype, array, &cause) ||
                        fail(error, "%s: %s", path, cause.message));
    free(bytes);
    return ok;
}

bool ascsim_npy_save(const char *path, const ascsim_array *array, ascsim_error *error) {
    enum {
        HEADER_BYTES = 256 - 10
    };
    const char *code = code_of(array->dtype);
    if (array->dtype >= ASCSIM_COMPLEX32)
        return fail(error, "%s: complex arrays cannot be saved; give the array as pairs of floats", path);
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    fprintf(file.stream, "%s%c%c%c%c", magic, 1, 0, HEADER_BYTES, 0);
    int used =
        fprintf(file.stream, "{'descr': '<%s', 'fortran_order': False, 'shape': (", code ? code : "f4");
    for (uint32_t d = 0; d < array->rank; d++)
        used += fprintf(file.stream, "%" PRIu64 ",", array->shape[d]);
    fprintf(file.stream, "%-*s\n", HEADER_BYTES - used - 1, "), }");
    if (code)
        fwrite(array->data, 1, ascsim_array_bytes(array), file.stream);
    for (uint64_t i = 0, count = code ? 0 : ascsim_array_elements(array); i < count; i++)
        fwrite(&(float){(float)ascsim_value_number(ascsim_array_get(array->data, array->dtype, i))},
               sizeof(float), 1, file.stream);
    return output_commit(&file, error);
}
