#include "footprint.h"

#include <utility>

namespace cpu_runtime {

void addToFootprint(Worker& worker, const Access& access) {
    const auto mix = [](std::uint64_t hash, std::uint64_t more) {
        return (hash ^ hash >> 29) * 0x9E3779B97F4A7C15 + more;
    };
    // What a launch allocates may lie elsewhere in each process.
    const Region& region = *access.region;
    const bool isOfLaunch = region.space == Space::Shared || region.space == Space::Local ||
                            region.space == Space::Heap;
    const std::uintptr_t base = isOfLaunch ? region.declaration.line : std::uintptr_t(region.start);
    const std::size_t offset = static_cast<const char*>(access.address) - region.start;
    const std::uint64_t hash = mix(mix(mix(access.site->key, worker.work().number), base), offset);
    // How often a flag is polled does not matter.
    if (access.kind == AccessKind::Plain || std::exchange(access.site->lastPoll, hash) != hash)
        worker.launch.ahead.footprint += mix(hash, 0) << 1;  // it stays odd
}

}  // namespace cpu_runtime
