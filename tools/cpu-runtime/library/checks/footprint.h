// A trial says something of its launch only if both make the same accesses. They may not: code can
// compute with the digits of a moved pointer, or wait for a value of the host that the trial
// misses. So each adds up a hash of its accesses, its footprint.

#pragma once

#include "../engine/worker.h"

namespace cpu_runtime {

void addToFootprint(Worker& worker, const Access& access);  // to the memory itself

}  // namespace cpu_runtime
