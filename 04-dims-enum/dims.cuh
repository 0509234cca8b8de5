// A .cuh is for nvcc alone: device code that .cu files include.

#pragma once

#include "kernel.h"

__device__ inline unsigned valueOf(Dim dim) {
    switch (dim) {
        case Dim::GridDim: return gridDim.x;
        case Dim::BlockDim: return blockDim.x;
        case Dim::ThreadIdx: return threadIdx.x;
        case Dim::BlockIdx: return blockIdx.x;
    }
    return 0;
}

__device__ inline bool isLastThread() {
    return blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1;
}
