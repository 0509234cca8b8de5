#include "footprint.h"

#include <utility>

namespace cpu_runtime {
namespace {

// What a launch allocates may lie elsewhere in each process, so it gets a number at its first use.
std::uintptr_t identify(Worker& worker, Region& region) {
    if (region.space == Space::Local) return 0;  // a thread reaches only its own
    if (region.space != Space::Shared && region.space != Space::Heap)
        return std::uintptr_t(region.start);
    if (region.shadow.number == 0) region.shadow.number = ++worker.launch.common->numberedRegions;
    return region.shadow.number;
}

}  // namespace

void addToFootprint(Worker& worker, const Access& access) {
    const auto mix = [](std::uint64_t hash, std::uint64_t more) {
        return (hash ^ hash >> 29) * 0x9E3779B97F4A7C15 + more;
    };
    Region& region = *access.region;
    const std::uintptr_t base = identify(worker, region);
    const std::size_t offset = static_cast<const char*>(access.address) - region.start;
    const std::uint64_t hash = mix(mix(mix(access.site->key, worker.work().number), base), offset);
    // How often a flag is polled does not matter.
    if (access.kind == AccessKind::Plain || std::exchange(access.site->lastPoll, hash) != hash)
        worker.launch.ahead.footprint += mix(hash, 0) << 1;  // it stays odd
}

}  // namespace cpu_runtime
