// What the parts of the race check share: races.cpp finds those between threads, work_races.cpp
// those with a copy or the host, and race_report.cpp words them.

#pragma once

#include "happens_before.h"

namespace cpu_runtime {

// The writes, or the reads, of one cell.
struct Accesses {
    Stamp& latest;
    Others& others;

    Accesses(Shadow& shadow, Cell& cell, bool writes)
        : latest(writes ? cell.write : cell.read),
          others(shadow.others[2 * (&cell - shadow.cells) + !writes]) {}

    // One for which the test holds, the farthest if it does; or a stamp with no clock.
    template <typename Test>
    Stamp find(Test test) const {
        if (latest.hasOthers && test(others.farthest)) return others.farthest;
        if (test(latest)) return latest;
        for (std::uint32_t i = latest.hasOthers ? others.list : 0; i != 0;
             i = listNodes()[i].next) {
            if (const Stamp stamp = listNodes()[i].stamp; test(stamp)) return stamp;
        }
        return {};
    }
};

struct Party {
    Stamp stamp;
    bool writes;
};

// All the conflicts of one instruction that writes, in one region.
struct Race {
    Region* region;
    const void* address;
    Party earlier, later;   // the first conflict
    std::uint64_t repeats;  // how many followed it
    bool isAcrossBlocks, isAcrossWarps;
    bool isUpdate;     // threads read one place, and write back what they make of it
    bool mayBeUpdate;  // the writer had read it just before, as the other thread does
    bool isLookAhead;  // only a race if the read turns out not to go before an atomic
    bool isLostExchange, isAfterShuffle;
    bool isStale;  // the write was handed over, but the reader's cache has the value before it

    const Party& writer() const { return earlier.writes ? earlier : later; }
    const Party& other() const { return earlier.writes ? later : earlier; }
};

// A store that races matters only if it changes the value, which is known only after it.
struct PendingStore {
    Race race;
    std::size_t size;
    char before[16];
};

struct RaceState {
    std::vector<Race> races;
    std::vector<PendingStore> stores;
    unsigned yieldsLeft, unfencedLeft;
    bool usesLocks, usesFlags;
    bool isAtLock, isInLock;  // a thread that is giving way

    // Of the latest atomic.
    std::vector<Site*> looks;  // the plain reads that went before it
    const Knowledge* knownBefore;
    Race exchange;  // if the value has changed since its look
};

inline Site& siteOf(const Worker& worker, Stamp stamp) {
    return worker.launch.common->sites[stamp.site];
}

inline Cell& cellOf(const Access& access) {
    Region& region = *access.region;
    const std::size_t offset = static_cast<const char*>(access.address) - region.start;
    return *region.shadow.cellsFor(offset, access.size, region.size);
}

inline bool isOwn(Stamp stamp, const Worker& worker) {
    return stamp.clock != 0 && stamp.thread == worker.thread->rank && isInBlock(stamp, worker);
}

// For a store that is about to happen to these bytes.
void noteIfChanged(Worker& worker, const Race& race, std::size_t size);

// locks.cpp: for a write that is about to happen. Other threads may run meanwhile.
void tryLocks(Worker& worker, const Access& access);

// work_races.cpp
void checkAgainstCopies(Worker& worker, const Access& access, bool changed);

// race_report.cpp
void suspectRaces(Worker& worker);
// A line that leaves its array has a wrong index, which also explains its races there.
void withdrawRaces(Worker& worker, const Region& region, const Site& site);
// "file.cu:12: thread 1 of block 0 reads", or "kernel NAME, in another stream, reads".
std::string tell(const Party& party, const Work* current, const char* where);

}  // namespace cpu_runtime
