#include "happens_before.h"

#include <algorithm>
#include <map>
#include <utility>

#include "../report/report.h"

namespace cpu_runtime {

// What a thread has acquired: a place at a time, and all that the releases of that place knew.
struct Knowledge {
    const void* address;  // null where it only joins two others
    std::uint32_t clock;
    const Knowledge *own, *inherited;
    mutable std::uint32_t visit;
    Knowledge* nextMade;
};

namespace {

// From this clock on, this block of this work was running.
struct Stint {
    std::uint32_t clock, block;
    unsigned stream;
    std::uint32_t number;
};

// A fence or a release.
struct Step {
    std::uint32_t clock, lastBarrier, lastWarpOperation;
    std::uint16_t thread;
    Scope scope;
    bool unlocks;
    const void* address;  // null for a fence

    // Whether something of the same block comes before it.
    bool follows(std::uint32_t otherClock, unsigned otherThread) const {
        return otherThread == thread || otherClock < lastBarrier ||
               (otherThread / 32 == thread / 32U && otherClock < lastWarpOperation);
    }
};

struct Place {
    std::uint32_t lastRelease;
    const Knowledge* knowledge;
};

struct Order {
    std::vector<Stint> stints;
    std::map<std::uint64_t, std::vector<Step>> steps;  // by work and block
    std::map<const void*, Place> released;
    Knowledge* made;
    std::uint32_t visits, lastLaunch;
    std::vector<ListNode> listNodes;
};

Order& order() { return theOne<Order>(); }

std::uint32_t tick(const Worker& worker) {
    if (++worker.launch.common->clock == 0)
        giveUp("this run is too long for the checks; try --fast (CHECK=off in a lesson)");
    return worker.launch.common->clock;
}

const Stint* stintAt(std::uint32_t clock) {
    const std::vector<Stint>& stints = order().stints;
    std::size_t low = 0, high = stints.size();
    while (low < high) {
        const std::size_t middle = (low + high) / 2;
        stints[middle].clock <= clock ? low = middle + 1 : high = middle;
    }
    return low == 0 ? nullptr : &stints[low - 1];
}

std::uint64_t stepsKey(std::uint32_t work, std::uint64_t block) {
    return std::uint64_t{work} << 32 | block;
}

const Knowledge* know(const void* address, std::uint32_t clock, const Knowledge* own,
                      const Knowledge* inherited) {
    return order().made = new Knowledge{address, clock, own, inherited, 0, order().made};
}

const Knowledge* joined(const Knowledge* one, const Knowledge* other) {
    if (!one || !other || one == other) return one ? one : other;
    return know(nullptr, std::max(one->clock, other->clock), other, one);
}

void addStep(Worker& worker, Scope scope, bool unlocks, const void* address) {
    order().steps[stepsKey(worker.work().number, worker.block->rank)].push_back(
        {tick(worker), worker.block->checks.lastBarrier, worker.thread->checks.lastWarpOperation,
         std::uint16_t(worker.thread->rank), scope, unlocks, address});
}

// Whether an acquire of this place, at or after this clock, is part of the knowledge.
bool hasAcquired(const Knowledge* own, const Knowledge* ofBlock, const Step& release) {
    const std::uint32_t visit = ++order().visits;
    for (std::vector<const Knowledge*> rest{ofBlock, own}; !rest.empty();) {
        const Knowledge* next = rest.back();
        rest.pop_back();
        if (!next || next->visit == visit || next->clock < release.clock) continue;
        if (next->address == release.address) return true;
        next->visit = visit;
        rest.push_back(next->inherited);
        rest.push_back(next->own);
    }
    return false;
}

const std::vector<Step>& stepsOfBlock(Stamp stamp) {
    const Stint* stint = stintAt(stamp.clock);
    const auto found = order().steps.find(stint ? stepsKey(stint->number, stint->block) : 0);
    return found == order().steps.end() ? order().steps[0] : found->second;
}

// Whether any of the releases that make this access known is one that was seen.
bool isReleased(Stamp stamp, bool isSameBlock, bool needsFence,
                Callback<bool, const Step&> wasSeen) {
    const std::vector<Step>& steps = stepsOfBlock(stamp);
    std::vector<const Step*> fences;  // that follow the access
    const auto isEarlier = [&](const Step& step) { return step.clock <= stamp.clock; };
    for (auto step = std::partition_point(steps.begin(), steps.end(), isEarlier);
         step != steps.end(); ++step) {
        if (!step->follows(stamp.clock, stamp.thread)) continue;
        if (step->scope == Scope::Block && !isSameBlock) continue;
        if (!step->address) {
            fences.push_back(&*step);
            continue;
        }
        // A flag that is raised is its own release.
        const bool isSignal =
            stamp.kind() == AccessKind::Flag ? step->clock == stamp.clock + 1 : stamp.isAtomic();
        bool isFenced = !needsFence || isSignal || (isSameBlock && step->unlocks);
        for (std::size_t i = 0; !isFenced && i < fences.size(); ++i)
            isFenced = step->follows(fences[i]->clock, fences[i]->thread);
        if (isFenced && wasSeen(*step)) return true;
    }
    return false;
}

bool isKnown(Stamp stamp, const Worker& worker, const Knowledge* own, const Knowledge* ofBlock) {
    return (own || ofBlock) &&
           isReleased(stamp, isInBlock(stamp, worker), true,
                      [&](const Step& release) { return hasAcquired(own, ofBlock, release); });
}

void forgetAll() {
    Order& all = order();
    all.stints.clear();
    all.steps.clear();
    all.released.clear();
    all.listNodes.resize(1);  // 0 ends a list
    while (all.made) delete std::exchange(all.made, all.made->nextMade);
}

// For a host that launches for ever and never waits.
void forgetBefore(std::uint32_t clock) {
    std::vector<Stint>& stints = order().stints;
    if (stints.size() < 1 << 16 || stints[stints.size() / 2].clock >= clock) return;
    stints.erase(stints.begin(), stints.begin() + std::ptrdiff_t(stints.size() / 2));
}

}  // namespace

std::uint32_t firstClockAfter(const Progress& progress) {
    std::uint32_t first = ~0U;
    forEachConcurrent(progress, [&](const Work& work) {
        if (work.firstClock != 0) first = std::min(first, work.firstClock);
    });
    return first;
}

std::vector<ListNode>& listNodes() { return order().listNodes; }

Origin originOf(std::uint32_t clock) {
    const Stint* stint = stintAt(clock);
    return stint ? Origin{unsettledWork(stint->stream, stint->number), stint->block} : Origin{};
}

bool isInBlockSlowly(Stamp stamp, const Worker& worker) {
    const Stint& stint = *stintAt(stamp.clock);
    return stint.number == worker.work().number && stint.block == worker.block->rank;
}

bool isInEarlierWork(Stamp stamp, const Progress& progress) {
    const Stint* stint = stintAt(stamp.clock);
    return !stint || stint->number <= progress[stint->stream] ||
           !unsettledWork(stint->stream, stint->number);
}

bool lacksOnlyFence(Stamp stamp, const Worker& worker, const void* address) {
    const Knowledge *own = worker.thread->checks.knowledge,
                    *ofBlock = worker.block->checks.knowledge;
    const auto wasSeen = [&](bool isOwnPlace) {
        return isReleased(stamp, isInBlock(stamp, worker), false, [&](const Step& release) {
            return (release.address == address) == isOwnPlace && hasAcquired(own, ofBlock, release);
        });
    };
    return (own || ofBlock) && wasSeen(false) && !wasSeen(true);
}

bool hasSignalFromBlock(Stamp stamp, const Worker& worker, const Region& region) {
    for (const Step& step : stepsOfBlock(stamp)) {
        if (step.address && !region.holds(step.address, 1) &&
            hasAcquired(worker.thread->checks.knowledge, worker.block->checks.knowledge, step)) {
            return true;
        }
    }
    return false;
}

bool wasHandedOver(Stamp stamp, const Worker& worker) {
    return isKnown(stamp, worker, worker.thread->checks.knowledge, worker.block->checks.knowledge);
}

Moment nextMoment(Worker& worker) {
    const ThreadState& thread = worker.thread->checks;
    const BlockState& block = worker.block->checks;
    return {tick(worker), block.lastBarrier, thread.lastWarpOperation, thread.knowledge,
            block.knowledge};
}

bool happensBefore(Stamp stamp, const Moment& moment, const Worker& worker) {
    const Step step{moment.clock, moment.lastBarrier, moment.lastWarpOperation,
                    std::uint16_t(worker.thread->rank)};
    return (isInBlock(stamp, worker) && step.follows(stamp.clock, stamp.thread)) ||
           isKnown(stamp, worker, moment.own, moment.ofBlock);
}

bool mayHaveCachedBefore(Stamp read, Stamp write, const Worker& worker) {
    const BlockState& block = worker.block->checks;
    if (read.kind() != AccessKind::Plain || read.clock < block.cachedSince ||
        !isInBlock(read, worker))
        return false;
    const auto first = std::upper_bound(block.acquires.begin(), block.acquires.end(), write.clock);
    return first != block.acquires.end() && read.clock < *first;
}

bool wasHandedToHost(Stamp stamp, const void* flag) {
    const auto place = order().released.find(flag);
    if (place == order().released.end()) return false;
    const Knowledge seen{flag, ~0U, nullptr, place->second.knowledge, 0, nullptr};
    return isReleased(stamp, false, true,
                      [&](const Step& release) { return hasAcquired(&seen, nullptr, release); });
}

void noteAcquire(Worker& worker, const void* address) {
    const auto place = order().released.find(address);
    if (place == order().released.end()) return;
    const Knowledge*& own = worker.thread->checks.knowledge;
    if (own && own->address == address && own->clock >= place->second.lastRelease) return;
    own = know(address, tick(worker), own, place->second.knowledge);
    worker.block->checks.acquires.push_back(own->clock);
    worker.block->checks.hasAcquired = true;
}

void noteRelease(Worker& worker, const void* address, Scope scope, bool unlocks) {
    addStep(worker, scope, unlocks, address);
    Place& place = order().released[address];
    place.lastRelease = worker.launch.common->clock;
    place.knowledge = joined(
        place.knowledge, joined(worker.block->checks.knowledge, worker.thread->checks.knowledge));
}

void HappensBefore::workStarted(Work& work) { work.firstClock = theOne<CommonState>().clock + 1; }

void HappensBefore::launchStarted(Worker& worker) {
    Work& work = worker.work();
    tick(worker);
    worker.launch.surelyBefore = std::min(work.firstClock, firstClockAfter(work.after));
    // Later work in another stream, or the host, may yet race with whatever is unsettled.
    const std::uint32_t oldest = firstClockAfter({});
    order().lastLaunch < oldest ? forgetAll() : forgetBefore(oldest);
    order().lastLaunch = work.firstClock;
    order().stints.push_back({work.firstClock, 0, work.stream, work.number});
}

void HappensBefore::resumed(Worker& worker) { blockEntered(worker); }

void HappensBefore::blockEntered(Worker& worker) {
    const Work& work = worker.work();
    worker.block->checks.enteredClock = tick(worker);
    order().stints.push_back({worker.block->checks.enteredClock, std::uint32_t(worker.block->rank),
                              work.stream, work.number});
}

void HappensBefore::blockStarted(Worker& worker) {
    BlockState& block = worker.block->checks;
    block.lastMet.resize(worker.block->threads.size());  // clocks of an earlier block order nothing
    block.startClock = block.lastBarrier = block.cachedSince = block.enteredClock;
    block.acquires.clear();
    block.knowledge = nullptr;
    block.hasFenced = block.hasAcquired = block.hasVolatileData = false;
}

void HappensBefore::threadStarted(Thread& thread) {
    thread.checks.knowledge = nullptr;
    thread.checks.locks = {};
    thread.checks.lastTry = {};
}

void HappensBefore::barrierReached(Worker& worker) {
    BlockState& block = worker.block->checks;
    block.lastBarrier = tick(worker);
    if (!std::exchange(block.hasAcquired, false)) return;
    for (Thread& thread : worker.block->threads)
        block.knowledge = joined(block.knowledge, std::exchange(thread.checks.knowledge, nullptr));
}

// What any of the lanes has seen, all of them now have.
void HappensBefore::warpMet(Worker& worker, const Thread& member, unsigned lanes) {
    Block& block = *worker.block;
    const unsigned first = member.rank & ~31U;
    const std::uint32_t now = tick(worker);
    std::array<std::uint32_t, 32> met{};
    const Knowledge* knowledge = nullptr;
    for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
        const unsigned lane = __builtin_ctz(rest);
        for (unsigned i = 0; i < 32 && lanes != ~0U; ++i)
            met[i] = std::max(met[i], block.checks.lastMet[first + lane][i]);
        met[lane] = now;
        knowledge = joined(knowledge, block.threads[first + lane].checks.knowledge);
    }
    for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
        const unsigned rank = first + __builtin_ctz(rest);
        block.checks.lastMet[rank] = met;
        block.threads[rank].checks.knowledge = knowledge;
        block.threads[rank].checks.lastWarpOperation = now;
    }
}

void HappensBefore::fenced(Worker& worker, Scope scope) {
    worker.block->checks.hasFenced = true;
    if (scope != Scope::Block) cacheDropped(worker);
    addStep(worker, scope, false, nullptr);
}

void HappensBefore::cacheDropped(Worker& worker) {
    worker.block->checks.cachedSince = worker.launch.common->clock + 1;
}

void HappensBefore::gridBarrierEntered(Worker& worker) {
    addStep(worker, Scope::Device, false, nullptr);
    noteRelease(worker, worker.grid, Scope::Device, false);
}

void HappensBefore::gridBarrierLeft(Worker& worker) {
    noteAcquire(worker, worker.grid);
    cacheDropped(worker);
}

}  // namespace cpu_runtime
