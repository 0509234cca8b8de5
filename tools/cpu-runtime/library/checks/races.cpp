// Finds races between threads. Two accesses to one place race if one of them writes, and neither
// happens before the other. These pairs are how threads talk, and are no race:
//
//   an atomic            and an atomic, unless one of them is of block scope and in another block
//   a volatile read      and an atomic, or a write to global memory: see isMeantAsData
//   a volatile write     and an atomic other than an add
//   a plain read         and an atomic, if the read only looks ahead of an atomic of its own
//   a store              and any access, if the store leaves the value as it was

#include "races.h"

#include <utility>

#include "findings.h"

namespace cpu_runtime {
namespace {

// Beyond these, a cell keeps only its latest access and the one farthest from that.
constexpr std::size_t longestList = 64, mostListNodes = 1 << 20;

// The running thread's access, and what it is compared in.
struct Current {
    Worker& worker;
    Region& region;
    const void* address;
    Stamp stamp;
    bool writes;
    std::uint32_t horizon;  // any clock below this happens before it

    bool isVolatileRead() const {  // of global memory
        return !writes && stamp.kind() == AccessKind::Volatile && region.space != Space::Shared;
    }
    bool isOld(Stamp other) const { return other.clock < horizon; }
    bool isAfter(Stamp other) const { return isOld(other) || isPlainlyBefore(other, worker); }

    // A shuffle or a vote makes lanes wait for each other, but does not order their shared memory.
    bool lacksWarpBarrier(Stamp write) const {
        return region.space == Space::Shared && !writes && !isOld(write) &&
               write.thread != stamp.thread &&
               write.clock >= worker.thread->checks.lastWarpBarrier &&
               stamp.kind() == AccessKind::Plain && write.kind() == AccessKind::Plain &&
               !worker.block->checks.hasFenced;
    }
    bool sees(Stamp other) const { return isAfter(other) && !lacksWarpBarrier(other); }
};

CPU_RUNTIME_RARE void note(Worker& worker, Race race) {
    const Stamp earlier = race.earlier.stamp;
    race.isAcrossBlocks = !isInBlock(earlier, worker);
    race.isAcrossWarps = race.isAcrossBlocks || earlier.thread / 32 != race.later.stamp.thread / 32;
    for (Race& known : worker.launch.races->races) {
        if (known.region != race.region || known.writer().stamp.site != race.writer().stamp.site ||
            known.isLookAhead != race.isLookAhead ||
            (race.isLookAhead && known.other().stamp.site != race.other().stamp.site)) {
            continue;
        }
        ++known.repeats;
        known.isAcrossBlocks |= race.isAcrossBlocks;
        known.isAcrossWarps |= race.isAcrossWarps;
        known.isUpdate |= race.isUpdate;
        return;
    }
    worker.launch.races->races.push_back(race);
    if (!race.isLookAhead) expectSuspicion(worker);
}

CPU_RUNTIME_RARE void settleStores(Worker& worker) {
    worker.launch.hasPendingStores = false;
    for (const PendingStore& store : worker.launch.races->stores) {
        if (std::memcmp(store.race.address, store.before, store.size) != 0)
            note(worker, store.race);
    }
    worker.launch.races->stores.clear();
}

// Whether they would race if they were in no order.
bool conflicts(const Current& now, Party earlier) {
    const Stamp write = now.writes ? now.stamp : earlier.stamp;
    const Stamp other = now.writes ? earlier.stamp : now.stamp;
    if (write.isAtomic() && other.isAtomic()) {
        const bool isScoped =
            write.kind() == AccessKind::InBlock || other.kind() == AccessKind::InBlock;
        return isScoped && !isInBlock(earlier.stamp, now.worker);
    }
    const auto isPair = [&](AccessKind a, AccessKind b) {
        return (write.kind() == a && other.kind() == b) || (write.kind() == b && other.kind() == a);
    };
    if (now.isVolatileRead())
        return !siteOf(now.worker, other).hasSpun && !isInBlock(write, now.worker);
    if (isPair(AccessKind::Volatile, AccessKind::Signal) ||
        isPair(AccessKind::Volatile, AccessKind::Flag))
        return false;
    if (now.writes && earlier.writes) return true;
    if (other.kind() == AccessKind::Volatile)
        return !write.isAtomic() && now.region.space == Space::Shared;
    if (!write.isAtomic()) return true;
    const Site& site = siteOf(now.worker, other);
    return write.changed && !site.isSuspect && (!site.looksAhead || site.misleads);
}

// A volatile read may be a poll, which is how to wait for a write. It is not, if the thread has
// already had a signal that was meant to hand this over.
bool isMeantAsData(const Current& now, Stamp write) {
    if (write.kind() == AccessKind::Add) return hasSignalFromBlock(write, now.worker, now.region);
    return write.kind() != AccessKind::Signal && lacksOnlyFence(write, now.worker, now.address);
}

// A plain read brings the 32 bytes around it into a cache, which other blocks' writes do not reach.
void checkCache(const Current& now, Cell& cell) {
    Worker& worker = now.worker;
    const Stamp write = cell.write;
    if (now.writes || now.stamp.kind() != AccessKind::Plain ||
        worker.block->checks.acquires.empty() || now.isAfter(write) || isInBlock(write, worker))
        return;
    Shadow& shadow = now.region.shadow;
    const char* address = now.region.start + ((&cell - shadow.cells) << shadow.shift);
    const char* sector = address - std::uintptr_t(address) % 32;
    const auto isCached = [&](Stamp read) { return mayHaveCachedBefore(read, write, worker); };
    for (const char* other = sector; other < sector + 32; other += 1 << shadow.shift) {
        if (other == address || !now.region.holds(other, 1)) continue;
        Cell& beside = shadow.cells[(other - now.region.start) >> shadow.shift];
        if (Accesses(shadow, beside, false).find(isCached).clock == 0) continue;
        Race race{&now.region, address, {write, true}, {now.stamp, false}};
        race.isStale = true;
        race.isLookAhead = write.isAtomic();
        return note(worker, race);
    }
}

CPU_RUNTIME_RARE void compare(const Current& now, Cell& cell, bool withWrites) {
    Worker& worker = now.worker;
    const Accesses earlier(now.region.shadow, cell, withWrites);
    const bool isPlainWrite = now.writes && !now.stamp.isAtomic();
    if (now.isVolatileRead() && !worker.thread->checks.knowledge && !worker.block->checks.knowledge)
        return;
    // Atomics happen one after the other, so the last thread to count itself in may reset the
    // count.
    const bool isAfterAtomics = withWrites && isPlainWrite && earlier.latest.isAtomic() &&
                                earlier.latest.thread == now.stamp.thread &&
                                now.isAfter(earlier.latest);
    const Stamp found = earlier.find([&](Stamp stamp) {
        return !(isAfterAtomics && stamp.isAtomic()) && conflicts(now, {stamp, withWrites}) &&
               !now.sees(stamp) && !wasHandedOver(stamp, worker) &&
               (!now.isVolatileRead() || isMeantAsData(now, stamp));
    });
    if (found.clock == 0) return checkCache(now, cell);
    // Plain writes are kept side by side only if they stored the same value. Any one of them will
    // do.
    const auto gaveTheValue = [&](Stamp stamp) { return !stamp.isAtomic() && now.sees(stamp); };
    if (!now.writes && !found.isAtomic() && earlier.find(gaveTheValue).clock != 0) return;

    const Shadow& shadow = now.region.shadow;
    Race race{&now.region,
              now.region.start + ((&cell - shadow.cells) << shadow.shift),
              {found, withWrites},
              {now.stamp, now.writes}};
    const Stamp read = cell.read, write = race.writer().stamp, other = race.other().stamp;
    race.isUpdate = withWrites && isPlainWrite && !found.isAtomic() &&
                    read.thread == now.stamp.thread &&
                    read.clock >= worker.block->checks.lastBarrier;
    const auto isSameRead = [&](Stamp stamp) {
        return stamp.site == found.site && stamp.thread == now.stamp.thread &&
               isInBlock(stamp, worker);
    };
    race.mayBeUpdate = !now.writes  ? read.thread == found.thread && read.clock == found.clock &&
                                          read.site == now.stamp.site
                       : withWrites ? race.isUpdate
                                    : earlier.find(isSameRead).clock != 0;
    race.isAfterShuffle = now.isAfter(found);
    race.isLookAhead =
        write.isAtomic() && !race.other().writes && other.kind() == AccessKind::Plain;
    if (race.isLookAhead && (now.region.space == Space::Shared || !isInBlock(found, worker)))
        siteOf(worker, other).isSuspect = true;  // there is no more to learn about it
    if (!isPlainWrite) return note(worker, race);
    noteIfChanged(worker, race, std::size_t{1} << shadow.shift);
}

unsigned distanceTo(const Current& now, Stamp stamp) {
    if (stamp.clock < now.worker.work().firstClock) return 4096;
    return isInBlock(stamp, now.worker) ? stamp.thread ^ now.stamp.thread : 2048;
}

// An access stands for those before it, if whatever races with them would race with it too.
bool standsFor(const Current& now, Stamp other) {
    return (now.stamp.kind() == AccessKind::Plain ||
            (now.stamp.kind() == other.kind() && now.stamp.changed >= other.changed)) &&
           now.isAfter(other);
}

bool isPlainKind(Stamp stamp) { return !stamp.isAtomic() || stamp.kind() == AccessKind::InBlock; }

// Makes the access the latest, and keeps those that it does not stand for.
__attribute__((noinline, flatten)) void addBeside(const Current& now, Accesses set) {
    const Stamp last = set.latest, farthest = set.others.farthest;
    const bool isNeeded = !standsFor(now, last), isPlain = isNeeded && isPlainKind(last);
    if (!last.hasOthers) {
        if (isNeeded) set.others = {last, 0, 0};
        set.latest = withOthers(now.stamp, isNeeded, isPlain);
        return;
    }
    set.latest = withOthers(now.stamp, true, last.hasPlain || isPlain);
    if (!isNeeded) {
        const auto isStillNeeded = [&](Stamp stamp) {
            return !now.isOld(stamp) && !standsFor(now, stamp);
        };
        if (set.find(isStillNeeded).clock == 0) set.latest = now.stamp;
        return;
    }
    const bool isFarther = distanceTo(now, last) > distanceTo(now, farthest);
    if (isFarther) set.others.farthest = last;
    if (set.others.count == longestList) return;
    std::vector<ListNode>& nodes = listNodes();
    if (nodes.size() >= mostListNodes) return;
    ListNode& node = nodes.emplace_back();
    node.stamp = isFarther ? farthest : last;
    node.next = set.others.list;
    set.others.list = nodes.size() - 1;
    ++set.others.count;
}

// Once another block has read a place, any write in this launch races with that read. So more
// readers add nothing, unless signals could put that one in order.
inline bool isReadEverywhere(const Current& now, Shadow& shadow, Cell& cell) {
    if (now.writes || !cell.read.hasOthers || now.stamp.kind() != AccessKind::Plain ||
        cell.read.kind() != AccessKind::Plain || now.worker.launch.races->usesFlags)
        return false;
    const Stamp farthest = Accesses(shadow, cell, false).others.farthest;
    return farthest.clock >= now.worker.work().firstClock &&
           farthest.clock < now.worker.block->checks.startClock &&
           !now.worker.grid->launch.isCooperative;
}

// Returns whether it is a read that adds nothing.
inline bool record(Worker& worker, const Access& access, AccessKind kind, bool changed) {
    Region& region = *access.region;
    Shadow& shadow = region.shadow;
    if (!shadow.copies.empty() &&
        !shadow.hasNoCopyAt(access.address, access.size, worker.work().number))
        checkAgainstCopies(worker, access, changed);
    const Stamp stamp =
        stampOf(worker.launch.common->clock, access.site - worker.launch.common->sites,
                worker.thread->rank, kind, changed);
    const std::uint32_t horizon = region.space == Space::Shared ? worker.block->checks.lastBarrier
                                                                : worker.launch.surelyBefore;
    const Current now{worker, region, access.address, stamp, access.isWrite, horizon};
    const auto mayRace = [&](Stamp latest, bool isWrite) {
        if (now.isOld(latest)) return false;
        const bool areAtomics = !isPlainKind(now.stamp) && !isPlainKind(latest) && !latest.hasPlain;
        return !(isWrite && areAtomics) && (latest.hasOthers || !isPlainlyBefore(latest, worker) ||
                                            now.lacksWarpBarrier(latest));
    };

    const std::size_t offset = static_cast<const char*>(access.address) - region.start;
    Cell* cell = shadow.cellsFor(offset, access.size, region.size);
    __builtin_prefetch(cell + 32);  // for the threads that follow
    std::size_t routineBytes = 0;
    for (Cell* const end = cell + (access.size >> shadow.shift); cell < end; ++cell) {
        if (mayRace(cell->write, true)) compare(now, *cell, true);
        if (now.writes && mayRace(cell->read, false)) compare(now, *cell, false);
        Stamp& latest = now.writes ? cell->write : cell->read;
        if (now.isOld(latest) || (!latest.hasOthers && standsFor(now, latest))) {
            latest = now.stamp;
        } else if (isReadEverywhere(now, shadow, *cell)) {
            latest = withOthers(stamp, latest.hasOthers, latest.hasPlain);
            routineBytes += std::size_t{1} << shadow.shift;
        } else {
            addBeside(now, {shadow, *cell, now.writes});
        }
    }
    return routineBytes == access.size;
}

// From now on, each reader counts.
void noteFlags(Worker& worker) {
    if (!std::exchange(worker.launch.races->usesFlags, true)) ++worker.launch.common->epoch;
}

// What the thread has stored since may depend on the value, which is then more than a first look.
bool hasActedOn(const Worker& worker, const Site& look) {
    return look.lastRun <= worker.launch.lastStore;
}

// The plain reads by which the thread has looked at this place, before any atomic of its own there.
void findLooks(Worker& worker, const Access& access) {
    std::vector<Site*>& looks = worker.launch.races->looks;
    looks.clear();
    const Cell& cell = cellOf(access);
    CommonState& common = *worker.launch.common;
    if (common.routine.has(access.address, access.size,
                           common.epoch))  // its own look may have been skipped
        siteOf(worker, cell.read).looksAhead = true;
    if (!isOwn(cell.read, worker) || (isOwn(cell.write, worker) && cell.write.isAtomic())) return;
    for (Site* site : worker.launch.sites) {
        // A swap or an exchange still tells whether the value has changed.
        const bool isFresh = !hasActedOn(worker, *site) || access.isExchange || access.isSwap;
        if (site != access.site && site->lastAddress == access.address &&
            site->lastThread == worker.thread->rank && isFresh) {
            looks.push_back(site);
            site->looksAhead = true;
        }
    }
}

// On a GPU, other threads look too before this one acts on what it saw. So let them, for a while.
CPU_RUNTIME_RARE void beforeAtomic(Worker& worker, Access& access) {
    RaceState& state = *worker.launch.races;
    findLooks(worker, access);
    state.exchange.region = nullptr;
    if (state.looks.empty() || state.yieldsLeft == 0) return;
    const bool hasActed = hasActedOn(worker, *state.looks[0]);
    if (!(access.isSwap ? hasActed : access.isExchange || access.kind == AccessKind::Add)) return;
    if (!mayDepart(worker)) return;
    --state.yieldsLeft;
    const std::vector<Site*> looks = state.looks;
    const Stamp look = cellOf(access).read;
    const std::string seen(static_cast<const char*>(access.address), access.size);
    yieldToOtherBlocks(worker, access.site->stack->front());
    state.looks = looks;
    state.exchange = {nullptr, access.address, {look, false}, {cellOf(access).write, true}};
    if ((access.isExchange || access.isSwap) &&
        std::memcmp(access.address, seen.data(), access.size) != 0)
        state.exchange.region = access.region;
}

// A thread that has swapped a place before, and changes it again, may be giving back a lock.
bool givesBackLock(Worker& worker, const Access& access) {
    auto& locks = worker.thread->checks.locks;
    for (const void*& lock : locks) {
        if (lock == access.address) return lock = nullptr, true;
    }
    if (access.isSwap || access.isExchange) locks = {access.address, locks[0], locks[1], locks[2]};
    return false;
}

Scope scopeOf(const Access& access) {
    const bool isInBlock =
        access.kind == AccessKind::InBlock || access.region->space == Space::Shared;
    return isInBlock ? Scope::Block : Scope::Device;
}

// A signal with no fence hands nothing over. It is followed all the same after a volatile store,
// since a read of that could else pass for a poll.
bool mayLackFence(Worker& worker) {
    unsigned& left = worker.launch.races->unfencedLeft;
    if (!worker.block->checks.hasVolatileData || left == 0) return false;
    --left;
    return true;
}

// After a fence, or where it took a lock, a store is how a thread raises a flag or gives that back.
CPU_RUNTIME_RARE void recordSignallingStore(Worker& worker, const Access& access) {
    const Stamp last = cellOf(access).write;
    const bool unlocks = givesBackLock(worker, access) && last.kind() == AccessKind::Signal;
    // The last thread to count itself in may signal by a reset. Any other overwrites a sum.
    const bool isSum = last.kind() == AccessKind::Add && last.changed && !isOwn(last, worker);
    const bool isFlag = access.kind == AccessKind::Volatile ||
                        (last.isAtomic() && !isSum && last.clock >= worker.work().firstClock);
    const bool signals = (isFlag && worker.block->checks.hasFenced) || unlocks;
    record(worker, access, signals ? AccessKind::Flag : access.kind, true);
    if (signals || (access.kind == AccessKind::Volatile && mayLackFence(worker)))
        noteRelease(worker, access.address, scopeOf(access), unlocks);
    worker.block->checks.hasVolatileData |=
        access.kind == AccessKind::Volatile && access.region->space != Space::Shared;
}

}  // namespace

void noteIfChanged(Worker& worker, const Race& race, std::size_t size) {
    PendingStore store{race, std::min(size, sizeof store.before), {}};
    std::memcpy(store.before, race.address, store.size);
    worker.launch.races->stores.push_back(store);
    worker.launch.hasPendingStores = true;
}

void Races::launchStarted(Worker& worker) {
    if (!worker.launch.races) worker.launch.races = new RaceState{};
    RaceState& state = *worker.launch.races;
    state.stores.clear();
    state.yieldsLeft = 512;
    state.unfencedLeft = 1 << 16;
    state.usesLocks = state.usesFlags = state.isAtLock = state.isInLock = false;
}

void Races::threadPaused(Worker& worker) {
    if (worker.launch.hasPendingStores) settleStores(worker);
}

void Races::access(Worker& worker, Access& access) {
    access.isRoutine = !access.region && access.site->span.size != 0;
    if (!access.region || worker.launch.trial) return;
    if (!access.isWrite) {
        access.isRoutine =
            record(worker, access, access.kind, true) && !worker.launch.promises.hasTrial;
        if (access.kind == AccessKind::Plain) return;
        noteFlags(worker);
        return noteAcquire(worker, access.address);
    }
    threadPaused(worker);
    if (access.kind != AccessKind::Plain || worker.thread->checks.lastTry.address)
        tryLocks(worker, access);
    if (access.kind >= AccessKind::Add) return beforeAtomic(worker, access);
    worker.launch.lastStore = worker.launch.common->accesses;
    Site& site = *access.site;
    site.rewrites |=
        site.repeats > 0 && cellOf(access).write.clock >= worker.block->checks.lastBarrier;
    if (access.kind == AccessKind::Volatile || worker.block->checks.hasFenced ||
        worker.thread->checks.locks[0])
        return recordSignallingStore(worker, access);
    record(worker, access, access.kind, true);
}

void Races::atomicDone(Worker& worker, bool changed) {
    const Access& access = worker.launch.atomic;
    if (!access.region || worker.launch.trial) return;
    RaceState& state = *worker.launch.races;
    noteFlags(worker);
    state.usesLocks |= access.isSwap || access.isExchange;
    if (!changed && !access.isSwap) state.exchange.region = nullptr;
    state.knownBefore = worker.thread->checks.knowledge;
    noteAcquire(worker, access.address);
    record(worker, access, access.kind, changed);
    const bool unlocks = changed && givesBackLock(worker, access);
    // One that changes nothing, like a failed try at a lock, releases nothing.
    if (changed && (unlocks || worker.block->checks.hasFenced || mayLackFence(worker)))
        noteRelease(worker, access.address, scopeOf(access), unlocks);
}

// Then the thread acts on its look alone. That is sound before a maximum, but not before an add, an
// exchange, or a swap that it has counted on.
void Races::atomicResultIgnored(Worker& worker) {
    RaceState& state = *worker.launch.races;
    const Access& access = worker.launch.atomic;
    if (!access.region || worker.launch.trial) return;
    worker.thread->checks.knowledge = state.knownBefore;  // it has learnt nothing
    for (Site* site : state.looks) {
        if (access.kind == AccessKind::Add || (access.isSwap && hasActedOn(worker, *site)))
            site->misleads = true;
    }
    (access.isSwap ? state.exchange.isLookAhead : state.exchange.isLostExchange) = true;
    if (state.exchange.region) note(worker, state.exchange);
}

}  // namespace cpu_runtime
