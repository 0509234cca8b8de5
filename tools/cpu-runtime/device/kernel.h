// Describes a kernel to the library, from its type: Stub on the host side, Entry on the device's.

#pragma once

#include <type_traits>

#include "interface.h"

namespace cpu_runtime {

// A parameter's type as it stands in the type of its function.
template <typename T>
struct Unrestricted {
    using Type = T;
};
template <typename T>
struct Unrestricted<T* __restrict> {
    using Type = T*;
};
template <typename T>
using Bare = typename Unrestricted<std::remove_cv_t<T>>::Type;

// A GPU copies the bytes of an argument, and runs no constructor or destructor for a thread.
// The C++ ABI passes a class that has those as a pointer, so a pointer to the bytes will do.
template <typename Param>
struct Argument {
    using Value = std::remove_reference_t<Param>;
    static constexpr bool isReference = std::is_reference_v<Param>;
    static constexpr bool isPlain = std::is_trivially_copy_constructible_v<Value>;
    using Stored = std::conditional_t<isReference, Value*, std::remove_cv_t<Value>>;
    using Passed = std::conditional_t<isReference || isPlain, Param, void*>;

    CPU_RUNTIME_UNWATCHED static Argument takeFrom(const char*& packed) {
        Argument taken;
        for (char& byte : taken.bytes) byte = *packed++;
        return taken;
    }

    // The thread may change what it is passed, so that is a copy: made by the call, or in `own`.
    CPU_RUNTIME_UNWATCHED CPU_RUNTIME_INLINE decltype(auto) get(Argument&& own) {
        if constexpr (isReference) {
            return **reinterpret_cast<Stored*>(bytes);
        } else if constexpr (isPlain) {
            return *reinterpret_cast<Stored*>(bytes);
        } else {
            return __builtin_memcpy(own.bytes, bytes, sizeof bytes);
        }
    }

    CPU_RUNTIME_INLINE Argument() {}  // NOLINT: its bytes are set when they are needed
    alignas(Stored) char bytes[sizeof(Stored)];
};

template <typename Key, auto kernel, typename = decltype(kernel)>
struct Stub;
template <typename Key, auto kernel, typename = decltype(kernel)>
struct Entry;

template <typename Key, auto kernel, typename... Params, bool isNoexcept>
struct Stub<Key, kernel, void (*)(Params...) noexcept(isNoexcept)> {
    // Scalars come by value, since a reference cannot bind to one that is __restrict__.
    static void launch(
        std::conditional_t<std::is_scalar_v<Params>, Params, const Params&>... params) {
        void* args[] = {
            const_cast<void*>(static_cast<const volatile void*>(__builtin_addressof(params)))...,
            nullptr};
        launchConfigured(stub, args);
    }

    static constexpr std::size_t sizes[] = {sizeof(Argument<Params>)..., 0};
    static constexpr bool byReference[] = {Argument<Params>::isReference..., false};
    // Before the program's own static objects, which may launch it.
    [[gnu::init_priority(101)]] static inline const HostStub stub{
        reinterpret_cast<const void*>(kernel), Key::file, typeid(Key), sizes, byReference};
};

#ifdef __CUDA_ARCH__
template <typename Key, auto kernel, typename... Params, bool isNoexcept>
struct Entry<Key, kernel, void (*)(Params...) noexcept(isNoexcept)> {
    static constexpr Kernel describe(const char* name, unsigned maxThreads) {
        return {Key::file,
                &typeid(Key),
                name,
                maxThreads,
                (sizeof(Argument<Params>) + ... + 0),
                __CUDA_ARCH__ / 10,
                hasChecks,
                CPU_RUNTIME_FLUSH_TO_ZERO,
                runThreads};
    }

private:
#ifdef CPU_RUNTIME_CHECKS
    static constexpr bool hasChecks = true;
#define CPU_RUNTIME_LOOP CPU_RUNTIME_UNWATCHED
#else
    static constexpr bool hasChecks = false;
#define CPU_RUNTIME_LOOP __attribute__((flatten))  // the kernel is inlined into the loop
#endif

    CPU_RUNTIME_UNWATCHED static void runThreads([[maybe_unused]] const char* bytes) {
        // Braces, since only they take their arguments in order.
        struct InOrder {
            CPU_RUNTIME_UNWATCHED explicit InOrder(Argument<Params>... args) { loop(args...); }
        };
        InOrder{Argument<Params>::takeFrom(bytes)...};
    }

    CPU_RUNTIME_LOOP static void loop(Argument<Params>... args) {
        using Call = void (*)(typename Argument<Params>::Passed...);
        for (;; nextThread()) {
            for (unsigned x = threadIdx.x;;) {
                reinterpret_cast<Call>(reinterpret_cast<void (*)()>(kernel))(
                    args.get(Argument<Params>())...);
                if (++x >= rowEnd) break;
                const_cast<uint3&>(threadIdx).x = x;
            }
        }
    }
};
#endif

constexpr unsigned maxThreadsOf(unsigned threads = 1024, unsigned = 0, unsigned = 0) {
    return threads;
}

}  // namespace cpu_runtime
