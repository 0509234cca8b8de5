// A lock that keeps nobody out looks sound while threads run one after the other. So the first few
// threads stop while they take it and while they hold it, and the others get to try it.

#include <cstring>
#include <utility>

#include "races.h"

namespace cpu_runtime {
namespace {

constexpr unsigned mostStops = 8;  // at one instruction; all who wait for the lock spin meanwhile

// One at a time, so that the others get all the way.
void stop(Worker& worker, Site& site, bool& isTaken) {
    if (site.stops >= mostStops || !mayDepart(worker) || std::exchange(isTaken, true)) return;
    ++site.stops;
    giveWay(worker, site.stack->front());
    isTaken = false;
}

// The thread's read of this place, if it has stored nothing since.
const Site* freshRead(const Worker& worker, const Access& access) {
    const Stamp read = cellOf(access).read;
    const Site& site = siteOf(worker, read);
    return isOwn(read, worker) && site.lastRun > worker.launch.lastStore ? &site : nullptr;
}

// After a fence, volatile stores pass for flags, which never race. So an update must be seen to be
// lost.
void checkUpdate(Worker& worker, const Access& access) {
    const Stamp read = cellOf(access).read;
    const std::string seen(static_cast<const char*>(access.address), access.size);
    stop(worker, *access.site, worker.launch.races->isInLock);
    if (std::memcmp(access.address, seen.data(), access.size) == 0) return;
    const Stamp write = cellOf(access).write;
    if (write.clock < worker.work().firstClock) return;  // the host's, or a copy's
    Race race{access.region, access.address, {write, true}, {read, false}};
    race.isUpdate = race.mayBeUpdate = true;
    noteIfChanged(worker, race, access.size);
}

}  // namespace

void tryLocks(Worker& worker, const Access& access) {
    RaceState& state = *worker.launch.races;
    const Site* read = access.kind == AccessKind::Volatile ? freshRead(worker, access) : nullptr;
    const bool testsAndSets = read && !worker.block->checks.hasFenced;
    const auto last = worker.thread->checks.lastTry;
    if (access.kind >= AccessKind::Add || testsAndSets)
        worker.thread->checks.lastTry = {access.address, access.site, access.site->lastRun};

    if (access.address == last.address && access.site != last.site) {
        // It gives a lock back if it has stored something since. Else it may take one in two steps.
        const bool hasStored = last.time < worker.launch.lastStore;
        stop(worker, *access.site, hasStored ? state.isInLock : state.isAtLock);
    } else if (testsAndSets) {
        // Not the first two: if this is a counter, they would store the same value, and so not
        // race.
        if (access.site->runs > 2) stop(worker, *access.site, state.isAtLock);
    } else if (read && !read->hasSpun) {
        checkUpdate(worker, access);
    }
}

}  // namespace cpu_runtime
