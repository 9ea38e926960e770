#include "base/journal.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 29;
}

uint64_t journal_hash(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + i, MIN(8, size - i));
        hash = mix(hash, word);
    }
    return mix(hash, size);
}

journal_site journal_site_of(ascsim_site at, const char *name) {
    journal_site site = {.line = at.line};
    snprintf(site.file, sizeof site.file, "%s", at.file ? at.file : "");
    snprintf(site.name, sizeof site.name, "%s", name ? name : "");
    return site;
}

void journal_put(FILE *file, journal_type type, const void *record, size_t size, const void *data,
                 size_t data_size) {
    journal_head head = {type, round_up(size + data_size, 8)};
    flockfile(file);
    fwrite(&head, sizeof head, 1, file);
    fwrite(record, size, 1, file);
    if (data_size)
        fwrite(data, data_size, 1, file);
    fwrite(&(uint64_t){0}, head.bytes - size - data_size, 1, file);
    fflush(file);
    funlockfile(file);
}
