// Integer intrinsics, reinterpreting casts, loads with cache hints, and clocks.

#pragma once

#include <time.h>

#include <type_traits>

#include "interface.h"

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }

inline unsigned long long __brevll(unsigned long long x) {
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; ++bit) reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }

inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
inline int __mul24(int a, int b) {
    const auto low = [](unsigned x) { return static_cast<unsigned>(int(x << 8) >> 8); };
    return static_cast<int>(low(a) * low(b));
}
inline int __mulhi(int a, int b) { return static_cast<int>(std::int64_t{a} * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) { return std::uint64_t{a} * b >> 32; }
inline long long __mul64hi(long long a, long long b) {
    return static_cast<long long>(__int128_t{a} * b >> 64);
}
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return __uint128_t{a} * b >> 64;
}

inline int __hadd(int a, int b) { return static_cast<int>((std::int64_t{a} + b) >> 1); }
inline int __rhadd(int a, int b) { return static_cast<int>((std::int64_t{a} + b + 1) >> 1); }
inline unsigned __uhadd(unsigned a, unsigned b) { return (std::uint64_t{a} + b) >> 1; }
inline unsigned __urhadd(unsigned a, unsigned b) { return (std::uint64_t{a} + b + 1) >> 1; }
inline unsigned __usad(unsigned a, unsigned b, unsigned c) { return (a > b ? a - b : b - a) + c; }
inline unsigned __sad(int a, int b, unsigned c) {
    return (a > b ? unsigned(a) - b : unsigned(b) - a) + c;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return (std::uint64_t{high} << 32 | low) << shift % 32 >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return static_cast<unsigned>((std::uint64_t{high} << 32 | low) >> shift % 32);
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
    return result;
}

inline int __dp4a(char4 a, char4 b, int sum) {
    return static_cast<int>(unsigned(sum) + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
}
inline unsigned __dp4a(uchar4 a, uchar4 b, unsigned sum) {
    return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
inline int __dp4a(int a, int b, int sum) {
    return __dp4a(cpu_runtime::bitCast<char4>(a), cpu_runtime::bitCast<char4>(b), sum);
}
inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
    return __dp4a(cpu_runtime::bitCast<uchar4>(a), cpu_runtime::bitCast<uchar4>(b), sum);
}

#define CPU_RUNTIME_BITS(name, From, To) \
    inline To name(From value) { return cpu_runtime::bitCast<To>(value); }
CPU_RUNTIME_BITS(__float_as_int, float, int)
CPU_RUNTIME_BITS(__float_as_uint, float, unsigned)
CPU_RUNTIME_BITS(__int_as_float, int, float)
CPU_RUNTIME_BITS(__uint_as_float, unsigned, float)
CPU_RUNTIME_BITS(__double_as_longlong, double, long long)
CPU_RUNTIME_BITS(__longlong_as_double, long long, double)
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
    return __longlong_as_double(static_cast<long long>(std::uint64_t(high) << 32 | unsigned(low)));
}

namespace cpu_runtime {

template <typename T, typename... Types>
constexpr bool isOneOf = (std::is_same_v<T, Types> || ...);

// Whether one instruction can load or store it.
template <typename T>
inline constexpr bool isWord =
    (std::is_arithmetic_v<T> && !isOneOf<T, bool, long double>) ||
    isOneOf<T, char2, char4, uchar2, uchar4, short2, short4, ushort2, ushort4, int2, int4, uint2,
            uint4, longlong2, ulonglong2, float2, float4, double2>;

}  // namespace cpu_runtime

template <typename T>
CPU_RUNTIME_INLINE std::enable_if_t<cpu_runtime::isWord<T>, T> __ldg(const T* address) {
#ifdef CPU_RUNTIME_CHECKS
    cpu_runtime::expectGlobal(address);
#endif
    return *address;
}
template <typename T>
CPU_RUNTIME_INLINE auto __ldcg(const T* address) -> decltype(__ldg(address)) {
    cpu_runtime::bypassCache(address);
    return *address;
}
template <typename T>
CPU_RUNTIME_INLINE void __stwb(T* address, std::enable_if_t<cpu_runtime::isWord<T>, T> value) {
    *address = value;
}
#define __ldca __ldg
#define __ldcs __ldg
#define __ldcv __ldcg
#define __ldlu __ldg
#define __stcg __stwb
#define __stcs __stwb
#define __stwt __stwb

// nvcc relies on these promises, so the checks test them.
#ifdef CPU_RUNTIME_CHECKS
#define __builtin_assume(condition) ((condition) ? void() : __builtin_unreachable())
#define __builtin_assume_aligned cpuRuntimeAssumeAligned
inline void* cpuRuntimeAssumeAligned(const void* pointer, size_t alignment, size_t offset = 0) {
    __builtin_assume((std::uintptr_t(pointer) - offset) % alignment == 0);
    return const_cast<void*>(pointer);
}
#else
#define __builtin_assume(condition) static_cast<void>(sizeof(condition))
#endif

// In a kernel the library's clock() counts cycles, as a GPU's does.
inline long long clock64() { return clock(); }
inline void __nanosleep(unsigned) { cpu_runtime::mayBeWaiting(); }
CPU_RUNTIME_INLINE void __trap() { cpu_runtime::trap(); }
