// What device code calls in place of some of libc, and of new and delete.

#include <cstdlib>
#include <ctime>

#include "../checks/calls.h"
#include "../checks/findings.h"
#include "../checks/views.h"

using namespace cpu_runtime;

namespace {

struct Heap {
    std::size_t used;
    bool wasUsed;
};

// An H100 spends at least this much of its heap on an allocation.
std::size_t costOf(std::size_t bytes) { return (bytes < 64 ? 80 : bytes + 16) / 16 * 17; }

CallStack cheapCallStack(const void* code) {
    CallStack stack{code};
    const auto& calls = running->fiber->checks->calls;
    for (std::size_t i = calls.size(); i-- > 0 && stack.size() < 8;)
        stack.push_back(calls[i].caller);
    return stack;
}

void* allocateInKernel(size_t bytes, const void* caller) {
    const std::size_t limit = process().limits[cudaLimitMallocHeapSize];
    Heap& heap = theOne<Heap>();
    heap.wasUsed = true;
    Worker& worker = *running;
    if (!worker.checks) return bytes < limit ? std::malloc(bytes) : nullptr;
    if (bytes < limit && heap.used + costOf(bytes) <= limit) {
        heap.used += costOf(bytes);
        worker.launch.loop = {};
        const Region* region = allocate(bytes + (bytes == 0), Space::Heap, cheapCallStack(caller));
        prepareSmallRegions();
        // A warp's threads all hold their memory before any gives it back, as on a GPU.
        if (worker.block->threads.size() > 1) converge(caller);
        return region ? region->start : nullptr;
    }
    if (worker.launch.trial) return nullptr;
    const std::string cause = format(
        "The heap has %zu bytes. Raise cudaLimitMallocHeapSize before the first launch.", limit);
    if (bytes >= limit) {
        failure(cudaErrorMemoryAllocation, cause, "device-stack-or-heap");  // as sure as on a GPU
    } else if (isNewAt(caller)) {
        // Which threads go without, only a GPU can tell.
        report(inKernel(
            worker, "the device's heap is full",
            {thisThread(worker, format("asks for %zu bytes, and gets a null pointer", bytes)),
             cause},
            "device-stack-or-heap"));
    }
    return nullptr;
}

void freeInKernel(void* memory, const void* caller) {
    if (!running->checks) return std::free(memory);
    if (!memory) return;
    if (running->launch.trial) memory = const_cast<char*>(outOfView(static_cast<char*>(memory)));
    Region* region = regionAt(memory);
    if (!region || region->start != memory || region->space != Space::Heap || region->isFreed) {
        reportFault(*running, cudaErrorLaunchFailure, "a bad free",
                    "frees what no kernel has allocated, or frees it again", "use-after-free");
    }
    theOne<Heap>().used -= costOf(region->size);
    NOTIFY(*running, threadPaused(*running));  // nothing may look at it later
    release(*region, cheapCallStack(caller));
}

}  // namespace

bool cpu_runtime::wasHeapUsed() { return theOne<Heap>().wasUsed; }
void cpu_runtime::resetHeap() { theOne<Heap>() = {}; }

void cpu_runtime::trap() {
    reportFault(*running, cudaErrorLaunchFailure, "a trap", "calls __trap", "kernel-fault");
}

#define SAME_AS(name) __attribute__((alias("cpuRuntime_" #name)))

extern "C" {

// After malloc and free come new, new[], delete and delete[], by their mangled names.
void* cpuRuntime_malloc(size_t bytes) { return allocateInKernel(bytes, CPU_RUNTIME_CALLER); }
void cpuRuntime_free(void* memory) { freeInKernel(memory, CPU_RUNTIME_CALLER); }
void* cpuRuntime__Znwm(size_t bytes) SAME_AS(malloc);
void* cpuRuntime__Znam(size_t bytes) SAME_AS(malloc);
void cpuRuntime__ZdlPv(void* memory) SAME_AS(free);
void cpuRuntime__ZdaPv(void* memory) SAME_AS(free);
void cpuRuntime__ZdlPvm(void* memory) SAME_AS(free);
void cpuRuntime__ZdaPvm(void* memory) SAME_AS(free);

// It counts cycles, at cudaDevAttrClockRate. The processes of a trial must agree.
clock_t cpuRuntime_clock() {
    LaunchState& launch = running->launch;
    launch.loop = {};
    return launch.cycles = mayDepart(*running) ? 2 * nanoseconds() : launch.cycles + (1 << 20);
}

[[noreturn]] void cpuRuntime___assert_fail(const char* condition) {
    reportFault(*running, cudaErrorAssert, "a failed assertion",
                format("finds that %s is false", condition), "failed-device-assert");
}
}
