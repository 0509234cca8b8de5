// What rewrite.awk turns kernels and launches into, and the library behind them.

#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "include/cuda_runtime.h"  // by path, since CXXFLAGS may lead to the real one

namespace cpu_runtime {

struct Position {
    dim3 grid, block, blockIndex, threadIndex;
};
extern Position position;

// A kernel's body with a copy of its arguments.
struct Body {
    virtual ~Body() = default;
    virtual void runThread() const = 0;
};

using Unpacker = void (*)(void** args);

void configure(dim3 grid, dim3 block, std::size_t sharedBytes = 0, cudaStream_t stream = nullptr);
void enqueue(std::initializer_list<const volatile void*> pointers, const Body* ownedBody);
bool registerKernel(const void* kernel, Unpacker unpacker) noexcept;
cudaError_t copySymbol(void* to, const void* from, std::size_t bytes, bool fits);

template <typename Lambda>
void launch(std::initializer_list<const volatile void*> pointers, const Lambda& lambda) {
    struct LambdaBody : Body {
        Lambda lambda;
        explicit LambdaBody(const Lambda& lambda) : lambda(lambda) {}
        // Each thread gets its own copy of the parameters, which it may change.
        void runThread() const override { Lambda{lambda}(); }
    };
    enqueue(pointers, new LambdaBody(lambda));
}

template <typename... Params, std::size_t... index>
void callWith(void (*kernel)(Params...), [[maybe_unused]] void** args,
              std::index_sequence<index...>) {
    kernel(*static_cast<std::remove_cv_t<Params>*>(args[index])...);
}

template <typename... Params>
constexpr auto indicesOf(void (*)(Params...)) {
    return std::index_sequence_for<Params...>{};
}

// Naming this inside a kernel tells cudaLaunchKernel, before main, how to unpack its arguments.
template <auto kernel>
inline const bool registered =
    registerKernel(reinterpret_cast<const void*>(kernel),
                   [](void** args) { callWith(kernel, args, indicesOf(kernel)); });

}  // namespace cpu_runtime
