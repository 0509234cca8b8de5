// Checks that an address is one that a kernel, or the host, may use.

#include <link.h>

#include <utility>

#include "../engine/registry.h"
#include "address_report.h"
#include "findings.h"
#include "uninitialised.h"

namespace cpu_runtime {
namespace {

// For dl_iterate_phdr: widens the span to the thread-local variables that it starts in.
int widenToThreadLocals(dl_phdr_info* object, std::size_t, void* data) {
    Span& span = *static_cast<Span*>(data);
    for (int i = 0; i < object->dlpi_phnum && object->dlpi_tls_data; ++i) {
        const auto& part = object->dlpi_phdr[i];
        const auto start = std::uintptr_t(object->dlpi_tls_data);
        if (part.p_type != PT_TLS || span.start - start >= part.p_memsz) continue;
        span.start = start;
        span.size = part.p_memsz;
        return 1;
    }
    return 0;
}

// The string literals and the like of device code, or the references to shared memory.
Span uncheckedSpanAt(const void* address) {
    Span span{std::uintptr_t(address), 0, nullptr, 0};
    forEachModule([&](const Module& module) {
        const std::size_t size = module.constantsEnd - module.constants;
        if (isWithin(address, module.constants, size))
            span = {std::uintptr_t(module.constants), size, nullptr, 0};
    });
    if (span.size == 0) dl_iterate_phdr(widenToThreadLocals, &span);
    return span;
}

// The memory around this address, if the thread may use it. Else an empty span.
CPU_RUNTIME_RARE Span locate(Worker& worker, const Access& access) {
    const std::uint32_t epoch = worker.launch.common->epoch;
    Region* region = sharedRegionAt(access.address);
    if (!region) region = regionAt(access.address);
    Span span = region ? Span{std::uintptr_t(region->start), region->size, region, 0}
                       : uncheckedSpanAt(access.address);
    span.epoch = epoch;
    if (!span.holds(access.address, access.size, epoch) || (region && region->isFreed)) {
        reportAddress(worker, access, region);
        return {};
    }
    if (region) prepareForKernel(*region);
    // An instruction either always writes or never does, so this holds for as long as its span.
    if (region && region->declaration.name) checkVariable(worker, access, *region);
    return span;
}

}  // namespace

void Addresses::launchStarted(Worker& worker) {
    LaunchState& launch = worker.launch;
    launch.common = &theOne<CommonState>();
    ++launch.common->epoch;
    prepareSmallRegions();
    if (launch.threadLocals.size != 0) return;
    launch.threadLocals.start = std::uintptr_t(&threadIdx);
    dl_iterate_phdr(widenToThreadLocals, &launch.threadLocals);
}

void Addresses::resumed(Worker& worker) { ++worker.launch.common->epoch; }

void Addresses::access(Worker& worker, Access& access) {
    CommonState& common = *worker.launch.common;
    Span& span = access.site->span;
    if (span.holds(access.address, access.size, common.epoch))
        return void(access.region = span.region);
    Span& recent = common.allocations[(std::uintptr_t(access.address) >> 10) % 1024];
    if (recent.holds(access.address, access.size, common.epoch))
        return void(access.region = recent.region);
    span = locate(worker, access);
    if (span.region && !span.region->declaration.name) recent = span;
    access.region = span.region;
}

void Addresses::stackAccess(Worker& worker, Access& access) {
    StackState& stack = *worker.fiber->checks;
    access.region = &stack.region;
    if (access.address < access.frame) return reportDeadLocal(worker, access);
    if (!stack.gaps.any()) return;
    const std::size_t offset = static_cast<const char*>(access.address) - stack.region.start;
    if (stack.gaps.at(offset, 1) || stack.gaps.at(offset + access.size - 1, 1))
        reportLocalOverrun(worker, access);
}

bool isUnchecked(const void* address) { return uncheckedSpanAt(address).size != 0; }

void prepareForKernel(Region& region) {
    if (region.space != Space::Shared) return prepare(region);
    if (std::exchange(region.isPrepared, true)) return;
    sharedMemoryInUse().push_back(&region);
    markUnwritten(region);
}

void regionChanged(Region& region) {
    region.shadow.drop();
    if (process().checks) ++theOne<CommonState>().epoch;
    noteFreed(region);
}

}  // namespace cpu_runtime
