// Every atomic, and the correct ways for threads to share memory. None may draw a report.

#include "common.h"

__global__ void integers(int* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    auto* const natural = reinterpret_cast<unsigned*>(out);
    atomicAdd(out, i);
    atomicSub(out + 1, 2);
    atomicMin(out + 2, 40 - i);
    atomicMax(out + 3, i - 40);
    atomicInc(natural + 4, 16);
    atomicDec(natural + 5, 36);
    atomicOr(out + 6, 1 << i % 5);
    atomicXor(out + 7, i * i);
    atomicCAS(out + 8, 0, 9);
    atomicCAS(out + 9, 1, 9);
    if (blockIdx.x == 0) atomicExch_block(out + 10, 4);
    if (i == 0) atomicAnd(out + 11, atomicExch(out + 11, 14) + 7);
}

__global__ void reals(double* out) {
    atomicAdd(out, 0.25);
    auto* bits = reinterpret_cast<unsigned long long*>(out + 1);
    unsigned long long seen = *bits, assumed = 0;  // a plain look comes first
    do {
        assumed = seen;
        seen = atomicCAS(bits, assumed, __double_as_longlong(__longlong_as_double(assumed) + 1.5));
    } while (seen != assumed);
}

__global__ void lookFirst(int* out) {
    __shared__ int best;
    if (threadIdx.x == 0) best = 0;
    __syncthreads();
    const int value = threadIdx.x * 7 % 50;
    if (value > best) atomicMax(&best, value);
    __syncthreads();
    if (best > out[0]) atomicMax(out, best);
    out[1] = 1;  // all store the same
}

__global__ void locked(int* out) {
    while (atomicCAS(out, 0, 1) != 0) {
    }
    __threadfence();
    *static_cast<volatile int*>(out + 1) += 1;
    __syncwarp(1U << threadIdx.x % 32);  // others get to try while the lock is held
    __threadfence();
    atomicExch(out, 0);
}

__device__ unsigned finished = 0;
__device__ int partials[8];

__global__ void lastBlockAdds(int* out) {
    __shared__ bool isLast;
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = blockIdx.x + 1;
        __threadfence();
        isLast = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast && threadIdx.x < gridDim.x) atomicAdd(out, partials[threadIdx.x]);
    if (isLast && threadIdx.x == 0) finished = 0;
}

// Each waits for the next block or warp, which a CPU has not started yet.
__global__ void chain(volatile int* flags, int* values, bool byBlock) {
    const unsigned own = byBlock ? blockIdx.x : threadIdx.x / 32;
    if (threadIdx.x % 32 != 0) return;
    while (own < 3 && flags[own + 1] == 0) {
    }
    __threadfence();
    values[own] = own < 3 ? 2 * values[own + 1] : 1;
    __threadfence();
    flags[own] = 1;
}

// The first warp polls two flags in turn, of which a later one raises the second.
__global__ void eitherFlag(volatile int* flags) {
    if (threadIdx.x == 32) flags[1] = 1;
    if (threadIdx.x != 0) return;
    int at = 0;
    while (flags[at] == 0) at = 1 - at;
    flags[2] = at;
}

// A first look may come from the cache, since the swap decides.
__global__ void swapNeighbours(int* sums) {
    for (int i = 0; i < 4; ++i) {
        int* sum = sums + i % 2;
        for (int seen = *sum, wanted = -1; seen != wanted;) {
            wanted = seen;
            seen = atomicCAS(sum, wanted, wanted + 1);
        }
    }
}

// Nor does it matter what a thread stores in its own node before the swap has succeeded.
__global__ void push(int* head, int* next) {
    const int node = 1 + blockIdx.x * blockDim.x + threadIdx.x;
    for (int seen = *head, wanted = -1; seen != wanted; seen = atomicCAS(head, wanted, node))
        next[node] = wanted = seen;
}
__global__ void sumList(const int* head, const int* next, int* sum) {
    for (int node = *head; node != 0; node = next[node]) *sum += node;
}

// Each even block waits for the next one, on a flag of its own.
__global__ void manyWaits(int* flags, int* count) {
    if (blockIdx.x % 2 == 1) atomicExch(flags + blockIdx.x / 2, 1);
    while (atomicAdd(flags + blockIdx.x / 2, 0) == 0) {
    }
    atomicAdd(count, 1);
}

int main() {
    int* flags = nullptr;
    if (cudaMalloc(&flags, 256) || cudaMemset(flags, 0, 256)) return 1;
    push<<<3, 4>>>(flags, flags + 1);
    sumList<<<1, 1>>>(flags, flags + 1, Results("list", 1));
    cudaMemset(flags, 0, 256);
    manyWaits<<<128, 1>>>(flags, Results("many waits", 1));
    cudaFree(flags);
    swapNeighbours<<<3, 2>>>(Results("neighbours", 2));
    eitherFlag<<<1, 64>>>(Results("either flag", 3));
    integers<<<3, 33>>>(Results("integers", 12));
    reals<<<4, 10>>>(Results<double>("reals", 2));
    lookFirst<<<2, 64>>>(Results("look first", 2));
    locked<<<3, 40>>>(Results("lock", 2));
    for (int turn = 0; turn < 2; ++turn) lastBlockAdds<<<8, 32>>>(Results("last block", 1));
    for (const bool byBlock : {true, false}) {
        Results out("hand-over", 8);
        chain<<<byBlock ? 4 : 1, byBlock ? 32 : 128>>>(out, out + 4, byBlock);
    }
}
