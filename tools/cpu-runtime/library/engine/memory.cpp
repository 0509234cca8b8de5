// Where allocations live. Each has unused gaps around it, and addresses that are not used again
// for a long while, so that an address tells which allocation a wrong access was meant for.

#include "memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "../checks/events.h"
#include "../report/report.h"

namespace cpu_runtime {
namespace {

constexpr std::size_t wideGap = 256 << 10, arenaSize = 32 << 20, hugePage = 2 << 20,
                      emptyArenasKept = 8;

// A stretch of addresses that allocations are cut from.
struct Arena {
    char* start;
    std::size_t size, used, liveCount;
    bool isOpenToHost;
};

struct Memory {
    std::map<const char*, Region> regions;  // by start
    std::map<const char*, Arena> arenas;
    Arena* current[2];  // for the device alone, and open to the host
    std::vector<const char*> emptyArenas, unprepared;
    std::size_t allocatedBytes;
    bool isAnyOpenToHost;

    std::vector<std::pair<char*, std::size_t>> opened;
    std::set<const Region*> exposed;
    std::uint64_t closings = 1;
};

Memory& memory() { return theOne<Memory>(); }

char* tryToMap(std::size_t bytes, int access, std::uintptr_t wanted = 0) {
    void* start = mmap(bitCast<void*>(wanted), bytes, access,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? nullptr : static_cast<char*>(start);
}

// Only the whole pages among these bytes.
void changePages(char* start, std::size_t bytes, int (*change)(void*, std::size_t, int), int how) {
    const auto page = std::size_t(getpagesize());
    const std::size_t skipped = roundUp(std::uintptr_t(start), page) - std::uintptr_t(start);
    if (bytes >= skipped + page) change(start + skipped, (bytes - skipped) / page * page, how);
}

// A variable has its pages to itself, since its gaps are as wide as one.
bool protectVariable(const Region& variable, int access) {
    char* page = variable.start - std::uintptr_t(variable.start) % getpagesize();
    return mprotect(page, variable.start + variable.size - page, access) == 0;
}

Arena* arenaOf(const void* address) {
    auto next = memory().arenas.upper_bound(static_cast<const char*>(address));
    if (next == memory().arenas.begin()) return nullptr;
    Arena& arena = (--next)->second;
    return isWithin(address, arena.start, arena.size) ? &arena : nullptr;
}

// Gives back the oldest arenas that hold only freed allocations.
void dropEmptyArenas(std::size_t kept) {
    Memory& all = memory();
    for (; all.emptyArenas.size() > kept; all.emptyArenas.erase(all.emptyArenas.begin())) {
        const Arena arena = all.arenas[all.emptyArenas[0]];
        all.regions.erase(all.regions.lower_bound(arena.start),
                          all.regions.lower_bound(arena.start + arena.size));
        watchPages(arena.start, arena.size, AnyReason, false);
        munmap(arena.start, arena.size);
        all.arenas.erase(arena.start);
    }
}

void noteIfEmpty(const Arena& arena) {
    if (arena.liveCount == 0 && &arena != memory().current[arena.isOpenToHost])
        memory().emptyArenas.push_back(arena.start);
}

Arena* arenaWithRoom(std::size_t bytes, bool isOpenToHost) {
    Arena*& current = memory().current[isOpenToHost];
    if (current && bytes <= current->size - current->used) return current;
    if (current) noteIfEmpty(*std::exchange(current, nullptr));
    const std::size_t size = roundUp(bytes, arenaSize);
    const bool isClosed = process().checks && !isOpenToHost;
    for (const std::size_t kept : {emptyArenasKept, std::size_t{0}}) {
        dropEmptyArenas(kept);
        char* start = tryToMap(size, isClosed ? PROT_NONE : PROT_READ | PROT_WRITE);
        if (!start) continue;
        watchPages(start, size, isClosed ? Always : WhileBusy);
        return current = &(memory().arenas[start] = {start, size, 0, 0, isOpenToHost});
    }
    return nullptr;
}

// Wide, so that even a wild index seldom reaches another allocation. It costs only addresses.
std::size_t gapFor(std::size_t bytes, Space space) {
    if (!process().checks || space == Space::Heap) return 256;
    const std::size_t least = memory().regions.size() < 256 ? wideGap : 2048;
    return roundUp(std::clamp(2 * bytes, least, arenaSize / 4), 256);
}

}  // namespace

// Rows of one array may lie between each other, as when a column is copied.
bool overlap(const Rows& to, const Rows& from) {
    for (std::size_t row = 0; row < to.height; ++row) {
        if (to[row] + to.width <= from.start || to[row] >= from.start + from.span()) continue;
        if (to[row] <= from.start) return true;
        const std::size_t column = (to[row] - from.start) % from.pitch;
        if (column < from.width || column + to.width > from.pitch) return true;
    }
    return false;
}

// A third of the machine leaves the program room for its host copies.
std::size_t deviceCapacity() {
    static const std::size_t bytes = std::size_t(sysconf(_SC_PHYS_PAGES)) * getpagesize() / 3;
    return bytes;
}

std::size_t allocatedBytes() { return memory().allocatedBytes; }

char* mapMemory(std::size_t bytes, std::uintptr_t wanted) {
    char* start = tryToMap(bytes, PROT_READ | PROT_WRITE, wanted);
    if (!start) outOfMemory();
    return start;
}

void outOfMemory() {
    giveUp(process().checks ? "out of memory for the checks; try --fast (CHECK=off in a lesson)"
                            : "out of memory for the threads of a block; see ulimit -v");
}

Region& addRegion(const Region& region) {
    Region& added = memory().regions[region.start] = region;
    added.time = ++process().time;
    memory().isAnyOpenToHost |= region.isOpenToHost();
    if (region.gap < 256 || region.declaration.name)
        watchPages(region.start, region.size, region.isOpenToHost() ? WhileBusy : Always);
    return added;
}

void removeRegion(Region& region) {
    if (memory().exposed.erase(&region)) protectVariable(region, PROT_READ | PROT_WRITE);
    regionChanged(region);
    memory().regions.erase(region.start);
}

Region* allocate(std::size_t bytes, Space space, const CallStack& stack) {
    if (bytes > deviceCapacity() - allocatedBytes()) return nullptr;
    Region region;
    region.gap = gapFor(bytes, space);
    region.size = bytes;
    region.space = space;
    region.allocated = stack;

    // free() reads the bytes before its pointer, so a closed page there catches it.
    const bool isFenced = region.isOpenToHost() && region.gap >= wideGap;
    const auto page = std::size_t(isFenced ? getpagesize() : 1);
    const std::size_t taken = roundUp(bytes, 512) + 2 * region.gap + (isFenced ? page : 0);
    Arena* arena = arenaWithRoom(taken, region.isOpenToHost());
    if (!arena) return nullptr;
    region.start = arena->start + roundUp(arena->used + region.gap, page);
    arena->used += taken;
    if (isFenced) mprotect(region.start - page, page, PROT_NONE);
    ++arena->liveCount;
    if (bytes >= hugePage) changePages(region.start, bytes, madvise, MADV_HUGEPAGE);
    memory().allocatedBytes += bytes;
    Region& added = addRegion(region);
    if (added.isOpenToHost()) {
        watchPages(added.start - added.gap, added.gap, Always);
        watchPages(added.start + bytes, added.gap, Always);
        prepare(added);  // the host may use it at once
    } else if (process().checks && region.gap < hugePage) {
        memory().unprepared.push_back(added.start);
    }
    return &added;
}

void release(Region& region, const CallStack& stack) {
    region.isFreed = true;
    region.freed = stack;
    regionChanged(region);
    char* const start = region.start - region.gap;
    const std::size_t bytes = region.size + 2 * region.gap;
    changePages(start, bytes, madvise, MADV_DONTNEED);
    if (process().checks && region.isOpenToHost()) {
        watchPages(start, bytes, Always);
        if (region.gap > 2048) changePages(start, bytes, mprotect, PROT_NONE);
    }
    memory().allocatedBytes -= region.size;
    Arena& arena = *arenaOf(region.start);
    --arena.liveCount;
    noteIfEmpty(arena);
}

void resetMemory() {
    const CallStack here = callStack();
    std::vector<Region*> registered;
    forEachRegion([&](Region& region) {
        if (region.space == Space::Registered) {
            registered.push_back(&region);
        } else if (!region.declaration.name) {
            if (region.isFreed) return;
            release(region, here);
            region.resetAt = process().time;
        } else if (region.isPrepared) {
            std::memset(region.start, 0, region.size);
            region.firstValue.copy(region.start, region.size);
        }
    });
    for (Region* region : registered) removeRegion(*region);
}

Region* regionBefore(const void* address) {
    auto next = memory().regions.upper_bound(static_cast<const char*>(address));
    return next == memory().regions.begin() ? nullptr : &(--next)->second;
}

Region* regionAt(const void* address) {
    auto next = memory().regions.upper_bound(static_cast<const char*>(address));
    if (next != memory().regions.begin()) {
        Region& before = std::prev(next)->second;
        if (isWithin(address, before.start, before.size + before.gap)) return &before;
    }
    return next != memory().regions.end() && address >= next->first - next->second.gap
               ? &next->second
               : nullptr;
}

Region* liveRegionAt(const void* address) {
    Region* region = regionAt(address);
    return region && !region->isFreed && region->holds(address, 1) ? region : nullptr;
}

void forEachRegion(Callback<void, Region&> visit) {
    for (auto& entry : memory().regions) visit(entry.second);
}

bool isInArena(const void* address) { return arenaOf(address) != nullptr; }
bool hasMemoryOpenToHost() { return memory().isAnyOpenToHost; }

void prepare(Region& region) {
    if (std::exchange(region.openedAt, memory().closings) != memory().closings)
        openDeviceMemory(region.start, region.size);
    if (std::exchange(region.isPrepared, true)) return;
    if (!region.declaration.name) {
        regionPrepared(region);
    } else if (region.start[0] ||
               std::memcmp(region.start, region.start + 1, region.size - 1) != 0) {
        region.firstValue.assign(region.start, region.size);
    }
}

void prepareSmallRegions() {
    for (const char* start : std::exchange(memory().unprepared, {})) {
        if (Region* region = liveRegionAt(start)) prepare(*region);
    }
}

void expose(Region& variable) {
    if (!process().checks || variable.isOpenToHost() || variable.gap < std::size_t(getpagesize()))
        return;
    memory().exposed.insert(&variable);
    variable.openedAt = 0;
    protectVariable(variable, PROT_NONE);
}

bool isExposed(const void* address) {
    return !memory().exposed.empty() && memory().exposed.count(regionAt(address)) != 0;
}

bool openDeviceMemory(const void* start, std::size_t bytes) {
    if (isExposed(start)) return protectVariable(*regionAt(start), PROT_READ | PROT_WRITE);
    const Arena* arena = process().checks ? arenaOf(start) : nullptr;
    if (!arena || arena->isOpenToHost) return false;
    // In large steps, since a process may have only so many stretches that differ.
    const auto number = std::uintptr_t(start);
    const std::uintptr_t low = std::max(number / hugePage * hugePage, std::uintptr_t(arena->start));
    const std::uintptr_t high =
        std::min(roundUp(number + bytes, hugePage), std::uintptr_t(arena->start + arena->size));
    const std::pair stretch{arena->start + (low - std::uintptr_t(arena->start)), high - low};
    auto& opened = memory().opened;
    if (!opened.empty() && opened.back() == stretch) return true;
    opened.push_back(stretch);
    return mprotect(stretch.first, stretch.second, PROT_READ | PROT_WRITE) == 0;
}

void closeDeviceMemory() {
    for (const auto& [start, bytes] : memory().opened) {
        const Arena* arena = arenaOf(start);  // it may have been given back since
        if (arena && !arena->isOpenToHost && start + bytes <= arena->start + arena->size)
            mprotect(start, bytes, PROT_NONE);
    }
    for (const Region* variable : memory().exposed) protectVariable(*variable, PROT_NONE);
    memory().opened.clear();
    ++memory().closings;
}

void watchPages(const void* start, std::size_t bytes, Watch reason, bool isOn) {
    Process& one = process();
    if (!one.checks || bytes == 0) return;
    if (!one.watchedPages) one.watchedPages = reinterpret_cast<unsigned char**>(mapMemory(8 << 18));
    one.watchMask |= Always | ForUnwritten;
    const auto first = std::uintptr_t(start);
    for (std::uintptr_t page = first >> 12; page <= (first + bytes - 1) >> 12; ++page) {
        unsigned char*& pages = one.watchedPages[page >> 18 & 0x3FFFF];
        if (!pages) pages = reinterpret_cast<unsigned char*>(mapMemory(1 << 18));
        unsigned char& bits = pages[page & 0x3FFFF];
        bits = isOn ? bits | reason : bits & ~reason;
    }
}

}  // namespace cpu_runtime
