/* What ascsim-cc rewrites launches, kernels and on-chip arrays into. It includes this before every source. */
#pragma once

#include <ascsim/host.h>

#include "base.h"

#ifdef ASCSIM_CUBE_VERSION
#include <typeinfo>
#endif

namespace ascsim {

/* <<<blocks, dynamic UB or nullptr, stream>>>. Launches finish at once, so streams need no order. */
class Launch : ascsim_host_launch {
public:
    template <typename... Rest> Launch(ascsim_site at, uint32_t count, const Rest &...) {
        site = at;
        blocks = count;
        ascsim_host_launch_begin(this);
    }
    Launch(const Launch &) = delete;
    ~Launch() { ascsim_host_launch_end(this); }
};

struct AnyPointer {
    void *pointer;
    template <typename T> operator T *() const { return static_cast<T *>(pointer); }
};

/* It takes its argument as the kernel would, by value. */
template <typename T> auto loosen(T argument) {
    if constexpr (std::is_same_v<T, void *>)
        return AnyPointer{argument};
    else
        return argument;
}

/* A kernel may change its parameters, so each block runs a copy. */
template <typename Body> void run_block(void *body) {
    Body copy = *static_cast<Body *>(body);
    copy();
}

template <typename Body>
void kernel(const char *name, ascsim_kernel_type type, bool stated, Body body, ASCSIM_AT) {
    const ascsim_kernel description = {name, run_block<Body>, type};
    ascsim_host_enter(at, &description, stated, &body);
}

#ifdef ASCSIM_CUBE_VERSION
/* The closure's type has the same name in both versions of the source, and so pairs them. */
template <typename Body> struct CubeVersion {
    static inline const bool added =
        ascsim_host_add_cube_version(typeid(Body).name(), sizeof(Body), run_block<Body>);
};

template <typename Body>
void kernel_per_core(const char *name, ascsim_kernel_type type, bool stated, Body body, ASCSIM_AT) {
    if constexpr (ASCSIM_CUBE_VERSION)
        static_cast<void>(&CubeVersion<Body>::added);
    const ascsim_kernel description = {name, run_block<Body>, type};
    ascsim_host_enter_versions(at, &description, stated, &body, typeid(Body).name(), sizeof(Body));
}
#endif

template <typename Config, auto... fields> inline constexpr Config constant = {fields...};

class OnChip {
public:
    OnChip(ascsim_space space, const void *identity, ASCSIM_AT)
        : at_(at), space_(space), identity_(identity) {}
    template <typename Array> operator Array &() const {
        return *static_cast<Array *>(ascsim_static_array(at_, space_, identity_, sizeof(Array)));
    }

private:
    ascsim_site at_;
    ascsim_space space_;
    const void *identity_;
};

} // namespace ascsim
