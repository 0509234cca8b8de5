// What nvcc gives every .cu file unasked. Host files do not get it, so threadIdx fails there.

#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launch.h"

#define __forceinline__ inline
#define __launch_bounds__(...)

inline const dim3& gridDim = cpu_runtime::position.grid;
inline const dim3& blockDim = cpu_runtime::position.block;
inline const dim3& blockIdx = cpu_runtime::position.blockIndex;
inline const dim3& threadIdx = cpu_runtime::position.threadIndex;

template <typename A, typename B, typename T = std::common_type_t<A, B>>
std::enable_if_t<std::is_arithmetic_v<T>, T> min(A a, B b) {
    return T(b) < T(a) || a != a ? T(b) : T(a);  // a NaN loses, as in fmin
}

template <typename A, typename B, typename T = std::common_type_t<A, B>>
std::enable_if_t<std::is_arithmetic_v<T>, T> max(A a, B b) {
    return T(b) > T(a) || a != a ? T(b) : T(a);
}

inline float rsqrtf(float x) { return 1 / sqrtf(x); }

// Threads run one at a time, so every operation is atomic already.
template <typename T>
T atomicExch(T* address, std::common_type_t<T> value) {
    return std::exchange(*address, value);
}

template <typename T>
T atomicAdd(T* address, std::common_type_t<T> value) {
    return atomicExch(address, *address + value);
}

template <typename T>
T atomicMin(T* address, std::common_type_t<T> value) {
    return atomicExch(address, min(*address, value));
}

template <typename T>
T atomicMax(T* address, std::common_type_t<T> value) {
    return atomicExch(address, max(*address, value));
}

// These take no temporary, so the mistake of passing &symbol does not compile.
template <typename T>
cudaError_t cudaMemcpyToSymbol(T& symbol, const void* from, size_t bytes, size_t offset = 0) {
    return cpu_runtime::copySymbol(reinterpret_cast<char*>(&symbol) + offset, from, bytes,
                                   offset + bytes <= sizeof symbol);
}

template <typename T>
cudaError_t cudaMemcpyFromSymbol(void* to, T& symbol, size_t bytes, size_t offset = 0) {
    return cpu_runtime::copySymbol(to, reinterpret_cast<const char*>(&symbol) + offset, bytes,
                                   offset + bytes <= sizeof symbol);
}

// These need threads that run together, or separate host and device passes.
#pragma GCC poison __shared__ __syncthreads __syncwarp __managed__ __CUDA_ARCH__
