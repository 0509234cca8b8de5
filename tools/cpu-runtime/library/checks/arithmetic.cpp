// What device code calls for -fsanitize's checks of undefined behaviour.

#include <csignal>
#include <cstring>

#include "../../device/conversion.h"
#include "address_report.h"
#include "arithmetic.h"
#include "findings.h"
#include "trial.h"

using namespace cpu_runtime;

namespace {

// The layouts that the compiler describes things in.
struct Type {
    std::uint16_t kind, info;
    char name[1];

    unsigned bits() const { return kind == 0 ? 1U << (info >> 1) : info; }
    bool isSigned() const { return info & 1; }
};
struct Description {
    const char* file;
    std::uint32_t line, column;
    const Type* first;
    union {
        const Type* second;
        unsigned char alignmentLog;
    };
};

bool isChecked() { return running && running->checks && !running->launch.trial; }

// Whether the odd value here may be uninitialised memory's fault. Then that check knows whether it
// matters. In a trial, it notes the place.
bool mayBeGarbage(const void* code) {
    const std::uintptr_t place = std::uintptr_t(code) + running->fiber->checks->context;
    const LaunchState& launch = running->launch;
    if (launch.trial) return tellParent(*running, place), true;
    return launch.undefinedReads != 0 && launch.oddWithAnyGarbage.count(place) == 0;
}

void reportDifference(const char* title, const std::string& does, const std::string& advice) {
    reportNow(
        *running, Rank::Index, nullptr,
        inKernel(*running, title, {thisThread(*running, does), advice}, "number-does-not-fit"));
}

template <typename Integer, typename Real>
void compareConversions(const void* code, const Type& to, volatile Real x) {
    const auto onGpu = converted<Integer>(Real(x));
    noteLostNumber(x);
    if (onGpu == static_cast<Integer>(x) || !isNewAt(code)) return;
    reportDifference(
        "a number that does not fit its new type",
        format("converts %g to %s, which gives %.0Lf on a GPU and another value on a CPU",
               double(x), to.name, static_cast<long double>(onGpu)),
        "Clamp the number first, or use a conversion such as __float2int_rz.");
}

template <typename Real>
void checkConversion(const void* code, const Type& to, std::uintptr_t bits) {
    Real x;
    std::memcpy(&x, &bits, sizeof x);
    switch (to.isSigned() ? -int(to.bits()) : int(to.bits())) {
        case -8: return compareConversions<std::int8_t>(code, to, x);
        case 8: return compareConversions<std::uint8_t>(code, to, x);
        case -16: return compareConversions<std::int16_t>(code, to, x);
        case 16: return compareConversions<std::uint16_t>(code, to, x);
        case -32: return compareConversions<std::int32_t>(code, to, x);
        case 32: return compareConversions<std::uint32_t>(code, to, x);
        case -64: return compareConversions<std::int64_t>(code, to, x);
        default: return compareConversions<std::uint64_t>(code, to, x);
    }
}

// The compiler passes a number of up to 64 bits as it is, and a wider one by its address.
long double valueOf(const Type& type, std::uintptr_t handle) {
    if (type.bits() > 64 && handle != 0) return *bitCast<const __int128_t*>(handle);
    const unsigned unused = (64 - type.bits()) % 64;
    return std::int64_t(handle << unused) >> unused;
}

void reportOverflow(const void* code, const Description& about, std::uintptr_t a, char operation,
                    std::uintptr_t b) {
    if (!running || !running->checks) return;
    const Type& type = *about.first;
    const std::optional<double> lost = recentLostNumber(*running);
    // (1 << lane) - 1 and mask & -mask are how CUDA code works on bits, and nvcc wraps them round.
    const bool makesMask = operation == '-' && (a == 0 || valueOf(type, b) == 1);
    if (((makesMask || mayBeGarbage(code)) && !lost) || !isChecked() || !isNewAt(code)) return;
    const std::string does = format("computes %.0Lf %c %.0Lf, which does not fit in %s",
                                    valueOf(type, a), operation, valueOf(type, b), type.name);
    std::string advice = "nvcc assumes that this never happens, so a GPU may give any result. ";
    if (lost) {
        advice += format("The thread has just converted %g to an integer: clamp it first.", *lost);
    } else {
        advice += "Use a wider type, or an unsigned one if it is meant to wrap round.";
    }
    reportDifference("an integer overflow", does, advice);
}

}  // namespace

void cpu_runtime::noteLostNumber(double value) {
    if (isChecked()) running->launch.lostNumber = {value, running->launch.common->accesses};
}

// A GPU does the same, and a program may count on it. So the run goes on.
void cpu_runtime::noteHalfOverflow(double value) {
    static bool wasSeen;
    if (wasSeen || !isChecked() || mayBeGarbage(CPU_RUNTIME_CALLER)) return;
    const Lock lock;
    wasSeen = true;
    if (isIgnored("number-does-not-fit", callStack())) return;
    explainFailure(
        inKernel(*running, "a __half overflows",
                 {thisThread(*running, format("computes %g, which becomes infinity", value)),
                  "A __half holds at most 65504. Keep sums and squares in a float."},
                 "number-does-not-fit"));
}

std::optional<double> cpu_runtime::recentLostNumber(const Worker& worker) {
    const auto [value, time] = worker.launch.lostNumber;
    if (time == 0 || worker.launch.common->accesses - time >= 8) return {};
    return value;
}

extern "C" {

// The access that follows may tell more. But it may also be unwatched, and overwrite a loop's
// counter.
void cpuRuntime___ubsan_handle_out_of_bounds(const Description* about, std::intptr_t index) {
    // An array of one element may be the old way to end a struct with any number of them.
    if (!running || !running->checks || std::strstr(about->first->name, "[1]'")) return;
    Worker& worker = *running;
    if (worker.launch.trial) reportFault(worker, cudaSuccess, "", format("%td", index), "");
    if (!isNewAt(CPU_RUNTIME_CALLER)) return Verdict::threadPaused(worker);
    if (about->second->isSigned() && about->second->bits() == 32) index = int(index);
    suspect(worker, Rank::Index, nullptr,
            inKernel(worker, "an out-of-bounds index",
                     {thisThread(worker, format("uses index %td of an array of type %s", index,
                                                about->first->name))},
                     "out-of-range"));
}

void cpuRuntime___ubsan_handle_type_mismatch_v1(const Description* about, void* address) {
    if (running && running->checks && address)
        reportMisaligned(*running, address, size_t{1} << about->alignmentLog);
}

void cpuRuntime___ubsan_handle_shift_out_of_bounds(const Description* about, std::uintptr_t value,
                                                   std::intptr_t by) {
    if (!isChecked() || value == 0 || !isNewAt(CPU_RUNTIME_CALLER)) return;
    reportDifference("a shift by the width of the type or more",
                     format("shifts a number of %u bits by %d", about->first->bits(), int(by)),
                     "A GPU shifts every bit out, and a CPU does not. Shift a wider type, or treat "
                     "that case separately.");
}

void cpuRuntime___ubsan_handle_float_cast_overflow(const Description* about, std::uintptr_t value) {
    if (!isChecked() || about->second->kind != 0) return;
    if (about->first->bits() == 32)
        return checkConversion<float>(CPU_RUNTIME_CALLER, *about->second, value);
    checkConversion<double>(CPU_RUNTIME_CALLER, *about->second, value);
}

void cpuRuntime___ubsan_handle_load_invalid_value(const Description*, std::uintptr_t value) {
    const int byte = int(value & 0xFF);
    const bool isUnset = byte == 0xFE || byte == 0xAA;  // the patterns of g++ and clang++
    if (!running || !running->checks || isUnset || mayBeGarbage(CPU_RUNTIME_CALLER) ||
        !isNewAt(CPU_RUNTIME_CALLER))
        return;
    reportDifference("a bool that is neither false nor true",
                     format("reads a bool whose byte is %d", byte),
                     "A GPU and a CPU test it in different ways. Store only 0 or 1 in it.");
}

void cpuRuntime___ubsan_handle_builtin_unreachable() {
    reportFault(*running, cudaSuccess, "a promise to the compiler that does not hold",
                "breaks it, so nvcc may have removed code that this thread needs", "kernel-fault");
}

// Some compilers trap there by themselves, so crashes.cpp has the report.
void cpuRuntime___ubsan_handle_missing_return() { std::raise(SIGILL); }

#define OVERFLOW_HOOK(name, operation)                                                           \
    void cpuRuntime___ubsan_handle_##name##_overflow(const Description* about, std::uintptr_t a, \
                                                     std::uintptr_t b) {                         \
        reportOverflow(CPU_RUNTIME_CALLER, *about, a, operation, b);                             \
    }
OVERFLOW_HOOK(add, '+')
OVERFLOW_HOOK(sub, '-')
OVERFLOW_HOOK(mul, '*')
void cpuRuntime___ubsan_handle_divrem_overflow(const Description* about, std::uintptr_t a,
                                               std::uintptr_t b) {
    if (valueOf(*about->first, b) == 0) std::raise(SIGFPE);  // as x86-64 would, and Arm would not
    reportOverflow(CPU_RUNTIME_CALLER, *about, a, '/', b);
}
void cpuRuntime___ubsan_handle_negate_overflow(const Description* about, std::uintptr_t a) {
    reportOverflow(CPU_RUNTIME_CALLER, *about, 0, '-', a);
}

// With -ftrapv, g++ calls libgcc for some results, and that would abort where a bug is ignored.
#define WRAPPING(mode, Unsigned)                                                  \
    Unsigned cpuRuntime___addv##mode##3(Unsigned a, Unsigned b) { return a + b; } \
    Unsigned cpuRuntime___subv##mode##3(Unsigned a, Unsigned b) { return a - b; } \
    Unsigned cpuRuntime___mulv##mode##3(Unsigned a, Unsigned b) { return a * b; } \
    Unsigned cpuRuntime___negv##mode##2(Unsigned a) { return -a; }
WRAPPING(si, std::uint32_t)
WRAPPING(di, std::uint64_t)
WRAPPING(ti, __uint128_t)
}
