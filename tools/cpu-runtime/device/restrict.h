// What the translator adds for a __restrict__ pointer, so that the checks can hold it to its
// promise.

#pragma once

#include <type_traits>

#include "interface.h"

#ifdef CPU_RUNTIME_RESTRICT_KERNELS
struct cpuRuntimeRestrictsKernels;  // tells the translator of nvcc's -restrict
#endif

namespace cpu_runtime {

template <typename T>
constexpr bool isRestrictedPointer = false;
template <typename T>
constexpr bool isRestrictedPointer<T* __restrict> = true;

template <typename T>
constexpr bool isRestrictedReference = false;
template <typename T>
constexpr bool isRestrictedReference<T& __restrict> = true;
template <typename T>
constexpr bool isRestrictedReference<T&& __restrict> = true;

// The translator knows no types, so it also names variables that are no such pointers. Only the
// library builds the Declaration, since the checks would watch that.
template <typename T, Promiser kind>
CPU_RUNTIME_INLINE void promise(std::uintptr_t variable, const char* name, const char* file,
                                int line) {
    static_assert(!isRestrictedReference<T>,
                  "the checks follow a __restrict__ reference only as `T& __restrict__ name`, in "
                  "a parameter or a statement of its own");
    // guard() turns an array into a reference to one.
    using Value = std::conditional_t<std::is_array_v<std::remove_reference_t<T>>,
                                     std::remove_reference_t<T>, T>;
    using Element = std::remove_cv_t<std::remove_all_extents_t<Value>>;
    if constexpr (isRestrictedPointer<Element> ||
                  (kind == Promiser::Flag && std::is_pointer_v<T>)) {
        for (unsigned offset = 0; offset < unsigned{sizeof(Value)}; offset += sizeof(void*))
            makePromise(variable + offset, variable + offset, kind, name, file, line);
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

// The checks move a new value when its variable is read. clang++ does that for the result of an
// assignment only if it is volatile.
template <typename T>
CPU_RUNTIME_INLINE constexpr auto& assignee(T& variable) {
    return static_cast<std::conditional_t<isRestrictedPointer<T>, volatile T, T>&>(variable);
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
