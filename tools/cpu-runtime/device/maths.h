// What CUDA adds to math.h. library/engine/libm.cpp has the functions that a GPU has its own way.

#pragma once

#include <fenv.h>
#include <math.h>

#include "conversion.h"
#include "interface.h"

// Not templates, so that they come before std::min and std::max, which treat a NaN otherwise.
#define CPU_RUNTIME_EXTREMES(T, A, B, least, greatest) \
    inline T min(A a, B b) { return least; }           \
    inline T max(A a, B b) { return greatest; }
#define CPU_RUNTIME_WHOLE(T, A, B)                                   \
    CPU_RUNTIME_EXTREMES(T, A, B, (T)(a) < (T)(b) ? (T)(a) : (T)(b), \
                         (T)(a) > (T)(b) ? (T)(a) : (T)(b))
#define CPU_RUNTIME_SIGNS(T)                     \
    CPU_RUNTIME_WHOLE(T, T, T)                   \
    CPU_RUNTIME_WHOLE(unsigned T, unsigned T, T) \
    CPU_RUNTIME_WHOLE(unsigned T, T, unsigned T) \
    CPU_RUNTIME_WHOLE(unsigned T, unsigned T, unsigned T)
CPU_RUNTIME_SIGNS(int)
CPU_RUNTIME_SIGNS(long)
CPU_RUNTIME_SIGNS(long long)
CPU_RUNTIME_EXTREMES(float, float, float, fminf(a, b), fmaxf(a, b))
CPU_RUNTIME_EXTREMES(double, double, double, fmin(a, b), fmax(a, b))
CPU_RUNTIME_EXTREMES(double, float, double, fmin(double{a}, b), fmax(double{a}, b))
CPU_RUNTIME_EXTREMES(double, double, float, fmin(a, double{b}), fmax(a, double{b}))
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

namespace cpu_runtime {

// Where a function that rises from `least` to `most` has the value y.
inline double inverse(double (*rising)(double), double least, double most, double y) {
    if (y < least || y > most) return -NAN;
    if (!(least < y && y < most)) return y == least ? -INFINITY : y == most ? INFINITY : y;
    double low = -40, high = 40, middle = 0;
    for (; low < middle && middle < high && rising(middle) != y; middle = (low + high) / 2)
        (rising(middle) < y ? low : high) = middle;
    return middle;
}

}  // namespace cpu_runtime

// Defines name for double, and namef and name for float.
#define CPU_RUNTIME_MATH(name, result)                                                        \
    inline double name(double x) { return result; }                                           \
    inline float name##f(float x) { return cpu_runtime::withGpuNan<float>(name(double{x})); } \
    CPU_RUNTIME_FOR_FLOAT(name)
#define CPU_RUNTIME_FOR_FLOAT(name) \
    inline float name(float x) { return name##f(x); }

// Later versions of glibc have these themselves.
#if !__GLIBC_PREREQ(2, 42)
CPU_RUNTIME_MATH(rsqrt, 1 / sqrt(x))
#else
CPU_RUNTIME_FOR_FLOAT(rsqrt)
#endif
#if !__GLIBC_PREREQ(2, 41)
CPU_RUNTIME_MATH(sinpi, x == rint(x) ? 0 * x : sin(M_PI * remainder(x, 2)))
CPU_RUNTIME_MATH(cospi, __builtin_isinf(x) ? 0 * x : sinpi(0.5 - fabs(remainder(x, 2))))
#else
CPU_RUNTIME_FOR_FLOAT(sinpi)
CPU_RUNTIME_FOR_FLOAT(cospi)
#endif
CPU_RUNTIME_MATH(rcbrt, 1 / cbrt(x))
CPU_RUNTIME_MATH(normcdf, erfc(-x* M_SQRT1_2) / 2)
CPU_RUNTIME_MATH(normcdfinv, cpu_runtime::inverse(normcdf, 0, 1, x))
CPU_RUNTIME_MATH(erfinv, x == 0 ? x : cpu_runtime::inverse(erf, -1, 1, x))
CPU_RUNTIME_MATH(erfcinv, 0 - normcdfinv(x / 2) / M_SQRT2)
CPU_RUNTIME_MATH(erfcx, x < 100 ? double(expl(1.0L * x * x) * erfcl(x))
                                : M_2_SQRTPI / (2 * x + 1 / (x + 1 / x)))
CPU_RUNTIME_FOR_FLOAT(exp10)
CPU_RUNTIME_FOR_FLOAT(j0)
CPU_RUNTIME_FOR_FLOAT(j1)
CPU_RUNTIME_FOR_FLOAT(y0)
CPU_RUNTIME_FOR_FLOAT(y1)
inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
inline float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
inline float norm3df(float x, float y, float z) { return static_cast<float>(norm3d(x, y, z)); }
inline float rnorm3df(float x, float y, float z) { return 1 / norm3df(x, y, z); }
inline double rnorm3d(double x, double y, double z) { return 1 / norm3d(x, y, z); }
inline float norm4df(float x, float y, float z, float w) { return hypotf(norm3df(x, y, z), w); }
inline float rnorm4df(float x, float y, float z, float w) { return 1 / norm4df(x, y, z, w); }
inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) {
    return fabsf(y) > 0x1p126F ? x * copysignf(0, y) : x / y;
}
inline float __saturatef(float x) { return x > 0 ? fminf(x, 1) : 0; }

CPU_RUNTIME_INLINE void sincospi(double x, double* sine, double* cosine) {
    *sine = sinpi(x);
    *cosine = cospi(x);
}
CPU_RUNTIME_INLINE void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
CPU_RUNTIME_INLINE void sincospif(float x, float* sine, float* cosine) {
    *sine = sinpif(x);
    *cosine = cospif(x);
}

extern "C" {
float cpuRuntimeFast_sinf(float x);
float cpuRuntimeFast_cosf(float x);
float cpuRuntimeFast_tanf(float x);
float cpuRuntimeFast_powf(float x, float y);
void cpuRuntimeFast_sincosf(float x, float* sine, float* cosine);
}

// glibc declares these names, and does not export them.
#define __sinf cpuRuntimeFast_sinf
#define __cosf cpuRuntimeFast_cosf
#define __tanf cpuRuntimeFast_tanf
#define __powf cpuRuntimeFast_powf
#define __sincosf cpuRuntimeFast_sincosf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f

namespace cpu_runtime {

// Keeps the optimiser from moving arithmetic past a change of the rounding mode.
template <typename T>
T opaque(T value) {
    const volatile T copy = value;
    return copy;
}

template <int mode, typename Result, typename Operation, typename... Operands>
Result rounded(Operation operation, Operands... operands) {
    if constexpr (mode == FE_TONEAREST) return static_cast<Result>(operation(operands...));
    fesetround(mode);
    const Result result = opaque(static_cast<Result>(operation(opaque(operands)...)));
    fesetround(FE_TONEAREST);
    return result;
}

template <int mode, typename Integer, typename Real>
Integer toInteger(Real x) {
    x = mode == FE_UPWARD ? ceil(x) : mode == FE_DOWNWARD ? floor(x) : x;
#ifdef CPU_RUNTIME_CHECKS
    using Limits = std::numeric_limits<Integer>;
    if (!(x >= Real(Limits::min()) && x < Real(Limits::max()))) noteLostNumber(x);
#endif
    return converted<Integer>(mode == FE_TONEAREST ? rint(x) : x);
}

}  // namespace cpu_runtime

// Each of these comes in four roundings: __fadd_rn, __fadd_rz, __fadd_ru and __fadd_rd.
#define CPU_RUNTIME_ROUNDINGS(define, name, ...)                                               \
    define(name##_rn, FE_TONEAREST, __VA_ARGS__) define(name##_rz, FE_TOWARDZERO, __VA_ARGS__) \
        define(name##_ru, FE_UPWARD, __VA_ARGS__) define(name##_rd, FE_DOWNWARD, __VA_ARGS__)
#define CPU_RUNTIME_UNARY(name, mode, To, From, result)                       \
    template <typename T = From>                                              \
    To name(From x) {                                                         \
        return cpu_runtime::rounded<mode, To>([](T a) { return result; }, x); \
    }
#define CPU_RUNTIME_BINARY(name, mode, Real, result)                                 \
    template <typename T = Real>                                                     \
    Real name(Real x, Real y) {                                                      \
        return cpu_runtime::rounded<mode, T>([](T a, T b) { return result; }, x, y); \
    }
#define CPU_RUNTIME_FUSED(name, mode, Real)                                                        \
    template <typename T = Real>                                                                   \
    Real name(Real x, Real y, Real z) {                                                            \
        return cpu_runtime::rounded<mode, T>([](T a, T b, T c) { return fma(a, b, c); }, x, y, z); \
    }
#define CPU_RUNTIME_TO_INTEGER(name, mode, To, From) \
    template <typename = void>                       \
    To name(From x) {                                \
        return cpu_runtime::toInteger<mode, To>(x);  \
    }

#define CPU_RUNTIME_ARITHMETIC(letter, fused, T)                              \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_BINARY, __##letter##add, T, a + b)      \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_BINARY, __##letter##sub, T, a - b)      \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_BINARY, __##letter##mul, T, (a * b))    \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_BINARY, __##letter##div, T, a / b)      \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_UNARY, __##letter##rcp, T, T, 1 / a)    \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_UNARY, __##letter##sqrt, T, T, sqrt(a)) \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_FUSED, fused, T)
CPU_RUNTIME_ARITHMETIC(f, __fmaf, float)
CPU_RUNTIME_ARITHMETIC(d, __fma, double)
inline float __frsqrt_rn(float x) { return rsqrtf(x); }

#define CPU_RUNTIME_CONVERSIONS(name, Integer)                                      \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_TO_INTEGER, __float2##name, Integer, float)   \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_TO_INTEGER, __double2##name, Integer, double) \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_UNARY, __##name##2float, float, Integer, a)   \
    CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_UNARY, __##name##2double, double, Integer, a)
CPU_RUNTIME_CONVERSIONS(int, int)
CPU_RUNTIME_CONVERSIONS(uint, unsigned)
CPU_RUNTIME_CONVERSIONS(ll, long long)
CPU_RUNTIME_CONVERSIONS(ull, unsigned long long)
CPU_RUNTIME_ROUNDINGS(CPU_RUNTIME_UNARY, __double2float, float, double, a)
