/* A loaded product. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "base/base.h"

#include <ascsim/profile.h>

typedef enum api_id {
#define API(id, key) API_##id,
#include "profile/apis.def"
#undef API
    API_COUNT
} api_id;

enum {
    FIELD_COUNT = 0
#define FIELD(...) +1
#include "profile/fields.def"
#undef FIELD
};

typedef enum api_status {
    API_IS_ABSENT,
    API_IS_LISTED,
    API_IS_UNLISTED,
    API_IS_NO_OP
} api_status;

/* A combination of types, inputs first, made by SIGNATURE; and its rounding modes as bits, or 0 for any. */
typedef struct api_signature {
    uint32_t types, modes;
} api_signature;

#define SIGNATURE(...) SIGNATURE_OF(__VA_ARGS__, 0, 0, 0, 0, 0)
#define SIGNATURE_OF(a, b, c, d, e, ...)                                                                     \
    ((uint32_t)(a) | (uint32_t)(b) << 5 | (uint32_t)(c) << 10 | (uint32_t)(d) << 15 | (uint32_t)(e) << 20)
enum {
    SIGNATURE_TYPE_BITS = 5,
    SIGNATURE_MAX_TYPES = 5
};

/* Sets of types are masks of 1 << dtype. An entry that names no type takes any. */
typedef struct api_entry {
    api_status status;
    uint32_t types;
    uint32_t count_only; /* only in the element-count form */
    uint32_t eq_only;    /* only when comparing for equality */
    uint32_t second;     /* the other operand's types: a mask, an index, a shift or a result */
    api_signature *signatures;
    size_t signature_count;
    char *text;
} api_entry;

enum {
    PAD_BYTE_REPLICATE,
    PAD_BYTE_SIGN_FILLS
};
enum {
    PAD_WORD_ALL,
    PAD_WORD_LOW_16,
    PAD_WORD_ZERO
};
enum {
    FILL_L1_AND_L0,
    FILL_L1,
    FILL_L0
};
enum {
    ALIGN_EXTENTS,
    ALIGN_NARROW_START,
    ALIGN_START,
    ALIGN_EVERYTHING
};

enum {
    REGISTER_SPACE_BYTES = 256
};

/* The members are those of fields.def. */
struct ascsim_profile {
    uint32_t buffer_bytes[ASCSIM_SPACE_COUNT];
#define MEMBER_TEXT(member) const char *member;
#define MEMBER_NUMBER(member) uint32_t member;
#define MEMBER_SIZE(member) uint32_t member;
#define MEMBER_CHOICE(member) uint32_t member;
#define MEMBER_BOOL(member) uint32_t member;
#define MEMBER_BUFFER(member)
#define FIELD(kind, member, ...) MEMBER_##kind(member)
#include "profile/fields.def"
#undef FIELD
    char *soc;
    char *field_text[FIELD_COUNT];
    api_entry apis[API_COUNT];
};

/* The key under `apis:`, such as "DataCopy.gm-ub.count". */
const char *api_key(api_id api);

/* The entry's record of these types, or NULL. */
const api_signature *api_find_signature(const api_entry *entry, uint32_t types);

/* Whether the entry takes one type or a SIGNATURE of several. */
static inline bool api_accepts(const api_entry *entry, uint32_t types) {
    if (types < ASCSIM_DTYPE_COUNT && (entry->types >> types & 1))
        return true;
    return (!entry->types && !entry->signature_count) || api_find_signature(entry, types);
}

/* Reads a profile from memory. `name` is its path, for messages and for a relative `extends`. */
ascsim_profile *profile_parse(const char *name, const char *text, size_t size, ascsim_error *error);

#endif
