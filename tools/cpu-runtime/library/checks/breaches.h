// A __restrict__ pointer promises that while it exists, no other pointer and no other thread uses a
// place that it uses, unless all of them only read. nvcc then keeps values in registers and moves
// accesses, also across a barrier or a fence.
//
// Only a trial can tell pointers apart. It runs ahead, and names the pairs of instructions that
// break a promise. Pointers compare differently there, so the real run must confirm each pair.

#pragma once

#include "views.h"

namespace cpu_runtime {

// If a parameter is the only one that points to its memory, its view is the memory itself. Then
// pointers that the launch finds in memory get this one.
constexpr std::uintptr_t loadedKey = 1;

// For an access to the memory itself. In the trial, it came through this view.
void findBreaches(Worker& worker, const Access& access, const View* view);

}  // namespace cpu_runtime
