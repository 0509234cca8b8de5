// What the checks keep for each instruction, stack, thread, block and launch. The engine only
// carries it.

#pragma once

#include <array>
#include <cstdio>
#include <map>
#include <set>
#include <unordered_map>

#include "../engine/memory.h"

namespace cpu_runtime {

// Addresses that a kernel may use, until the epoch changes.
struct Span {
    std::uintptr_t start;
    std::size_t size;
    Region* region;  // null for memory that needs no checks
    std::uint32_t epoch;

    bool holds(const void* address, std::size_t bytes, std::uint32_t now) const {
        const std::size_t offset = std::uintptr_t(address) - start;
        return epoch == now && offset < size && bytes <= size - offset;
    }
};

// An instruction that accesses memory, as reached through one chain of calls.
struct alignas(128) Site {
    std::uintptr_t key;
    Span span;  // where its latest access was

    const void *lastAddress, *anchor;  // of the last thread here; the anchor may be an earlier one
    unsigned lastThread, repeats, steps;  // how often it came back to the anchor, and how often not
    std::uint64_t firstRun, lastRun, runs;  // in the latest launch, by its count of accesses

    std::uint64_t lastPoll;   // footprint.cpp
    std::uint64_t stackHash;  // threads.cpp
    bool hasSpun;             // threads.cpp
    bool rewrites;            // races.cpp: it writes one place again, with no barrier between
    bool looksAhead, misleads, isSuspect;  // races.cpp: of a plain read among atomics
    bool isUncached;                       // promises.cpp: it is an __ldcg
    std::uint8_t stops;                    // locks.cpp: how often a thread has given way here
    std::uint32_t triedIn;  // uninitialised.cpp: the launch in which it first read part of a struct
    const CallStack* stack;

    // tracing.cpp
    bool isTraced;
    std::uint16_t tracedThread;  // 1 + its rank
    unsigned tracedRuns;
    std::uint64_t untraced;
};

struct Access {
    const void* address;
    std::size_t size;
    bool isWrite;
    AccessKind kind;
    Site* site;         // none for the thread's own stack
    Region* region;     // set by the address check, if the other checks have anything to do
    const void* frame;  // where the thread's part of the stack begins
    bool isExchange, isSwap;
    Merging merging;
    bool isRoutine;  // a read from which the checks have nothing more to learn

    bool isRead() const { return !isWrite || (kind >= AccessKind::Add && !isExchange); }
};

struct HostAccess {
    const void* address;
    std::size_t size;
    enum Kind { Read, Write, CopyFrom, Poll, Signal } kind;  // the last two are volatile
    const void* code;
    Region* region;  // or null

    bool isWrite() const { return kind == Write || kind == Signal; }
};

// The latest routine reads. Most repeats of one skip the checks, until the epoch changes. Some do
// not, so that a loop that spins is still noticed.
class RoutineReads {
public:
    void add(const void* address, std::size_t size, std::uint32_t epoch) {
        at(address) = {address, std::uint32_t(size), epoch};
    }
    bool has(const void* address, std::size_t size, std::uint32_t epoch) {
        const Read& read = at(address);
        return read.address == address && read.epoch == epoch && size <= read.size;
    }
    bool skips(const void* address, std::size_t size, std::uint32_t epoch) {
        return has(address, size, epoch) && ++repeats_ % 64 != 0;
    }

private:
    struct Read {
        const void* address;
        std::uint32_t size, epoch;
    };
    Read& at(const void* address) {
        return reads_[std::uintptr_t(address) * 0x9E3779B97F4A7C15 >> 52];
    }
    Read reads_[1 << 12] = {};
    unsigned repeats_ = 0;
};

// What all launches share.
struct CommonState {
    static constexpr std::size_t siteCount = 1 << 16;  // a stamp has 16 bits for one
    Site* sites = reinterpret_cast<Site*>(mapMemory(siteCount * sizeof(Site)));
    std::size_t sitesInUse = 0;
    std::uint32_t epoch = 1, clock = 0;
    std::uint64_t accesses = 0, numberedRegions = 0;
    RoutineReads routine;
    Span allocations[1024] = {};  // by address, for an instruction that goes from object to object
};

struct Knowledge;  // happens_before.cpp

// A point in a thread's run, with what it takes to tell which accesses happen before it.
struct Moment {
    std::uint32_t clock, lastBarrier, lastWarpOperation;
    const Knowledge *own, *ofBlock;
};

// Of a __restrict__ pointer.
struct Promise {
    Declaration declaration;
    std::uintptr_t key;  // of its view
    Region* region;
    Moment start;
    std::uint32_t end;    // 0, or the clock of the last barrier or warp operation before it
    char *given, *taken;  // its latest value, before and after it was moved
    bool isAstray;        // it has pointed outside that region, and so may be meant for any
    Promiser kind;
};

// A cell has only its latest read. That one may keep a promise which a read before it breaks, if
// that was by another thread or through another pointer.
struct HiddenRead {
    Stamp stamp;
    const View* view;  // in the trial
    bool isOwn;        // the same thread has hidden it
};

struct PromiseState {
    std::vector<Promise> ofLaunch;  // the kernel's parameters
    const void* uncached;           // what an __ldcg is about to read
    std::unordered_multimap<const void*, HiddenRead> hiddenReads;
    bool hasTrial, isBroken;
    bool hasFenced;       // so the reads of a block may matter after it has ended
    Declaration atStake;  // the latest promise for which the launch has relied on its trial
};

// The process of a trial.
struct Child {
    int id;
    std::FILE* results;
};

struct RunAhead {
    static constexpr unsigned stride = 1 << 14;  // in steps
    Child child, witness;
    std::uint64_t footprint, footprintOfTrial;
    std::set<std::uintptr_t> told;
    std::map<const void*, std::string> flags;
    unsigned steps, idleStrides;
    bool isUnderWay, isInTrial, isInWitness, isStalled, hasFinished;
    bool hasBreach, hasStalled;  // in the trial
    bool isCleared;              // the trial has finished, and found none
};

struct StackState {
    struct Call {
        const void *function, *caller;
        std::uintptr_t context;  // as it was before
    };
    struct Local {
        char* start;
        std::size_t size, gap, depth;
        Declaration declaration;
        std::size_t onlyAlignedTo;  // on a GPU; 0 if it is aligned as its accesses need
    };
    std::vector<Call> calls;
    std::uintptr_t context;  // a hash of the chain of calls
    std::vector<Local> locals;
    std::size_t localBytes;
    bool hasUnaligned;
    Region region;  // the whole stack
    Bits gaps;
    std::vector<Promise> promises, endedPromises;
    bool hasPromises;
    bool isPromised;  // one has pointed into this stack

    bool isMarked(const void* address, std::size_t size) const {
        const std::size_t offset = static_cast<const char*>(address) - region.start;
        const Bits& unwritten = region.shadow.unwritten;
        return (gaps.any() && gaps.at(offset, size)) ||
               (unwritten.any() && unwritten.at(offset, size));
    }
};

struct ThreadState {
    std::vector<const void*> returnedFrom;  // early, since its last barrier
    const Knowledge* knowledge;
    std::array<const void*, 4> locks;  // that it may hold
    struct {
        const void* address;
        const Site* site;
        std::uint64_t time;  // by the count of accesses
    } lastTry;               // at what may be a lock
    std::uint32_t lastWarpOperation, lastWarpBarrier;
    bool meetsAnywhere;  // at the barrier where it waits
};

struct BlockState {
    std::uint32_t startClock, enteredClock, lastBarrier;
    std::vector<std::array<std::uint32_t, 32>> lastMet;  // for each thread, when it met each lane
    const Knowledge* knowledge;
    std::uint32_t cachedSince;            // what it read before that is in no cache any more
    std::vector<std::uint32_t> acquires;  // the clocks of its threads' acquires
    bool hasFenced, hasAcquired, hasVolatileData;
    std::uint16_t weight;  // tracing.cpp: how many blocks it stands for, or 0
    std::uint64_t traced;
};

struct LaunchState {
    CommonState* common;
    Span threadLocals;  // such as the references to shared memory, which need no checking
    std::uint64_t firstAccess, lastStore;
    std::vector<Site*> sites;  // that it has used
    Access atomic;             // the one under way
    std::uint64_t deadline;    // by the count of accesses: when to report what is suspected
    std::uint64_t polls;
    std::int64_t cycles;  // what clock() gave last
    struct {
        std::uint64_t turns, accesses, stackHash;
    } loop;  // threads.cpp: since the thread last waited, allocated or read the clock
    struct {
        double value;
        std::uint64_t time;  // by the count of accesses
    } lostNumber;            // arithmetic.cpp: the latest that did not fit its integer
    std::size_t safeDepth;   // of calls, up to which no stack can overflow

    std::uint32_t surelyBefore;  // any clock below this happens before the launch
    struct RaceState* races;
    bool hasPendingStores;

    Access lastWrite;  // uninitialised.cpp
    std::uint64_t undefinedReads, blamedRead;
    std::size_t smallestPadded;                  // a store of this size or more may hold padding
    struct Trial* trial;                         // set only in the process that tries other values
    std::set<std::uintptr_t> oddWithAnyGarbage;  // arithmetic.cpp: where all its children agreed

    PromiseState promises;
    RunAhead ahead;

    const Region* dynamicShared;  // shared_parts.cpp: until the first block ends

    struct Suspicions* suspicions;
    bool hasFinding;
};

}  // namespace cpu_runtime
