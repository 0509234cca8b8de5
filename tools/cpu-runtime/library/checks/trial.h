// Whether an undefined value matters. Right programs read such values and then throw them away, as
// at the edge of a tile. So at the first such read of a launch, the process forks. Each child runs
// the rest of the launch with other garbage, and sends what it stores and prints. If they all send
// the same, the garbage does not matter.

#pragma once

#include "events.h"

namespace cpu_runtime {

// The thread is about to read these undefined bytes. True if that is to be reported: for the first
// read of the launch, and then for the last one before the children differed.
bool isToBlame(Worker& worker, void* bytes, std::size_t size);

// A single child, for run_ahead.h. The first returns in it too, with worker.launch.trial set.
Child startTrial(Worker& worker, char garbage = 0);
std::uintptr_t nextToldBy(const Child& child);  // 0 if it has ended
void wake(const Child& child);
void stopTrial(const Child& child);

// In a child.
void tellParent(Worker& worker, std::uintptr_t place);  // which hears it if all children tell it
void tellParentNow(Worker& worker, std::uintptr_t news);
void awaitParent(Worker& worker);
void noteInTrial(Worker& worker, const Access* access);  // null if the thread pauses
void noteInTrial(Worker& worker, const std::string& printed);
[[noreturn]] void endTrial(Worker& worker, const std::string& reason);

}  // namespace cpu_runtime
