// The checks of what threads wait for: a barrier that not all reach, and a loop that spins.

#include <algorithm>
#include <utility>

#include "findings.h"
#include "trial.h"

namespace cpu_runtime {
namespace {

// It has ended, and not by a return from a function that the other thread is waiting in.
bool hasSkipped(const Thread& thread, const Thread& waiting) {
    if (thread.state != State::Running) return false;
    for (const void* function : thread.checks.returnedFrom) {
        for (const StackState::Call& call : waiting.fiber->checks->calls) {
            if (call.function == function) return false;
        }
    }
    return true;
}

// A GPU inlines calls, so a barrier in a function is another barrier for each place that calls it.
bool isAtSameBarrier(const Thread& one, const Thread& other) {
    if (one.checks.meetsAnywhere && other.checks.meetsAnywhere) return true;
    const auto &calls = one.fiber->checks->calls, &others = other.fiber->checks->calls;
    const auto isSame = [](const auto& a, const auto& b) { return a.caller == b.caller; };
    return one.site == other.site &&
           std::equal(calls.begin(), calls.end(), others.begin(), others.end(), isSame);
}

// Without optimisation all of a thread's state is on its stack.
std::uint64_t hashOfStack(const Worker& worker, const void* frame) {
    std::uint64_t hash = 0;
    const void* top = worker.fiber->stack + worker.fiber->size;
    for (const auto* word = static_cast<const std::uint64_t*>(frame); word < top; ++word)
        hash = (hash ^ *word) * 0x9E3779B97F4A7C15 + (hash >> 32);
    return hash;
}

// If that is as it was some reads ago, then only another thread can end the loop.
CPU_RUNTIME_RARE void yieldIfStuck(Worker& worker, Site& site, const Access& access) {
    const std::uint64_t hash = hashOfStack(worker, access.frame);
    const bool isStuck = std::exchange(site.stackHash, hash) == hash;
    // One that counts its tries is not stuck, and may still be waiting.
    if (!isStuck && (access.kind == AccessKind::Plain || site.repeats % 1024 != 0)) return;
    site.hasSpun = true;
    if (isStuck) ++worker.idleYields;
    if (!isStuck) worker.notesProgress();
    // One that counts in memory never looks idle, and the host may be watching that count.
    if (access.kind != AccessKind::Plain && ++worker.launch.polls % 1024 == 0) letHostRun(worker);
    site.repeats = site.steps = 0;  // or each block that waits here takes twice as long to find
    yield(worker, site.stack->front());
}

}  // namespace

void noteReturn() {
    if (!running || !running->checks) return;
    const void* function = running->fiber->checks->calls.back().function;
    std::vector<const void*>& functions = running->thread->checks.returnedFrom;
    if (std::find(functions.begin(), functions.end(), function) == functions.end())
        functions.push_back(function);
}

void Divergence::threadStarted(Thread& thread) { thread.checks.returnedFrom.clear(); }

void Divergence::barrierReached(Worker& worker) {
    Block& block = *worker.block;
    const Thread& first = *block.atBarrier[0];
    const Thread* other = nullptr;
    for (Thread& thread : block.threads) {
        const bool isThere = thread.state == State::AtBarrier;
        if (!other && (isThere ? !isAtSameBarrier(thread, first) : hasSkipped(thread, first)))
            other = &thread;
        if (isThere) thread.checks.returnedFrom.clear();
    }
    if (other) reportDivergence(worker, first, *other);
    for (Thread* thread : block.atBarrier) thread->checks.meetsAnywhere = false;
}

void Divergence::warpMet(Worker& worker, const Thread& member, unsigned lanes) {
    const std::vector<Thread>& threads = worker.block->threads;
    for (unsigned rest = member.lanes & ~lanes; rest != 0; rest &= rest - 1) {
        const unsigned rank = (member.rank & ~31U) + __builtin_ctz(rest);
        if (rank < threads.size() && hasSkipped(threads[rank], member))
            return reportDivergence(worker, member, threads[rank]);
    }
}

void Spinning::access(Worker& worker, Access& access) {
    Site& site = *access.site;
    if (access.isWrite && access.kind < AccessKind::Add) worker.idleYields = 0;
    site.lastAddress = access.address;
    const bool isSameThread =
        std::exchange(site.lastThread, worker.thread->rank) == worker.thread->rank;
    if (isSameThread && site.anchor == access.address) {
        if (++site.repeats % (access.kind == AccessKind::Plain && !site.hasSpun ? 256 : 16) == 0)
            yieldIfStuck(worker, site, access);
        return;
    }
    // A loop may go round several addresses. Moving the anchor ever less often finds any such
    // cycle, as in Brent's algorithm.
    site.steps = isSameThread && access.isRead() ? site.steps + 1 : 0;
    if ((site.steps & (site.steps - 1)) != 0) return;
    site.anchor = access.address;
    site.repeats = 0;
}

// If it has not even read any memory meanwhile, nothing can.
void Spinning::checkLoop(Worker& worker, const void* frame) {
    auto& loop = worker.launch.loop;
    const std::uint64_t hash = hashOfStack(worker, frame),
                        accesses = worker.launch.common->accesses;
    if (loop.stackHash == hash && loop.accesses == accesses) {
        reportFault(worker, cudaSuccess, "a loop that never ends",
                    "is back where it was, with the same values in its variables", "deadlock");
    }
    if ((loop.turns & (loop.turns - 1)) == 0) loop = {loop.turns, accesses, hash};
}

void Spinning::atomicDone(Worker& worker, bool changed) {
    if (changed) worker.notesProgress();
}

}  // namespace cpu_runtime
