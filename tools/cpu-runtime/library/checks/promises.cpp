// Keeps the promises of the __restrict__ pointers that exist, and starts the trial that tells those
// pointers apart. A kernel's parameter needs none while it is the only way into its allocation.

#include <algorithm>
#include <utility>

#include "breaches.h"
#include "races.h"
#include "stacks.h"
#include "trial.h"
#include "views.h"

namespace cpu_runtime {
namespace {

void needTrial(Worker& worker) {
    PromiseState& state = worker.launch.promises;
    if (worker.launch.trial || std::exchange(state.hasTrial, true)) return;
    runAhead(worker);
    state.isWatching = !isCleared(worker.launch.ahead);
    ++worker.launch.common->epoch;  // no read is routine
}

// False in the trials of other checks.
bool isActive(const Worker& worker) {
    return !worker.launch.trial || worker.launch.ahead.isInTrial;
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

int waysInto(const Worker& worker, const Region& region) {
    const std::string& arguments = worker.grid->launch.arguments;
    int count = region.declaration.name ? 1 : 0;  // the kernel may use a variable by its name
    for (std::size_t i = 0; i + sizeof(void*) <= arguments.size(); ++i) {
        const void* pointer;
        std::memcpy(static_cast<void*>(&pointer), &arguments[i], sizeof pointer);
        count += region.isNear(pointer);
    }
    return count;
}

auto promiseWith(std::vector<Promise>& promises, std::uintptr_t key) {
    return std::find_if(promises.begin(), promises.end(),
                        [&](const Promise& promise) { return promise.key == key; });
}

// The clock of the thread's latest barrier or warp operation, or else of the start of its block.
std::uint32_t lastMeeting(const Worker& worker) {
    return std::max(worker.block->checks.lastBarrier, worker.thread->checks.lastWarpOperation);
}

// With one pointer to each region, that takes another thread that this one has waited for.
bool mayBreakNow(const Worker& worker) {
    return worker.launch.promises.isWatching || worker.thread->checks.knowledge ||
           lastMeeting(worker) > worker.block->checks.startClock;
}

// Then what a read hides may matter to a later write.
bool isOutput(const Worker& worker, const Region& region) {
    for (const Promise& promise : worker.launch.promises.ofLaunch) {
        if (promise.region == &region && promise.kind != Promiser::Input) return true;
    }
    return false;
}

// Looks for pointers that earlier work has left in memory.
void checkLoad(Worker& worker, const Access& load) {
    PromiseState& state = worker.launch.promises;
    const Access access = worker.launch.trial ? throughView(load) : load;
    char** const words = static_cast<char**>(const_cast<void*>(access.address));
    for (std::size_t i = 0; i < access.size / sizeof(void*); ++i) {
        for (Promise& promise : state.ofLaunch) {
            if (!promise.isOnlyWay || !promise.region->isNear(words[i]) ||
                access.region->space == Space::Local ||
                cellOf(access).write.clock >= worker.work().firstClock)
                continue;
            promise.isAlone = false;
            needTrial(worker);
            if (worker.launch.trial) words[i] = intoView(words[i], *promise.region, loadedKey);
        }
    }
}

void checkInTrial(Worker& worker, const Access& seen) {
    const View& view = viewOf(*seen.region);
    const Access access = throughView(seen);
    findBreaches(worker, access, &view);
    noteUser(access, view);
}

void promiseForLaunch(Worker& worker, char*& pointer, Promise promise) {
    PromiseState& state = worker.launch.promises;
    auto made = promiseWith(state.ofLaunch, promise.key);
    if (made == state.ofLaunch.end()) {
        if (!findRegion(worker, pointer, promise)) return;
        promise.isAlone = promise.isOnlyWay =
            !promise.isAstray && waysInto(worker, *promise.region) == 1;
        made = state.ofLaunch.insert(made, promise);
        if (!promise.isOnlyWay) needTrial(worker);
    }
    if (worker.launch.trial && !made->isOnlyWay) pointer = moved(pointer, *made);
}

void promiseForBlock(Worker& worker, char*& pointer, Promise promise) {
    StackState& stack = *worker.fiber->checks;
    if (!findRegion(worker, pointer, promise)) return;
    if (worker.launch.trial) {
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
    } else if (promise.kind == Promiser::Block && promise.region &&
               waysInto(worker, *promise.region) > 1) {
        // It holds from the start of its block. What came before the declaration matters only if
        // nvcc cannot see that it was the same memory.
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
    // The same for each thread that comes by the same calls.
    const std::uintptr_t depth =
        std::uintptr_t(worker.fiber->stack) + worker.fiber->size - identity;
    Promise promise{{name, file, line}, depth << 32 | line};
    promise.kind = kind;
    char*& pointer = *bitCast<char**>(variable);
    if (kind >= Promiser::Kernel) return promiseForLaunch(worker, pointer, promise);
    needTrial(worker);
    if (worker.launch.promises.isWatching) promiseForBlock(worker, pointer, promise);
}

// A promise with no key marks the start of the scope.
void beginPromises() {
    if (!checked) return;
    needTrial(*checked);
    countStep(*checked);
    if (checked->launch.promises.isWatching)
        checked->fiber->checks->promises.push_back({{}, 0, nullptr, nextMoment(*checked)});
}

void endPromises() {
    if (!checked || !checked->launch.promises.isWatching) return;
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
    if (access.size >= sizeof(void*) && access.isRead()) checkLoad(worker, access);
    if (worker.launch.trial) return checkInTrial(worker, access);
    if (worker.launch.ahead.isUnderWay && access.isWrite && access.kind != AccessKind::Plain &&
        access.region->isOpenToHost())
        keepFlag(worker, access);
    if (mayBreakNow(worker) || (!access.isWrite && isOutput(worker, *access.region)))
        findBreaches(worker, access, nullptr);
}

void Promises::checkStack(Worker& worker, Access access, const void* code) {
    access.region = &worker.fiber->checks->region;
    access.site = &siteAt(worker, code);
    check(worker, access);
}

}  // namespace cpu_runtime
