#include "breaches.h"

#include "findings.h"
#include "races.h"
#include "trial.h"

namespace cpu_runtime {
namespace {

enum class Breach { None, OtherPointer, OtherThread };  // in the last two bits of a name

// The trial has found a breach that is no race, or one that the launch may have passed already.
constexpr std::uintptr_t mustBeReported = ~std::uintptr_t{0};

// An access to the memory itself, and an earlier one of this launch. At least one of them writes.
struct Conflict {
    Worker& worker;
    const Access& access;
    Party earlier;
    bool isByOneThread;
    const View *view, *earlierView;  // in the trial

    std::uintptr_t nameFor(const Promise& promise, Breach breach) const {
        const std::uintptr_t sites = access.site->key * 31 + siteOf(worker, earlier.stamp).key;
        return (sites * 0x9E3779B97F4A7C15 + promise.declaration.line) * 4 + int(breach);
    }

    // Between threads, nvcc moves or drops only plain reads, and the stores that they are to see.
    bool isPlainReadOfOther() const {
        if (isByOneThread || (access.isWrite && earlier.writes)) return false;
        const Site& site = access.isWrite ? siteOf(worker, earlier.stamp) : *access.site;
        const AccessKind kind = access.isWrite ? earlier.stamp.kind() : access.kind;
        return kind == AccessKind::Plain && !site.isUncached;
    }

    void tellOf(const Promise& promise) const {
        const auto tellBreach = [&](Breach breach) {
            worker.launch.ahead.hasBreach = true;
            tellParent(worker, nameFor(promise, breach));
            if (isByOneThread || worker.launch.ahead.hasStalled) tellParent(worker, mustBeReported);
        };
        const bool wasBased = earlierView->isBasedOn(promise.key);
        if (promise.end == 0 && view->isBasedOn(promise.key) != wasBased) {
            tellBreach(Breach::OtherPointer);
        } else if (wasBased && isPlainReadOfOther()) {
            tellBreach(Breach::OtherThread);
        }
        tellParent(worker, nameFor(promise, Breach::None));
    }

    void confirm(const Promise& promise) const {
        const auto wasTold = [&](Breach breach) {
            return worker.launch.ahead.told.count(nameFor(promise, breach)) != 0;
        };
        if (!isByOneThread && !happensBefore(earlier.stamp, worker)) return;  // that is a race
        worker.launch.promises.atStake = promise.declaration;
        if (!canBeTold(worker, nameFor(promise, Breach::None))) return;
        if (wasTold(Breach::OtherPointer)) {
            suspectBreach(promise, "a __restrict__ pointer to memory that another pointer uses");
        } else if (wasTold(Breach::OtherThread) && isPlainReadOfOther()) {
            suspectBreach(promise, "a __restrict__ pointer to memory that another thread uses");
        }
    }

    CPU_RUNTIME_RARE void suspectBreach(const Promise& promise, const char* title) const {
        worker.launch.promises.isBroken = true;
        const Work& work = worker.work();
        if (originOf(earlier.stamp.clock).work != &work || !isNewAt(access.site->stack->front()))
            return;
        const auto [name, file, line] = promise.declaration;
        const std::string does = access.isWrite ? "writes the same place" : "reads the same place";
        const std::string advice =
            "nvcc may swap the two, even across a barrier. " +
            format("Remove __restrict__ from '%s', at %s:%d.", name, basename(file), line);
        suspect(
            worker, Rank::Other, access.region,
            inKernel(worker, title, {tell(earlier, &work, ""), thisThread(worker, does), advice},
                     "broken-restrict"));
    }

    // A barrier within a promise does not order what was done through its pointer. So for other
    // threads, the promise lasts until they meet again.
    bool isCoveredBy(const Promise& promise) const {
        if (isByOneThread) return promise.end == 0 && earlier.stamp.clock >= promise.start.clock;
        if (happensBefore(earlier.stamp, promise.start, worker)) return false;
        Stamp atEnd = earlier.stamp;
        atEnd.clock = promise.end;
        return promise.end == 0 ||
               (earlier.stamp.clock < promise.end && !isPlainlyBefore(atEnd, worker));
    }

    void judge(const std::vector<Promise>& promises) const {
        for (const Promise& promise : promises) {
            if ((promise.region == access.region || promise.isAstray) && isCoveredBy(promise))
                view ? tellOf(promise) : confirm(promise);
        }
    }
};

void judgeAgainst(Worker& worker, const Access& access, const View* view, Party earlier,
                  const View* earlierView) {
    if (earlier.stamp.clock < worker.work().firstClock) return;
    // nvcc keeps atomics and volatile accesses in their order.
    if (access.kind != AccessKind::Plain && earlier.stamp.kind() != AccessKind::Plain) return;
    const Space space = access.region->space;
    const bool isByOneThread = space == Space::Local || isOwn(earlier.stamp, worker);
    if (space == Space::Shared && !isInBlock(earlier.stamp, worker)) return;  // each has its own
    const Conflict conflict{worker, access, earlier, isByOneThread, view, earlierView};
    conflict.judge(worker.launch.promises.ofLaunch);
    conflict.judge(worker.fiber->checks->promises);
    conflict.judge(worker.fiber->checks->endedPromises);
}

// The trial names the instructions whose reads the same thread hides through another pointer.
void keepIfNeeded(Worker& worker, const View* view, const void* at, HiddenRead read) {
    if (read.stamp.clock < worker.work().firstClock) return;
    read.isOwn = isOwn(read.stamp, worker);
    if (read.isOwn) {
        const std::uintptr_t name = siteOf(worker, read.stamp).key * 4;
        if (view != read.view) tellParent(worker, name);
        if (view ? view == read.view : !worker.launch.ahead.told.count(name)) return;
    } else if (!isInBlock(read.stamp, worker) && !wasHandedOver(read.stamp, worker)) {
        return;
    }
    auto& reads = worker.launch.promises.hiddenReads;
    for (auto [old, end] = reads.equal_range(at); old != end; ++old) {
        if (old->second.stamp.site == read.stamp.site && old->second.isOwn == read.isOwn)
            return void(old->second = read);
    }
    reads.emplace(at, read);
}

void judgeAgainstHidden(Worker& worker, const Access& access, const View* view, const void* at) {
    for (auto [read, end] = worker.launch.promises.hiddenReads.equal_range(at); read != end; ++read)
        judgeAgainst(worker, access, view, {read->second.stamp, false}, read->second.view);
}

}  // namespace

void checkTrial(Worker& worker) {
    const LaunchState& launch = worker.launch;
    const auto [name, file, line] = launch.promises.atStake;
    // Another bug may be what has ended the trial.
    if (!name || launch.hasFinding || launch.promises.isBroken) return;
    if (hasGoneSameWay(worker) && !launch.ahead.told.count(mustBeReported)) return;
    suspect(worker, Rank::Other, nullptr,
            inKernel(worker, "a __restrict__ pointer that the checks cannot follow",
                     {format("%s:%d: it is not known whether '%s' keeps its promise",
                             basename(file), line, name),
                      "Remove __restrict__ from it."},
                     "broken-restrict"));
}

__attribute__((noinline)) void findBreaches(Worker& worker, const Access& access,
                                            const View* view) {
    const bool hasRaceCheck = !view && access.region->space != Space::Local;  // which leaves stamps
    Cell* cell = &cellOf(access);
    const char* at = static_cast<const char*>(access.address);
    const std::size_t step = std::size_t{1} << access.region->shadow.shift;
    for (const char* end = at + access.size; at < end; at += step, ++cell) {
        const auto viewOfLast = [&](bool write) {
            return view ? &lastUser(*access.region, at, write) : nullptr;
        };
        if (!access.isWrite) keepIfNeeded(worker, view, at, {cell->read, viewOfLast(false)});
        judgeAgainst(worker, access, view, {cell->write, true}, viewOfLast(true));
        if (access.isWrite) {
            judgeAgainst(worker, access, view, {cell->read, false}, viewOfLast(false));
            judgeAgainstHidden(worker, access, view, at);
        }
        if (hasRaceCheck) continue;
        const CommonState& common = *worker.launch.common;
        (access.isWrite ? cell->write : cell->read) = stampOf(
            common.clock, access.site - common.sites, worker.thread->rank, access.kind, true);
    }
}

}  // namespace cpu_runtime
