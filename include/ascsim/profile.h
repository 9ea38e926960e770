/* Products, as described by YAML profiles. */
#ifndef ASCSIM_PROFILE_H
#define ASCSIM_PROFILE_H

#include <ascsim/types.h>

ASCSIM_BEGIN_API

typedef struct ascsim_profile ascsim_profile;

/* The id of shipped product `index`, or NULL past the last. */
const char *ascsim_product_id(size_t index);

/* `product` is a profile id, a SoC name or an alias such as `dav-2201`, in any letter case, or the path of a
 * YAML file. Returns NULL on failure. */
ascsim_profile *ascsim_profile_load(const char *product, ascsim_error *error);
void ascsim_profile_free(ascsim_profile *profile);

const char *ascsim_profile_id(const ascsim_profile *profile);

/* The SoC that was asked for, or else the first that the profile names. */
const char *ascsim_profile_soc(const ascsim_profile *profile);

/* The size of an on-chip buffer; 0 if the product lacks it. */
uint32_t ascsim_profile_buffer_bytes(const ascsim_profile *profile, ascsim_space space);

/* Every setting has a dotted key, such as `load3d.pad_word` or `apis.Mmad`. Returns NULL past the last. */
const char *ascsim_profile_key(size_t index);

/* What a key means, in one sentence; NULL for the `apis.` keys and for unknown ones. */
const char *ascsim_profile_key_help(const char *key);

/* A setting as the profile spells it, with lists joined by spaces; NULL for an unknown key. */
const char *ascsim_profile_text(const ascsim_profile *profile, const char *key);

/* A count, a size in bytes or a boolean; -1 for any other key. */
int64_t ascsim_profile_number(const ascsim_profile *profile, const char *key);

/* Whether the product lists `api` (a key without `apis.`) for these types: inputs first, the result last.
 * With no types, whether it lists the API at all. */
bool ascsim_profile_supports(const ascsim_profile *profile, const char *api, const ascsim_dtype *types,
                             size_t count);

ASCSIM_END_API

#endif
