#include "run_ahead.h"

#include <sys/uio.h>

#include <utility>

#include "trial.h"

namespace cpu_runtime {
namespace {

// What the trial tells of itself. No other name is as small.
enum News : std::uintptr_t { Gone, Stride, Stalled, Finished, Cleared };

// The trial's threads may run in another order, so it takes two strides for each of the launch's.
constexpr int headStart = 16, stridesPerStride = 2;
// It stalls after so many strides in which no thread has ended.
constexpr unsigned mostIdleStrides = 4096, costOfWait = mostIdleStrides / 16;
constexpr std::size_t mostFlags = 64;

// In the trial. It stands still until the launch answers.
void stallIfIdle(Worker& worker, unsigned strides) {
    unsigned& idle = worker.launch.ahead.idleStrides;
    idle += strides;
    if (idle < mostIdleStrides) return;
    idle = 0;
    worker.launch.ahead.hasStalled = true;
    tellParentNow(worker, Stalled);
    awaitParent(worker);
}

void dismiss(RunAhead& run) {
    if (std::exchange(run.isUnderWay, false)) stopTrial(run.child);
}

void listen(Worker& worker) {
    RunAhead& run = worker.launch.ahead;
    if (std::exchange(run.isStalled, false)) wake(run.child);
    std::uintptr_t name;
    while ((name = nextToldBy(run.child)) > Cleared) run.told.insert(name);
    run.isStalled = name == Stalled;
    run.hasFinished = name >= Finished;
    run.isCleared = name == Cleared;
    if (run.hasFinished) run.footprintOfTrial = nextToldBy(run.child);
    if (run.hasFinished || name == Gone) dismiss(run);
}

void awaitStrides(Worker& worker, int count) {
    while (count-- > 0 && worker.launch.ahead.isUnderWay) listen(worker);
}

// The trial may be waiting for what the host or another stream has written since it began.
void passOnMemory(RunAhead& run) {
    const auto copy = [&](const void* to, void* from, std::size_t size) {
        const iovec source{from, size}, target{const_cast<void*>(to), size};
        process_vm_writev(run.child.id, &source, 1, &target, 1, 0);
    };
    const Lock lock;
    forEachRegion([&](Region& region) {
        if (region.isPrepared && !region.isFreed) copy(region.start, region.start, region.size);
    });
    for (auto& [address, value] : run.flags) copy(address, value.data(), value.size());
}

}  // namespace

void runAhead(Worker& worker) {
    RunAhead& run = worker.launch.ahead;
    run.footprint = 1;  // 0 cannot be told
    run.child = startTrial(worker);
    run.isUnderWay = true;
    run.isInTrial = worker.launch.trial != nullptr;
    if (!run.isInTrial) awaitStrides(worker, headStart);
}

void endRunAhead(Worker& worker) {
    RunAhead& run = worker.launch.ahead;
    if (run.isInTrial) {
        tellParentNow(worker, run.hasBreach ? Finished : Cleared);
        tellParentNow(worker, run.footprint);
    }
    if (worker.launch.trial) return;
    dismiss(run);
    if (run.witness.results) stopTrial(run.witness);
}

bool mayDepart(Worker& worker) {
    RunAhead& run = worker.launch.ahead;
    if (worker.launch.promises.hasTrial && !worker.launch.trial && !run.witness.results) {
        run.witness = startTrial(worker);
        if (worker.launch.trial) run.isInTrial = run.isInWitness = true, run.isUnderWay = false;
    }
    return !worker.launch.trial;
}

bool hasGoneSameWay(Worker& worker) {
    RunAhead& run = worker.launch.ahead;
    if (!canBeTold(worker, Finished)) return false;
    if (!run.witness.results) return run.footprintOfTrial == run.footprint;
    std::uintptr_t news;
    while ((news = nextToldBy(run.witness)) > Cleared) continue;
    return news == Cleared && run.footprintOfTrial == nextToldBy(run.witness);
}

void keepPace(Worker& worker) {
    if (!worker.launch.trial) return awaitStrides(worker, stridesPerStride);
    if (!worker.launch.ahead.isInTrial) return;
    tellParentNow(worker, Stride);
    stallIfIdle(worker, 1);
}

void keepFlag(Worker& worker, const Access& store) {
    auto& flags = worker.launch.ahead.flags;
    if (flags.size() < mostFlags || flags.count(store.address))
        flags[store.address].assign(static_cast<const char*>(store.address), store.size);
}

void waitInVain(Worker& worker) { stallIfIdle(worker, costOfWait); }

bool canBeTold(Worker& worker, std::uintptr_t name) {
    RunAhead& run = worker.launch.ahead;
    for (int stalls = 0; !run.hasFinished && !run.told.count(name); listen(worker)) {
        if (run.isStalled && ++stalls == 2) dismiss(run);
        if (!run.isUnderWay) return false;
        if (run.isStalled) passOnMemory(run);
    }
    return true;
}

}  // namespace cpu_runtime
