// What the translator turns __shared__ and local variables into.

#pragma once

#include <type_traits>

#include "interface.h"

namespace cpu_runtime {

#ifdef __CUDACC_DEBUG__
constexpr bool isDebugBuild = true;
#else
constexpr bool isDebugBuild = false;
#endif

// Through an integer, since g++ refuses the direct cast if T is a __restrict__ pointer.
template <typename T>
CPU_RUNTIME_INLINE T& objectAt(void* address) {
    return *reinterpret_cast<T*>(std::uintptr_t(address));
}

// The second argument is only a reference for the device link to follow.
template <typename T, bool isAligned>
T& shared(const Declaration& declaration, char* reached = nullptr) {
    static_assert(sizeof(T) <= 49152, "a __shared__ variable may have at most 48 KiB");
    __asm__("" : : "r"(reached));
    return objectAt<T>(
        sharedMemory(sizeof(T), isAligned ? 256 : alignof(T), declaration, isDebugBuild));
}

template <typename T, bool>
T& dynamicShared(const Declaration& declaration) {
    return objectAt<T>(sharedMemory(0, 256, declaration));
}

// nvcc's optimiser aligns a local variable for the widest access to it. Under -G, that is up to
// luck.
constexpr std::size_t skewOf(std::size_t alignment) { return isDebugBuild ? alignment % 16 : 0; }

// Room for a local array, and around it: an overrun through a pointer lands there.
template <typename T, std::size_t alignment>
struct Guarded {
    static constexpr std::size_t gap = 256, start = gap + skewOf(alignment);
    CPU_RUNTIME_INLINE T& array() { return objectAt<T>(room + start); }
    alignas(64) char room[start + sizeof(T) + gap];
};

template <typename T>
constexpr Contents byDefault =
    std::is_trivially_default_constructible_v<T> ? Contents::Unwritten : Contents::Constructed;

template <typename T, std::size_t alignment>
CPU_RUNTIME_INLINE T& guard(Guarded<T, alignment>& guarded, T& original, bool hasValue,
                            const Declaration& declaration) {
    // Objects that copy themselves may point into themselves, and so cannot move.
    if constexpr (!std::is_trivially_copy_constructible_v<std::remove_all_extents_t<T>>)
        return original;
    const Contents contents = hasValue ? Contents::Written : byDefault<T>;
    if (contents != Contents::Unwritten)
        __builtin_memcpy((void*)&guarded.array(), (const void*)&original, sizeof(T));
    declareLocal(guarded.room + guarded.start, sizeof(T), guarded.gap, contents, declaration);
    return guarded.array();
}

template <std::size_t alignment, typename T>
CPU_RUNTIME_INLINE void unwritten(T& variable, const Declaration& declaration) {
    if constexpr (!std::is_empty_v<T>)
        declareLocal((const void*)__builtin_addressof(variable), sizeof(T), 0, byDefault<T>,
                     declaration, skewOf(alignment));
}

}  // namespace cpu_runtime
