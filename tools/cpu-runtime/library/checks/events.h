// The engine tells the checks what happens, and each check overrides the events that it needs.

#pragma once

#include "../engine/worker.h"
#include "../report/progress.h"
#include "run_ahead.h"

namespace cpu_runtime {

extern bool isTracing;

// One side of a copy. The region is null for pageable memory.
struct Side {
    Rows rows;
    Region* region;
};

struct Check {
    static void workStarted(Work&) {}
    static void allSettled() {}
    static void queueFinished() {}  // at exit, or before a library is unloaded
    static void launchStarted(Worker&) {}
    static void suspending(Worker&) {}  // so that the host or another launch gets a turn
    static void resumed(Worker&) {}
    static void launchEnded(Worker&) {}
    static void blockEntered(Worker&) {}  // at its start, and after it was parked
    static void blockStarted(Worker&) {}
    static void blockEnded(Worker&) {}
    static void fiberStarted(Fiber&) {}
    static void threadStarted(Thread&) {}
    static void threadPaused(Worker&) {}  // it waits, or has ended

    static void access(Worker&, Access&) {}  // before it happens
    static void stackAccess(Worker&, Access&) {}
    static void atomicDone(Worker&, bool /*changed*/) {}
    static void atomicResultIgnored(Worker&) {}
    static void loopedAgain(Worker&, const void* /*code*/, const void* /*frame*/) {}

    static void barrierReached(Worker&) {}
    static void warpMet(Worker&, const Thread& /*one of them*/, unsigned /*lanes*/) {}
    static void absentLaneRead(Worker&, int /*lane*/, std::uint64_t& /*value*/) {}
    static void fenced(Worker&, Scope) {}
    static void cacheDropped(Worker&) {}  // by something other than a fence
    static void gridBarrierEntered(Worker&) {}
    static void gridBarrierLeft(Worker&) {}

    // Before the bytes move. A fill has no source.
    static void copying(Work&, const Side& /*to*/, const Side* /*from*/, bool /*changes*/) {}
    static void reading(Work&, const Side&) {}  // a library's call
    static void hostAccess(const HostAccess&) {}
};

// Is the address one that this side may use?
struct Addresses : Check {
    static void launchStarted(Worker& worker);
    static void resumed(Worker& worker);
    static void access(Worker& worker, Access& access);
    static void stackAccess(Worker& worker, Access& access);
    static void hostAccess(const HostAccess& access);
};

// Has anything given this memory a value?
struct Uninitialised : Check {
    static void suspending(Worker& worker) { launchEnded(worker); }
    static void launchStarted(Worker& worker);
    static void launchEnded(Worker& worker);
    static void blockStarted(Worker& worker);
    static void threadPaused(Worker& worker);
    static void access(Worker& worker, Access& access);
    static void stackAccess(Worker& worker, Access& access);
    static void absentLaneRead(Worker& worker, int lane, std::uint64_t& value);
    static void copying(Work& work, const Side& to, const Side* from, bool changes);
    static void hostAccess(const HostAccess& access);
};

// Not a check itself: it keeps the order that Races asks about.
struct HappensBefore : Check {
    static void workStarted(Work& work);
    static void launchStarted(Worker& worker);
    static void resumed(Worker& worker);
    static void blockEntered(Worker& worker);
    static void blockStarted(Worker& worker);
    static void threadStarted(Thread& thread);
    static void barrierReached(Worker& worker);
    static void warpMet(Worker& worker, const Thread& member, unsigned lanes);
    static void fenced(Worker& worker, Scope scope);
    static void cacheDropped(Worker& worker);
    static void gridBarrierEntered(Worker& worker);
    static void gridBarrierLeft(Worker& worker);
};

// Are two accesses to one place in no order?
struct Races : Check {
    static void allSettled();
    static void launchStarted(Worker& worker);
    static void threadPaused(Worker& worker);
    static void access(Worker& worker, Access& access);
    static void atomicDone(Worker& worker, bool changed);
    static void atomicResultIgnored(Worker& worker);
    static void reading(Work& work, const Side& from);
    static void copying(Work& work, const Side& to, const Side* from, bool changes);
    static void hostAccess(const HostAccess& access);
};

// Are two names for the dynamic shared memory taken for two arrays?
struct SharedNames : Check {
    static void access(Worker& worker, Access& access) {
        if (access.region && access.region->hasTwoNames) check(worker, access);
    }
    static void check(Worker& worker, const Access& access);
};

// Do two parts of it have one offset?
struct SharedParts : Check {
    static void launchStarted(Worker& worker);
    static void access(Worker& worker, Access& access) {
        if (access.isWrite && access.region && access.region == worker.launch.dynamicShared)
            check(worker, access);
    }
    static void check(Worker& worker, const Access& access);
    static void blockEnded(Worker& worker);
};

// Does a __restrict__ pointer keep its promise?
struct Promises : Check {
    static void launchStarted(Worker& worker);
    static void launchEnded(Worker& worker);
    static void blockEnded(Worker& worker);
    static void threadPaused(Worker& worker);
    static void access(Worker& worker, Access& access) {
        if (worker.launch.promises.hasTrial && access.region) check(worker, access);
    }
    static void check(Worker& worker, const Access& access);
    static void loopedAgain(Worker& worker, const void*, const void*) { countStep(worker); }
    static void checkStack(Worker& worker, Access access, const void* code);
};

// And __ldg?
void checkLdg(Worker& worker, const void* address, const void* code);

// Do all threads reach the same barrier?
struct Divergence : Check {
    static void threadStarted(Thread& thread);
    static void barrierReached(Worker& worker);
    static void warpMet(Worker& worker, const Thread& member, unsigned lanes);
};

// Does a thread spin? Then it must let the others run.
struct Spinning : Check {
    static void threadPaused(Worker& worker) { worker.launch.loop = {}; }
    static void loopedAgain(Worker& worker, const void*, const void* frame) {
        if (++worker.launch.loop.turns % (1 << 16) == 0) checkLoop(worker, frame);
    }
    static void checkLoop(Worker& worker, const void* frame);
    static void access(Worker& worker, Access& access);
    static void atomicDone(Worker& worker, bool changed);
};

// Local variables, and the limits of the stack.
struct Stacks : Check {
    static void launchStarted(Worker& worker);
    static void fiberStarted(Fiber& fiber);
};

// Not a check: it feeds the profiler.
struct Tracing : Check {
    static void workStarted(Work& work);
    static void queueFinished();
    static void launchStarted(Worker& worker);
    static void resumed(Worker& worker);
    static void blockEntered(Worker& worker);
    static void blockStarted(Worker& worker);
    static void blockEnded(Worker& worker);
    static void barrierReached(Worker& worker);
    static void access(Worker& worker, Access& access) {
        if (isTracing) traceAccess(worker, access);
    }
    static void traceAccess(Worker& worker, Access& access);
    static void loopedAgain(Worker& worker, const void* code, const void*) {
        if (isTracing) traceIteration(worker, code);
    }
    static void traceIteration(Worker& worker, const void* code);
    static void copying(Work& work, const Side& to, const Side* from, bool changes);
};

// One block may take long, and much memory.
struct LongLaunch : Check {
    static void access(Worker& worker, Access&) {
        if (worker.launch.common->accesses % (1 << 16) != 0) return;
        checkRoomForShadows();
        if (worker.grid->showsProgress) showProgress(worker);
    }
};

// Reports what the others have suspected, when no better explanation can come any more.
struct Verdict : Check {
    static void suspending(Worker& worker) { conclude(worker); }
    static void launchStarted(Worker& worker);
    static void launchEnded(Worker& worker);
    static void threadPaused(Worker& worker) {
        if (worker.launch.deadline == 0) conclude(worker);
    }
    static void access(Worker& worker, Access&) {
        if (worker.launch.common->accesses > worker.launch.deadline) conclude(worker);
    }
    static void conclude(Worker& worker);
};

// Spinning comes first, since other threads may run before it returns.
#define NOTIFY_ALWAYS(event)                                                                       \
    (Spinning::event, Addresses::event, Divergence::event, SharedNames::event, SharedParts::event, \
     Promises::event, Races::event, Uninitialised::event, HappensBefore::event, Stacks::event,     \
     Tracing::event, LongLaunch::event, Verdict::event)
#define NOTIFY(worker, event) ((worker).checks ? NOTIFY_ALWAYS(event) : void())

// Of the engine's memory.
bool isUnchecked(const void* address);  // a kernel may use it, though it is in no region
void prepareForKernel(Region& region);
void regionPrepared(Region& region);                    // it is about to be used for the first time
void regionChanged(Region& region);                     // it is freed or goes away
bool noteDynamicArray(const Declaration& declaration);  // true once any two stand side by side

// What ends a launch, also without the checks.
void reportDivergence(Worker& worker, const Thread& waiting, const Thread& other);
void reportLaneNotInMask(Worker& worker, const void* code);
[[noreturn]] void reportPlainGridBarrier(Worker& worker);
[[noreturn]] void reportDeadlock(Worker& worker);

}  // namespace cpu_runtime
