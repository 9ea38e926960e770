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
