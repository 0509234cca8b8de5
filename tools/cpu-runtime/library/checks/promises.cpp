// Keeps the promises of the __restrict__ pointers that exist, and starts the trial that tells those
// pointers apart. Even a kernel's only pointer needs that: any number may lead to the same memory.

#include <algorithm>
#include <utility>

#include "breaches.h"
#include "footprint.h"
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

// False if there is nothing to promise.
bool findRegion(Worker& worker, const char* pointer, Promise& promise) {
    Region* region = promise.region = pointer ? regionNear(worker, pointer) : nullptr;
    if (region && region->space != Space::Local) prepareForKernel(*region);
    promise.isAstray = !region || !region->holds(pointer, 0);
    return region || (pointer && !isUnchecked(pointer));
}

// In the trial. One that is far from all regions can have no view, so any use of it ends the trial.
char* moved(char* pointer, const Promise& promise) {
    return promise.region ? intoView(pointer, *promise.region, promise.key)
                          : bitCast<char*>(std::uintptr_t(pointer) | std::uintptr_t{1} << 55);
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

bool isInGlobalMemory(const Promise& promise) {
    const Region* region = promise.region;
    return region && region->space != Space::Shared && region->space != Space::Local;
}

void promiseForLaunch(Worker& worker, char*& pointer, Promise promise) {
    PromiseState& state = worker.launch.promises;
    auto made = promiseWith(state.ofLaunch, promise.key);
    if (made == state.ofLaunch.end()) {
        if (!findRegion(worker, pointer, promise)) return;
        made = state.ofLaunch.insert(made, promise);
        if (movesPointers(worker) && promise.region)
            expectUser(*promise.region, moved(pointer, promise));
    }
    if (movesPointers(worker)) pointer = moved(pointer, *made);
}

void promiseForBlock(Worker& worker, char*& pointer, Promise promise) {
    StackState& stack = *worker.fiber->checks;
    if (!findRegion(worker, pointer, promise)) return;
    if (movesPointers(worker)) {
        pointer = moved(pointer, promise);
        if (promise.region) promise.region = promise.region->view->original;
    }
    stack.isPromised |= promise.region == &stack.region;
    promise.start = nextMoment(worker);
    auto old = promiseWith(stack.promises, promise.key);
    if (old != stack.promises.end() && !old->region) {  // it had no value yet
        stack.promises.erase(old);
        old = stack.promises.end();
    }
    if (old != stack.promises.end() && old->kind == Promiser::Block) return void(*old = promise);
    if (old != stack.promises.end()) {  // a constructor's scope has begun since
        promise.start = old->start;
        stack.promises.erase(old);
    } else if (promise.kind == Promiser::Block && isInGlobalMemory(promise)) {
        // It holds from the start of its block. nvcc makes use of that only where it has a
        // read-only cache.
        const auto isScope = [](const Promise& one) { return one.key == 0; };
        promise.start =
            std::find_if(stack.promises.rbegin(), stack.promises.rend(), isScope)->start;
    }
    stack.promises.push_back(promise);
}

}  // namespace

void makePromise(std::uintptr_t variable, std::uintptr_t identity, Promiser kind, const char* name,
                 const char* file, int line) {
    if (!checked || !isActive(*checked)) return;
    Worker& worker = *checked;
    needTrial(worker);
    // The same for each thread that comes by the same calls.
    const std::uintptr_t depth =
        std::uintptr_t(worker.fiber->stack) + worker.fiber->size - identity;
    Promise promise{{name, file, line}, depth << 32 | line};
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
    access.region = &worker.fiber->checks->region;
    access.site = &siteAt(worker, code);
    check(worker, access);
}

}  // namespace cpu_runtime
