/* Built files, kept under a digest of everything that went into them. Processes may share the cache: an
 * entry appears whole, and what it holds never changes. */
#ifndef COMMON_CACHE_H
#define COMMON_CACHE_H

#include "common/words.h"

/* Start from {0}. */
typedef struct digest {
    unsigned __int128 state;
} digest;

void digest_add(digest *d, const void *bytes, size_t size);
void digest_add_words(digest *d, const words *list);

/* Adds where a program is, how large and how old. */
void digest_add_program(digest *d, const char *name);

/* ASCSIM_CACHE, else $XDG_CACHE_HOME/ascsim, else ~/.cache/ascsim; NULL if it cannot be written. */
const char *cache_folder(void);

/* Where the entry is or would be. The caller frees it. */
char *cache_path(const digest *key, const char *suffix);

/* Notes a use of the entry; false if there is none. */
bool cache_touch(const char *entry);

/* Both copy between an entry and another file. A failure only means that the work is done again. */
bool cache_fetch(const char *entry, const char *to);
bool cache_store(const char *from, const char *entry);

#endif
