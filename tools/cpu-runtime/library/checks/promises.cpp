// Keeps the promises of the __restrict__ pointers that exist, and starts the trial that tells those
// pointers apart. Even a kernel's only pointer needs that: any number may lead to the same memory.

#include <algorithm>
#include <utility>

#include "breaches.h"
#include "footprint.h"
#include "happens_before.h"
#include "stacks.h"
#include "trial.h"
#include "views.h"

namespace cpu_runtime {
namespace {

void needTrial(Worker& worker) {
    if (worker.launch.trial || std::exchange(worker.launch.promises.hasTrial, true)) return;
    runAhead(worker);
    ++worker.launch.common->epoch;  // no read is routine
}

// False in the trials of other checks.
bool isActive(const Worker& worker) {
    return !worker.launch.trial || worker.launch.ahead.isInTrial;
}

bool movesPointers(const Worker& worker) {
    return worker.launch.trial && !worker.launch.ahead.isInWitness;
}

// The same for each thread that comes by the same calls.
std::uintptr_t depthOf(const Worker& worker, std::uintptr_t variable) {
    return std::uintptr_t(worker.fiber->stack) + worker.fiber->size - variable;
}

// The promise covers each value that its variable has. In the trial, it moves them.
void follow(Worker& worker, char*& pointer, Promise& promise) {
    if (pointer == promise.given || pointer == promise.taken) return void(pointer = promise.taken);
    promise.given = promise.taken = pointer;
    Region* region = regionNear(worker, pointer);
    if (!region && (!pointer || isUnchecked(pointer))) return;
    if (region && region->space != Space::Local) prepareForKernel(*region);
    const bool isOutside = !region || !region->holds(pointer, 0);
    if (movesPointers(worker)) {
        // One that is far from all regions can have no view, so any use of it ends the trial.
        promise.taken = pointer = region ? intoView(pointer, *region, promise.key)
                                         : bitCast<char*>(std::uintptr_t(pointer) | 1ULL << 55);
        if (region) region = region->view->original;
    }
    StackState& stack = *worker.fiber->checks;
    stack.isPromised |= region == &stack.region;
    if (!promise.region) promise.region = region, promise.isAstray = false;
    promise.isAstray |= isOutside || region != promise.region;
}

auto promiseWith(std::vector<Promise>& promises, std::uintptr_t key) {
    return std::find_if(promises.begin(), promises.end(),
                        [&](const Promise& promise) { return promise.key == key; });
}

// The clock of the thread's latest barrier or warp operation, or else of the start of its block.
std::uint32_t lastMeeting(const Worker& worker) {
    return std::max(worker.block->checks.lastBarrier, worker.thread->checks.lastWarpOperation);
}

void checkInTrial(Worker& worker, const Access& seen) {
    const View& view = viewOf(*seen.region);
    const Access access = throughView(seen);
    addToFootprint(worker, access);
    findBreaches(worker, access, &view);
    noteUser(access, view);
}

void promiseForLaunch(Worker& worker, char*& pointer, Promise promise) {
    std::vector<Promise>& promises = worker.launch.promises.ofLaunch;
    const auto made = promiseWith(promises, promise.key);
    if (made != promises.end()) return follow(worker, pointer, *made);
    follow(worker, pointer, promise);
    if (movesPointers(worker) && promise.region) expectUser(*promise.region, pointer);
    promises.push_back(promise);
}

void promiseForBlock(Worker& worker, char*& pointer, Promise promise) {
    std::vector<Promise>& promises = worker.fiber->checks->promises;
    follow(worker, pointer, promise);
    const Space space = promise.region ? promise.region->space : Space::Device;
    if (const auto old = promiseWith(promises, promise.key); old != promises.end()) {
        promise.start = old->start;  // a constructor's scope has begun since
        promises.erase(old);
    } else if (promise.kind == Promiser::Block && space != Space::Shared && space != Space::Local) {
        // It holds from the start of its block. nvcc makes use of that only for global memory.
        const auto isScope = [](const Promise& one) { return one.key == 0; };
        promise.start = std::find_if(promises.rbegin(), promises.rend(), isScope)->start;
    } else {
        promise.start = nextMoment(worker);
    }
    promises.push_back(promise);
}

// Before a read of the stack, where a variable may have got a new value.
void followVariables(Worker& worker, const Access& read) {
    const std::uintptr_t first = depthOf(worker, std::uintptr_t(read.address));
    for (auto* promises : {&worker.launch.promises.ofLaunch, &worker.fiber->checks->promises}) {
        for (Promise& promise : *promises) {
            const std::uintptr_t offset = first - (promise.key >> 32);
            if (offset < read.size && offset % sizeof(void*) == 0)
                follow(worker, *bitCast<char**>(std::uintptr_t(read.address) + offset), promise);
        }
    }
}

}  // namespace

void makePromise(std::uintptr_t variable, std::uintptr_t identity, Promiser kind, const char* name,
                 const char* file, int line) {
    if (!checked || !isActive(*checked)) return;
    Worker& worker = *checked;
    needTrial(worker);
    worker.fiber->checks->hasPromises = true;
    Promise promise{{name, file, line}, depthOf(worker, identity) << 32 | line};
    promise.kind = kind;
    char*& pointer = *bitCast<char**>(variable);
    (kind >= Promiser::Kernel ? promiseForLaunch : promiseForBlock)(worker, pointer, promise);
}

// A promise with no key marks the start of the scope.
void beginPromises() {
    if (!checked) return;
    needTrial(*checked);
    countStep(*checked);
    if (checked->launch.promises.hasTrial)
        checked->fiber->checks->promises.push_back({{}, 0, nullptr, nextMoment(*checked)});
}

void endPromises() {
    if (!checked || !checked->launch.promises.hasTrial) return;
    StackState& stack = *checked->fiber->checks;
    const std::uint32_t end = lastMeeting(*checked);
    for (; stack.promises.back().key != 0; stack.promises.pop_back()) {
        Promise& promise = stack.promises.back();
        if (end < promise.start.clock) continue;
        promise.end = end;
        const auto old = promiseWith(stack.endedPromises, promise.key);
        (old == stack.endedPromises.end() ? stack.endedPromises.emplace_back() : *old) = promise;
    }
    stack.promises.pop_back();
    finishStore();
}

void Promises::launchStarted(Worker& worker) {
    worker.launch.promises = {};
    worker.launch.ahead = {};
}

void Promises::launchEnded(Worker& worker) {
    if (!worker.launch.trial) checkTrial(worker);
    endRunAhead(worker);
}

void Promises::blockEnded(Worker& worker) {
    PromiseState& state = worker.launch.promises;
    state.hasFenced |= worker.block->checks.hasFenced;
    if (!state.hiddenReads.empty() && !state.hasFenced && worker.parked.empty())
        state.hiddenReads.clear();
}

void Promises::threadPaused(Worker& worker) {
    if (worker.launch.ahead.isInTrial) finishStore();
    if (worker.thread->state == State::Running)
        worker.launch.ahead.idleStrides = 0;  // it has ended
    countStep(worker);
}

__attribute__((noinline)) void Promises::check(Worker& worker, const Access& access) {
    if (!isActive(worker)) return;
    if (std::exchange(worker.launch.promises.uncached, nullptr) == access.address)
        access.site->isUncached = true;
    if (movesPointers(worker)) return checkInTrial(worker, access);
    addToFootprint(worker, access);
    if (worker.launch.trial ||
        (worker.launch.ahead.isCleared && worker.launch.promises.atStake.name))
        return;
    if (worker.launch.ahead.isUnderWay && access.isWrite && access.kind != AccessKind::Plain &&
        access.region->isOpenToHost())
        keepFlag(worker, access);
    findBreaches(worker, access, nullptr);
}

void Promises::checkStack(Worker& worker, Access access, const void* code) {
    if (!access.isWrite && access.size >= sizeof(void*) && isActive(worker))
        followVariables(worker, access);
    if (!worker.fiber->checks->isPromised) return;
    access.region = &worker.fiber->checks->region;
    access.site = &siteAt(worker, code);
    check(worker, access);
}

}  // namespace cpu_runtime
