// A __restrict__ pointer promises that while it exists, no other pointer and no other thread uses a
// place that it uses, unless all of them only read. nvcc then keeps values in registers and moves
// accesses, also across a barrier or a fence.
//
// Only a trial can tell pointers apart. It names each pair of instructions that meet in one place
// during a promise, and whether they break it. The real run reports a pair when it gets there.

#pragma once

#include "views.h"

namespace cpu_runtime {

// For an access to the memory itself. In the trial, it came through this view.
void findBreaches(Worker& worker, const Access& access, const View* view);

// When the launch has ended: what the trial has told counts only if it went the same way.
void checkTrial(Worker& worker);

}  // namespace cpu_runtime
