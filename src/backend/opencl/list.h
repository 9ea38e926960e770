/* An array that keeps its room when it is emptied. */
#ifndef OPENCL_LIST_H
#define OPENCL_LIST_H

#include "base/base.h"

#include <stdlib.h>
#include <string.h>

#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, room;                                                                                  \
    }

static inline void *list_grow(void *items, size_t *room, size_t needed, size_t size) {
    uint8_t *grown = must(realloc(items, 2 * needed * size));
    memset(grown + *room * size, 0, (2 * needed - *room) * size);
    *room = 2 * needed;
    return grown;
}

/* Appends `more` elements, and yields the address of the first. Room that is new holds zeros. */
#define EXTEND(list, more)                                                                                   \
    (UNLIKELY((list).count + (more) > (list).room)                                                           \
         ? (list).items = list_grow((list).items, &(list).room, (list).count + (more),                       \
                                    sizeof(__typeof__(*(list).items)))                                       \
         : NULL,                                                                                             \
     (list).count += (more), (list).items + (list).count - (more))

#endif
