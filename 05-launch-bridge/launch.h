// launch(kernel, config, args...): one type-checked kernel launch for nvcc, g++ and clang++.

#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

struct LaunchConfig {
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
};

// These functions are static because their code depends on the compiler: the linker must not
// take one version for the other.

// Called with Params spelled out, so the arguments arrive converted to the kernel's own types.
template <typename... Params>
static void launchConverted(void (*kernel)(Params...), const LaunchConfig& config,
                            Params... params) {
#ifdef __CUDACC__
    kernel<<<config.grid, config.block, config.sharedBytes, config.stream>>>(params...);
#else
    void* args[] = {&params..., nullptr};  // the null keeps the array from being empty
    cudaLaunchKernel(reinterpret_cast<const void*>(kernel), config.grid, config.block, args,
                     config.sharedBytes, config.stream);
#endif
    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
        throw std::runtime_error(std::string("launching a kernel: ") + cudaGetErrorString(error) +
                                 " (error " + std::to_string(error) + ")");
    }
}

// Queues the kernel, or throws std::runtime_error. It does not wait for the kernel to run.
template <typename... Params, typename... Args>
static void launch(void (*kernel)(Params...), const LaunchConfig& config, Args&&... args) {
    // One branch for each mistake, so that it gives one error and not a page of them.
    if constexpr (sizeof...(Args) != sizeof...(Params)) {
        static_assert(sizeof...(Args) == sizeof...(Params),
                      "launch: wrong number of arguments for this kernel");
    } else if constexpr (!(std::is_convertible_v<Args, Params> && ...)) {
        static_assert((std::is_convertible_v<Args, Params> && ...),
                      "launch: an argument does not convert to the type of its parameter");
    } else {
        static_assert((std::is_trivially_copyable_v<Params> && ...),
                      "launch: every kernel parameter must be trivially copyable");
        launchConverted<Params...>(kernel, config, std::forward<Args>(args)...);
    }
}
