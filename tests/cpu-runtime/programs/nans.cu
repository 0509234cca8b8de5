// The sign of a NaN, which the host prints: first for floats, then for doubles.

#include <cmath>
#include <cstdio>

constexpr int count = 20;

template <typename T>
__global__ void makeNans(T* out, T zero, T two, T infinity, T nan) {
    T sine, cosine;
    sincos(infinity, &sine, &cosine);
    const T all[count] = {zero / zero, infinity - infinity, -(infinity * zero), sqrt(-two),
                          rsqrt(-two), log(-two), acos(two), pow(-two, 1 / two), fmod(two, zero),
                          fma(infinity, zero, two), sine, y0(-two), cospi(infinity), erfinv(two),
                          erfinv(-two), erfcinv(-two),
                          // These have no sign.
                          atanh(two), nan + two, two / nan, log(nan)};
    for (const T one : all) *out++ = one;
}

template <typename T>
bool printNans() {
    T* nans = nullptr;
    if (cudaMallocManaged(&nans, count * sizeof(T))) return false;
    makeNans<T><<<1, 1>>>(nans, 0, 2, INFINITY, NAN);
    if (cudaDeviceSynchronize()) return false;
    for (int i = 0; i < count; ++i)
        putchar(!std::isnan(nans[i]) ? '?' : std::signbit(nans[i]) ? '-' : '+');
    putchar('\n');
    return !cudaFree(nans);
}

int main() { return !printNans<float>() || !printNans<double>(); }
