// Private to the class: the kernel as both of its routes see it.

#pragma once

#include <cuda_runtime.h>  // makes __global__ mean nothing to g++

#include <cstddef>

__global__ void addKernel(const int* a, const int* b, int* sum, std::size_t size);

constexpr unsigned threadsPerBlock = 256;

// Rounds up, and never gives 0: a launch of no blocks is an error.
inline unsigned blocksFor(std::size_t size) {
    return size == 0 ? 1 : static_cast<unsigned>((size - 1) / threadsPerBlock + 1);
}
