/* Ascend C's keywords, and the call site that every instruction passes on. */
#pragma once

#include <ascsim/kernel.h>

#include <cstdint>
#include <type_traits>

#include "keywords.h"

namespace ascsim {

/* The tag keeps a user's braced argument from ever converting to a Site. */
struct Site : ascsim_site {
    enum class Tag {
        caller
    };
    constexpr explicit Site(Tag, const char *path, int number) : ascsim_site{path, number} {}
};

} // namespace ascsim

/* The last parameter of a forwarding function: `at`, which is the line of its caller. */
#define ASCSIM_AT                                                                                            \
    ::ascsim::Site at = ::ascsim::Site(::ascsim::Site::Tag::caller, __builtin_FILE(), __builtin_LINE())

/* The getter and the setter of `width` bits of a packed register. */
#define ASCSIM_BIT_FIELD(name, Type, word, shift, width)                                                     \
    Type Get##name() const {                                                                                 \
        return static_cast<Type>(word >> shift & ~0ULL >> (64 - width));                                     \
    }                                                                                                        \
    void Set##name(Type value) {                                                                             \
        word ^= (word ^ static_cast<uint64_t>(value) << shift) & ~0ULL >> (64 - width) << shift;             \
    }
