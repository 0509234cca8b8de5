// A trial that runs beside its launch, and always ahead of it. So the launch can ask what the trial
// has found at any time, and is never held up by one that does not end.

#pragma once

#include "../engine/worker.h"

namespace cpu_runtime {

void runAhead(Worker& worker);  // returns in the trial too
void endRunAhead(Worker& worker);

// Both processes count their steps: the turns of loops, pauses of threads, and scopes of promises.
void keepPace(Worker& worker);
inline void countStep(Worker& worker) {
    RunAhead& run = worker.launch.ahead;
    if (run.isUnderWay && ++run.steps % RunAhead::stride == 0) keepPace(worker);
}

// Before a store that may lower a flag which the trial has yet to see raised.
void keepFlag(Worker& worker, const Access& store);

// In the trial, which cannot let the host run.
void waitInVain(Worker& worker);

// Before the launch does what no trial does: it reads the real clock, or a check reorders its
// threads. A copy of it, the witness, then finishes the footprint without that. False in any trial.
bool mayDepart(Worker& worker);

// When the launch has ended: has the trial finished too, with the same footprint?
bool hasGoneSameWay(Worker& worker);

// Waits until the trial tells this or has finished. If it can do neither, it is stopped.
bool canBeTold(Worker& worker, std::uintptr_t name);

}  // namespace cpu_runtime
