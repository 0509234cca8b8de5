// What -fsanitize=thread makes device code call, in place of that sanitizer's own library. Each
// hook turns into an event for the checks. cpu-nvcc points device code at cpuRuntime_NAME for NAME.

#include <cstring>

#include "../../device/conversion.h"
#include "../checks/address_report.h"
#include "../checks/findings.h"
#include "../checks/stacks.h"

using namespace cpu_runtime;

namespace {

// Most accesses are plain reads, so they get a copy of the checks with the other branches gone.
__attribute__((noinline, flatten)) void notifyPlainRead(Worker& worker, const void* address,
                                                        size_t size, const void* code,
                                                        const void* frame) {
    Access access{address, size, false, AccessKind::Plain, &siteAt(worker, code), nullptr, frame};
    NOTIFY_ALWAYS(access(worker, access));
    CommonState& common = *worker.launch.common;
    if (access.isRoutine) common.routine.add(address, size, common.epoch);
}

__attribute__((noinline, flatten)) void notifyAccess(Worker& worker, Access& access,
                                                     const void* code) {
    access.site = &siteAt(worker, code);
    NOTIFY_ALWAYS(access(worker, access));
}

__attribute__((noinline, flatten)) void notifyStackAccess(Worker& worker, const void* address,
                                                          size_t size, bool isWrite,
                                                          const void* frame) {
    Access access{address, size, isWrite, AccessKind::Plain, nullptr, nullptr, frame};
    NOTIFY_ALWAYS(stackAccess(worker, access));
}

bool isOnStack(const Worker& worker, const void* address) {
    return isWithin(address, worker.fiber->stack, worker.fiber->size);
}

// Inlined, so that the caller and the frame are those of the hook.
__attribute__((always_inline)) inline void watch(const void* address, size_t size, size_t alignment,
                                                 bool isWrite,
                                                 AccessKind kind = AccessKind::Plain) {
    Worker* worker = checked;
    if (!worker || size == 0) return;
    if (isOnStack(*worker, address)) {
        if (worker->fiber->checks->hasPromises)
            Promises::checkStack(*worker, {address, size, isWrite, kind}, CPU_RUNTIME_CALLER);
        // A wide write may be the copy of a struct, which Uninitialised follows.
        const void* frame = __builtin_dwarf_cfa();
        const bool matters = address < frame || size > (isWrite ? 4 : 16) ||
                             worker->fiber->checks->isMarked(address, size);
        if (matters && worker->fiber->checks->hasUnaligned)
            checkLocalAlignment(*worker, address, size < 16 ? alignment : 1);
        return matters ? notifyStackAccess(*worker, address, size, isWrite, frame) : void();
    }
    if (std::uintptr_t(address) - worker->launch.threadLocals.start <
        worker->launch.threadLocals.size)
        return;
    if (std::uintptr_t(address) % alignment != 0) reportMisaligned(*worker, address, alignment);
    if (!isWrite && kind == AccessKind::Plain) {
        CommonState& common = *worker->launch.common;
        if (common.routine.skips(address, size, common.epoch)) return;
        return notifyPlainRead(*worker, address, size, CPU_RUNTIME_CALLER, __builtin_dwarf_cfa());
    }
    Access access{address, size, isWrite, kind, nullptr, nullptr, __builtin_dwarf_cfa()};
    notifyAccess(*worker, access, CPU_RUNTIME_CALLER);
}

__attribute__((always_inline)) inline void watchAtomic(const void* address, size_t size,
                                                       Atomic operation, Scope scope,
                                                       Merging merging = Merging::Never) {
    Worker* worker = checked;
    if (!worker) return;
    if (isOnStack(*worker, address)) {
        reportFault(*worker, cudaErrorLaunchFailure, "an atomic on a local variable",
                    "uses an atomic on its own variable; only global and shared memory have them",
                    "illegal-address");
    }
    if (std::uintptr_t(address) % size != 0) reportMisaligned(*worker, address, size);
    const bool isScoped = scope == Scope::Block && !sharedRegionAt(address);
    Access access{address,
                  size,
                  true,
                  isScoped                   ? AccessKind::InBlock
                  : operation == Atomic::Add ? AccessKind::Add
                                             : AccessKind::Signal,
                  nullptr,
                  nullptr,
                  __builtin_dwarf_cfa(),
                  operation == Atomic::Exchange,
                  operation == Atomic::CompareSwap,
                  merging};
    notifyAccess(*worker, access, CPU_RUNTIME_CALLER);
    worker->launch.atomic = access;
}

// What the block reads next comes from memory.
void dropCache() {
    if (running) NOTIFY(*running, cacheDropped(*running));
}

// The compiler's own atomics, as in cuda::atomic. One that releases brings its own fence.
template <typename T, typename Change>
__attribute__((always_inline)) inline T update(T* address, int order, Atomic operation,
                                               Change change) {
    const bool isWatched = checked && !isOnStack(*running, address);
    if (order >= __ATOMIC_RELEASE) fence(Scope::Device);
    if (isWatched) watchAtomic(address, sizeof(T), operation, Scope::Device);
    T old = __atomic_load_n(address, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(address, &old, change(old), true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED)) {
    }
    if (isWatched) afterAtomic(old != change(old));
    if (order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE) dropCache();
    if (!checked) mayBeWaiting();
    return old;
}

}  // namespace

void cpu_runtime::beforeAtomic(const void* address, size_t size, Atomic operation, Scope scope,
                               Merging merging) {
    watchAtomic(address, size, operation, scope, merging);
}

void cpu_runtime::afterAtomic(bool changed) {
    NOTIFY(*running, atomicDone(*running, changed));
    if (!changed) mayBeWaiting();
}

void cpu_runtime::expectGlobal(const void* address) {
    if (!checked) return;
    if (!isOnStack(*running, address)) return checkLdg(*running, address, CPU_RUNTIME_CALLER);
    reportFault(*running, cudaErrorInvalidAddressSpace, "__ldg on a local variable",
                "reads its own variable by a call that is only for global memory",
                "illegal-address");
}

void cpu_runtime::noteIteration() {
    if (checked) NOTIFY_ALWAYS(loopedAgain(*checked, CPU_RUNTIME_CALLER, __builtin_dwarf_cfa()));
}

void cpu_runtime::bypassCache(const void* address) {
    dropCache();
    if (checked) checked->launch.promises.uncached = address;
}

void cpu_runtime::atomicResultIgnored() {
    if (running) NOTIFY(*running, atomicResultIgnored(*running));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names
#define HOOK(name) cpuRuntime_##name
#define SAME_AS(name) __attribute__((alias("cpuRuntime_" #name)))
#define ACCESS_HOOKS(prefix, size, alignment, kind)          \
    void HOOK(__tsan_##prefix##read##size)(void* at) {       \
        watch(at, size, alignment, false, AccessKind::kind); \
    }                                                        \
    void HOOK(__tsan_##prefix##write##size)(void* at) {      \
        watch(at, size, alignment, true, AccessKind::kind);  \
    }
// A struct of 16 bytes may need only 8; -fsanitize=alignment knows which do.
#define HOOKS_OF_SIZE(size)                                     \
    ACCESS_HOOKS(, size, (size - 1) % 8 + 1, Plain)             \
    ACCESS_HOOKS(volatile_, size, (size - 1) % 8 + 1, Volatile) \
    ACCESS_HOOKS(unaligned_, size, 1, Plain)                    \
    ACCESS_HOOKS(unaligned_volatile_, size, 1, Volatile)

#define UPDATE_HOOK(bits, T, name, operation, result)                     \
    T HOOK(__tsan_atomic##bits##_##name)(T * at, T value, int order) {    \
        return update(at, order, Atomic::operation,                       \
                      [=]([[maybe_unused]] T old) { return T(result); }); \
    }
#define ATOMIC_HOOKS(bits, T)                                                                  \
    T HOOK(__tsan_atomic##bits##_load)(T * at, int order) {                                    \
        watch(at, sizeof(T), sizeof(T), false, AccessKind::Signal);                            \
        if (order != __ATOMIC_RELAXED) dropCache();                                            \
        mayBeWaiting();                                                                        \
        return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                          \
    }                                                                                          \
    T HOOK(__tsan_atomic##bits##_compare_exchange_val)(T * at, T wanted, T value, int order) { \
        return update(at, order, Atomic::CompareSwap,                                          \
                      [=](T old) { return old == wanted ? value : old; });                     \
    }                                                                                          \
    bool HOOK(__tsan_atomic##bits##_compare_exchange_strong)(T * at, T * expected, T value,    \
                                                             int order) {                      \
        const T wanted = *expected;                                                            \
        *expected = update(at, order, Atomic::CompareSwap,                                     \
                           [=](T old) { return old == wanted ? value : old; });                \
        return *expected == wanted;                                                            \
    }                                                                                          \
    bool HOOK(__tsan_atomic##bits##_compare_exchange_weak)(T*, T*, T, int)                     \
        SAME_AS(__tsan_atomic##bits##_compare_exchange_strong);                                \
    T HOOK(__tsan_atomic##bits##_store)(T*, T, int) SAME_AS(__tsan_atomic##bits##_exchange);   \
    UPDATE_HOOK(bits, T, exchange, Exchange, value)                                            \
    UPDATE_HOOK(bits, T, fetch_add, Add, old + value)                                          \
    UPDATE_HOOK(bits, T, fetch_sub, Add, old - value)                                          \
    UPDATE_HOOK(bits, T, fetch_and, MinMax, (old & value))                                     \
    UPDATE_HOOK(bits, T, fetch_or, MinMax, old | value)                                        \
    UPDATE_HOOK(bits, T, fetch_xor, Add, old ^ value)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

HOOKS_OF_SIZE(1)
HOOKS_OF_SIZE(2)
HOOKS_OF_SIZE(4)
HOOKS_OF_SIZE(8)
HOOKS_OF_SIZE(16)
ATOMIC_HOOKS(8, uint8_t)
ATOMIC_HOOKS(16, uint16_t)
ATOMIC_HOOKS(32, uint32_t)
ATOMIC_HOOKS(64, uint64_t)

void HOOK(__tsan_init)() {}
void HOOK(__tsan_ignore_thread_begin)() {}
void HOOK(__tsan_ignore_thread_end)() {}
void HOOK(__tsan_atomic_signal_fence)() {}
void HOOK(__tsan_atomic_thread_fence)() { fence(Scope::Device); }
void HOOK(__tsan_read_range)(void* at, size_t size) { watch(at, size, 1, false); }
void HOOK(__tsan_write_range)(void* at, size_t size) { watch(at, size, 1, true); }
void HOOK(__tsan_vptr_read)(void* at) {
    watch(at, sizeof at, 1, false);
    watch(*static_cast<void**>(at), sizeof at, 1, false);  // clang reports no read of the vtable
}
void HOOK(__tsan_vptr_update)(void* at) { watch(at, sizeof at, 1, true); }

__attribute__((flatten)) void HOOK(__tsan_func_entry)(const void* caller) {
    if (checked) enterFunction(*checked, CPU_RUNTIME_CALLER, caller);
}
__attribute__((flatten)) void HOOK(__tsan_func_exit)() {
    if (checked) leaveFunction(*checked);
}

void* HOOK(memmove)(void* to, const void* from, size_t size) {
    watch(to, size, 1, true);
    watch(from, size, 1, false);
    return std::memmove(to, from, size);
}
void* HOOK(memset)(void* to, int value, size_t size) {
    watch(to, size, 1, true);
    return std::memset(to, value, size);
}
void* HOOK(memcpy)(void* to, const void* from, size_t size) {
    if (checked && to != from && isWithin(to, from, size)) {
        reportFault(*checked, cudaSuccess, "a copy whose source and destination overlap",
                    "calls memcpy, which on a GPU overwrites bytes before it has read them",
                    "racing-writes");
    }
    watch(to, size, 1, true);
    watch(from, size, 1, false);
    return std::memmove(to, from, size);
}
void* HOOK(__tsan_memcpy)(void*, const void*, size_t) SAME_AS(memcpy);
void* HOOK(__tsan_memmove)(void*, const void*, size_t) SAME_AS(memmove);
void* HOOK(__tsan_memset)(void*, int, size_t) SAME_AS(memset);

// Functions of libm that store a result through a pointer.
void HOOK(sincosf)(float x, float* sine, float* cosine) {
    watch(sine, sizeof x, sizeof x, true), *sine = withGpuNan(__builtin_sinf(x));
    watch(cosine, sizeof x, sizeof x, true), *cosine = withGpuNan(__builtin_cosf(x));
}
double HOOK(sin)(double), HOOK(cos)(double);  // libm.cpp
void HOOK(sincos)(double x, double* sine, double* cosine) {
    watch(sine, sizeof x, sizeof x, true), *sine = HOOK(sin)(x);
    watch(cosine, sizeof x, sizeof x, true), *cosine = HOOK(cos)(x);
}
}
