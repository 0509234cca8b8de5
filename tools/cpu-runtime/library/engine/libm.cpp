// The functions of libm whose result on a GPU differs by more than the last digits.

#include <cmath>

#include "../../device/conversion.h"

namespace {

// A GPU puts -0 below +0, and a NaN loses.
template <typename Real>
Real least(Real a, Real b) {
    return a < b || __builtin_isnan(b) || (a == b && std::signbit(a)) ? a : b;
}
template <typename Real>
Real greatest(Real a, Real b) {
    return a > b || __builtin_isnan(b) || (a == b && std::signbit(b)) ? a : b;
}

// libm's NaN for an argument that is out of range has a sign that depends on the processor.
template <typename... Real>
double withNan(double nan, double (*function)(Real...), Real... x) {
    const double result = function(x...);
    return std::isnan(result) && !(std::isnan(x) || ...) ? nan : result;
}

// The fast functions first round the angle to a float of whole turns, toward zero.
double roundedAngle(float x) {
    const double turns = double{x} * 0.15915494F;
    const float nearest = float(turns);
    const float rounded =
        std::fabs(nearest) > std::fabs(turns) ? std::nextafter(nearest, 0.F) : nearest;
    return 2 * M_PI * std::remainder(double{rounded}, 1);
}

}  // namespace

#define TO_INTEGER(name, Integer, rounding)                       \
    Integer cpuRuntime_##name(double x) {                         \
        return cpu_runtime::converted<Integer>(std::rounding(x)); \
    }                                                             \
    Integer cpuRuntime_##name##f(float x) {                       \
        return cpu_runtime::converted<Integer>(std::rounding(x)); \
    }

#define WITH_NAN(name, nan) \
    double cpuRuntime_##name(double x) { return withNan(nan, ::name, x); }

extern "C" {

WITH_NAN(sqrt, -NAN)
WITH_NAN(log, -NAN)
WITH_NAN(log2, -NAN)
WITH_NAN(log10, -NAN)
WITH_NAN(log1p, -NAN)
WITH_NAN(sin, -NAN)
WITH_NAN(cos, -NAN)
WITH_NAN(tan, -NAN)
WITH_NAN(acos, -NAN)
WITH_NAN(acosh, -NAN)
WITH_NAN(tgamma, -NAN)
WITH_NAN(y0, -NAN)
WITH_NAN(y1, -NAN)
WITH_NAN(atanh, NAN)
double cpuRuntime_pow(double x, double y) { return withNan(-NAN, ::pow, x, y); }
double cpuRuntime_fmod(double x, double y) { return withNan(-NAN, ::fmod, x, y); }
double cpuRuntime_remainder(double x, double y) { return withNan(-NAN, ::remainder, x, y); }
double cpuRuntime_fma(double x, double y, double z) { return withNan(-NAN, ::fma, x, y, z); }
float cpuRuntime_fminf(float a, float b) { return least(a, b); }
float cpuRuntime_fmaxf(float a, float b) { return greatest(a, b); }
double cpuRuntime_fmin(double a, double b) { return least(a, b); }
double cpuRuntime_fmax(double a, double b) { return greatest(a, b); }
TO_INTEGER(lrint, long, rint)
TO_INTEGER(llrint, long long, rint)
TO_INTEGER(lround, long, round)
TO_INTEGER(llround, long long, round)

// The fast intrinsics, such as __sinf. With --use_fast_math, they replace sinf and the like too.
float cpuRuntimeFast_sinf(float x) { return float(std::sin(roundedAngle(x))); }
float cpuRuntimeFast_cosf(float x) { return float(std::cos(roundedAngle(x))); }
float cpuRuntimeFast_tanf(float x) { return float(std::tan(roundedAngle(x))); }
float cpuRuntimeFast_powf(float x, float y) { return std::exp2(y * std::log2(x)); }
void cpuRuntimeFast_sincosf(float x, float* sine, float* cosine) {
    *sine = cpuRuntimeFast_sinf(x);
    *cosine = cpuRuntimeFast_cosf(x);
}
}
