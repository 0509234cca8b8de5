// Happens-before: which accesses the program has put in order.
//
// A clock ticks at each launch, block, barrier, warp operation, fence, release and acquire, and an
// access is stamped with it. An earlier access A happens before the running thread's access B if:
//
//   rule       A is by                    and
//   stream     other work                 a stream, an event or the host has put that work first
//   program    the same thread
//   barrier    the same block             a __syncthreads lies between them
//   warp       the same warp              both lanes took part in a warp operation between them
//   hand-over  any thread                 a fence follows A, a release follows the fence, and B
//                                         follows an acquire that saw that release
//
// A release is an atomic or a volatile write, and an acquire is an atomic or a volatile read of the
// same place. Hand-overs may form a chain, with barriers and warp operations between the links.
// The fence must have the scope of the device if A is by another block. It may be missing if A is
// an atomic, or if A is by the same block and the release gives back a lock.
// Between a plain write and a plain read of shared memory, the warp operation must be __syncwarp.
// B needs a fence too, after the acquire, if its block has cached the old value by an earlier read.

#pragma once

#include "events.h"

namespace cpu_runtime {

// Where the clock was at that time. The work is null if the host has waited for it since.
struct Origin {
    Work* work;
    std::uint32_t block;
};
Origin originOf(std::uint32_t clock);

// No access by work that does not come before this progress has an earlier clock.
std::uint32_t firstClockAfter(const Progress& progress);

bool isInBlockSlowly(Stamp stamp, const Worker& worker);
bool isInEarlierWork(Stamp stamp, const Progress& progress);
bool wasHandedOver(Stamp stamp, const Worker& worker);
// Whether the thread has seen a signal in another place that came after it, fence or no fence.
bool lacksOnlyFence(Stamp stamp, const Worker& worker, const void* address);
// Whether it has seen any signal of that block, outside this region.
bool hasSignalFromBlock(Stamp stamp, const Worker& worker, const Region& region);
// Whether the read is by this block, came before it could know of the write, and is still cached.
bool mayHaveCachedBefore(Stamp read, Stamp write, const Worker& worker);
bool wasHandedToHost(Stamp stamp, const void* flag);

inline bool isInBlock(Stamp stamp, const Worker& worker) {
    const BlockState& block = worker.block->checks;
    if (stamp.clock >= block.enteredClock) return true;
    return stamp.clock >= block.startClock && isInBlockSlowly(stamp, worker);
}

// The first four rules, which take no search.
inline bool isPlainlyBefore(Stamp stamp, const Worker& worker) {
    if (stamp.clock < worker.launch.surelyBefore) return true;
    if (!isInBlock(stamp, worker)) {
        const Work& work = worker.work();
        return stamp.clock < work.firstClock && isInEarlierWork(stamp, work.after);
    }
    const BlockState& block = worker.block->checks;
    const unsigned rank = worker.thread->rank;
    return stamp.thread == rank || stamp.clock < block.lastBarrier ||
           (stamp.thread / 32U == rank / 32 &&
            stamp.clock < block.lastMet[rank][stamp.thread % 32]);
}

inline bool happensBefore(Stamp stamp, const Worker& worker) {
    return isPlainlyBefore(stamp, worker) || wasHandedOver(stamp, worker);
}

Moment nextMoment(Worker& worker);  // of the running thread
// For an access by another thread.
bool happensBefore(Stamp stamp, const Moment& moment, const Worker& worker);

void noteAcquire(Worker& worker, const void* address);
void noteRelease(Worker& worker, const void* address, Scope scope, bool unlocks);

// The lists of Others. They last until no work is left that could race with what is in them.
struct ListNode {
    Stamp stamp;
    std::uint32_t next;
};
std::vector<ListNode>& listNodes();

}  // namespace cpu_runtime
