/* Printing, dumps, assertions and profiling marks. */
#pragma once

#include "scalars.h"
#include "system_pipes.h"

#include <cassert>
#include <cstdio>

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
#define ASCSIM_DUMPS false
#else
#define ASCSIM_DUMPS true
#endif

namespace ascsim {

template <typename T> ascsim_value printed_value(T argument) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>)
        return {ASCSIM_NO_TYPE, reinterpret_cast<uintptr_t>(argument)};
    else if constexpr (std::is_enum_v<T>)
        return to_value(static_cast<std::underlying_type_t<T>>(argument));
    else if constexpr (std::is_same_v<T, long double>)
        return to_value(static_cast<double>(argument));
    else
        return to_value(argument);
}

template <typename... Arguments> int print(const char *format, Arguments... arguments) {
    const ascsim_value values[] = {printed_value(arguments)..., {}};
    return ASCSIM_DUMPS || !ascsim_in_kernel() ? ascsim_print(format, values, sizeof...(arguments)) : 0;
}

template <typename... Arguments>
[[noreturn]] void fail(ascsim_site at, const char *condition, const char *format = nullptr,
                       Arguments... arguments) {
    const ascsim_value values[] = {printed_value(arguments)..., {}};
    ascsim_fail_assertion(at, condition, format, values, sizeof...(arguments));
}

/* The C library's printf cannot take half, so the global namespace gets an overload for just that. */
namespace with_classes {
template <typename... Arguments>
std::enable_if_t<(std::is_class_v<Arguments> || ...), int> printf(const char *format,
                                                                  Arguments... arguments) {
    return print(format, arguments...);
}
} // namespace with_classes

namespace without_classes {
template <typename... Arguments>
std::enable_if_t<!(std::is_class_v<Arguments> || ...), int> printf(const char *format,
                                                                   Arguments... arguments) {
    return print(format, arguments...);
}
} // namespace without_classes

} // namespace ascsim

using ascsim::with_classes::printf;

namespace AscendC {

using ascsim::with_classes::printf;
using ascsim::without_classes::printf;

template <typename... Arguments> void PRINTF(const char *format, Arguments... arguments) {
    ascsim::print(format, arguments...);
}

[[noreturn]] inline void Trap(ASCSIM_AT) {
    ascsim::fail(at, nullptr);
}

/* Marks for the vendor's profiler. ascsim does not model time. */
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
inline void PrintTimeStamp(uint32_t) {}
template <pipe_t = PIPE_S> void MarkStamp(uint16_t) {}
template <pipe_t, uint16_t> void MarkStamp() {}

} // namespace AscendC

inline void asc_prof_start() {}
inline void asc_prof_stop() {}
inline void asc_time_stamp(uint32_t) {}
template <pipe_t = PIPE_S> void asc_mark_stamp(uint16_t) {}
template <pipe_t, uint16_t> void asc_mark_stamp() {}
#define TRACE_START(...) ((void)0)
#define TRACE_STOP(...) ((void)0)

[[noreturn]] inline void trap(ASCSIM_AT) {
    AscendC::Trap(at);
}

/* A pointer tells its own memory, so the names differ only for the reader. */
#define ASCSIM_DUMP(name)                                                                                    \
    template <typename T> void name(T *memory, uint32_t label, uint32_t count, ASCSIM_AT) {                  \
        if (ASCSIM_DUMPS)                                                                                    \
            ascsim_dump_tensor(at, ascsim_pointer_tensor(memory, ascsim::dtype_of<T>), label, count,         \
                               nullptr, 0);                                                                  \
    }
ASCSIM_DUMP(asc_dump)
ASCSIM_DUMP(asc_dump_gm)
ASCSIM_DUMP(asc_dump_ubuf)
ASCSIM_DUMP(asc_dump_l1buf)
ASCSIM_DUMP(asc_dump_cbuf)
#undef ASCSIM_DUMP

/* assert also takes a format and its arguments. */
#undef assert
#if defined(NDEBUG) || !ASCSIM_DUMPS
#define assert(...) ((void)0)
#else
#define assert(condition, ...)                                                                               \
    ((condition) ? (void)0 : ::ascsim::fail(ASCSIM_HERE, #condition, ##__VA_ARGS__))
#endif
#define ascendc_assert(...) assert(__VA_ARGS__)

/* The vendor's builds check these only in debug modes. ascsim always does. */
#define ASCENDC_ASSERT(condition, ...)                                                                       \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            __VA_ARGS__;                                                                                     \
            ::ascsim::fail(ASCSIM_HERE, #condition);                                                         \
        }                                                                                                    \
    } while (0)
#define ASCENDC_DEBUG_ASSERT(...) ASCENDC_ASSERT(__VA_ARGS__)
#define ASSERT(...) ((__VA_ARGS__) ? (void)0 : ::ascsim::fail(ASCSIM_HERE, #__VA_ARGS__))
#define KERNEL_LOG(level, format, ...) ((void)::ascsim::print("[" #level "] " format "\n", ##__VA_ARGS__))
#define KERNEL_LOG_INTERNAL(...) KERNEL_LOG(__VA_ARGS__)
#define DEBUG_CODE(...)
