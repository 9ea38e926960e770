/* The host's field macros, for a program that fills in tiling data itself. They make the plain struct that a
 * kernel sees, with the host's accessors. */
#pragma once

#include "../kernel_tiling/kernel_tiling.h"

#include <cstddef>

// clang-format off
#define BEGIN_TILING_DATA_DEF(name)                                                                          \
    struct name {                                                                                            \
        size_t GetDataSize() const { return sizeof *this; }                                                  \
        void SaveToBuffer(void *buffer, size_t room) const {                                                 \
            __builtin_memcpy(buffer, this, room < sizeof *this ? room : sizeof *this);                       \
        }
#define TILING_DATA_FIELD_DEF(type, name)                                                                    \
        type name = {};                                                                                      \
        void set_##name(type value) { this->name = value; }                                                  \
        type get_##name() const { return name; }
#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                                         \
        type name[count] = {};                                                                               \
        void set_##name(const type *source) { __builtin_memcpy(this->name, source, sizeof this->name); }     \
        type *get_##name() { return name; }
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) alignas(8) type name = {};
#define END_TILING_DATA_DEF };
#define REGISTER_TILING_DATA_CLASS(op, name)
// clang-format on
