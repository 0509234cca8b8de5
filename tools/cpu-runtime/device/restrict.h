// What the translator adds for a __restrict__ pointer, so that the checks can hold it to its
// promise.

#pragma once

#include <type_traits>

#include "interface.h"

#ifdef CPU_RUNTIME_RESTRICT_KERNELS
struct cpuRuntimeRestrictsKernels;  // tells the translator of nvcc's -restrict
#endif

namespace cpu_runtime {

// The translator knows no types, so it also names variables that hold none.
template <typename T>
constexpr std::size_t restrictedPointersIn = 0;
template <typename T>
constexpr std::size_t restrictedPointersIn<T* __restrict> = 1;
template <typename T>
constexpr std::size_t restrictedPointersIn<T* const __restrict> = 1;
template <typename T, std::size_t size>
constexpr std::size_t restrictedPointersIn<T* __restrict (&)[size]> = size;  // as guard() leaves it

// Only the library builds the Declaration, since the checks would watch that.
template <typename T, Promiser kind>
CPU_RUNTIME_INLINE void promise(std::uintptr_t variable, const char* name, const char* file,
                                int line) {
    constexpr bool isImplied = kind == Promiser::Flag && std::is_pointer_v<T>;
    for (std::size_t i = 0; i < (isImplied ? 1 : restrictedPointersIn<T>); ++i) {
        const std::uintptr_t element = variable + i * sizeof(void*);
        makePromise(element, element, kind, name, file, line);
    }
}

// A reference has no address of its own, so it is known by its frame and an odd number.
template <Promiser kind, std::size_t number, typename T>
CPU_RUNTIME_INLINE constexpr T& promised(T& reference, const char* name, const char* file,
                                         int line) {
    T* pointer = __builtin_addressof(reference);
    if (!__builtin_is_constant_evaluated()) {
        const auto identity = std::uintptr_t(__builtin_frame_address(0)) - (2 * number + 1);
        makePromise(std::uintptr_t(&pointer), identity, kind, name, file, line);
    }
    return *pointer;
}

// The left side of an assignment, which renews the promise.
template <typename T>
struct Assignee {
    CPU_RUNTIME_INLINE constexpr T& operator=(T value) && {
        variable = value;
        if (!__builtin_is_constant_evaluated())
            promise<T, Promiser::Block>(std::uintptr_t(&variable), name, file, line);
        return variable;
    }
    T& variable;
    const char *name, *file;
    int line;
};
template <typename T>
CPU_RUNTIME_INLINE constexpr decltype(auto) assignee(T& variable, const char* name,
                                                     const char* file, int line) {
    if constexpr (restrictedPointersIn<T> == 1) {
        return Assignee<T>{variable, name, file, line};
    } else {
        return variable;
    }
}

CPU_RUNTIME_INLINE constexpr bool beginScope() {
    if (!__builtin_is_constant_evaluated()) beginPromises();
    return true;
}

}  // namespace cpu_runtime

// For the attribute `cleanup`, since a constexpr function may have no variable with a destructor.
CPU_RUNTIME_INLINE constexpr void cpuRuntimeEndScope(bool*) {
    if (!__builtin_is_constant_evaluated()) cpu_runtime::endPromises();
}
