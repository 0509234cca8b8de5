// Races, each beside the rule of happens-before that does not cover it.

#include "planted.h"

// clang-format off
__device__ int sumOfBlock(int value) {
    __shared__ int total;
    if (threadIdx.x == 0) total = value * blockDim.x;  // @two-sums
    __syncthreads();
    return total;  // @two-sums
}
__global__ void twoSums(int* out) { out[threadIdx.x] = sumOfBlock(1) + sumOfBlock(2); }

// Lanes 0 and 2 meet, so neither the first reader nor the last one races with the write.
__global__ void middleReader(int* out) {
    const int seen = out[0];  // @middle-reader
    if (threadIdx.x != 1) __syncwarp(0b101);
    if (threadIdx.x == 0) out[0] = seen + 1;  // @middle-reader
}
__global__ void resetSlot(int* out) {
    out[8 + blockIdx.x * 32 + threadIdx.x] = out[blockIdx.x];  // @reset-slot
    if (threadIdx.x == 0) out[blockIdx.x] = 1;                 // @reset-slot
}
__global__ void otherWarp(int* out) {
    __shared__ int slots[64];
    slots[threadIdx.x] = 1;  // @other-warp
    __syncwarp();
    if (threadIdx.x >= 32) out[threadIdx.x] = slots[threadIdx.x - 32];  // @other-warp
}
__global__ void readOwnMaximum(int* out) {
    atomicMax(out, blockIdx.x + 1);  // @read-own-maximum
    out[1 + blockIdx.x] = out[0];    // @read-own-maximum
}
__global__ void lastBlockReads(int* out) {
    atomicAdd(out, 1);                                 // @last-block-reads
    if (blockIdx.x == gridDim.x - 1) out[1] = out[0];  // @last-block-reads
}
__global__ void pushOnce(int* head, int* next) {
    const int old = *head;  // @no-retry
    next[threadIdx.x] = old;
    atomicCAS(head, old, threadIdx.x + 1);  // @no-retry
}
__global__ void testThenExchange(int* out) {
    const int value = 100 - threadIdx.x - blockIdx.x;  // in this order, only the first passes the test
    if (value > *out) atomicExch(out, value);          // @test-then-exchange @exchange-in-blocks
}
__global__ void readThenAdd(int* out) {
    const int slot = *out;  // @read-then-add
    atomicAdd(out, 1);      // @read-then-add
    atomicExch(out + 1 + slot, 1);
}
__global__ void plainMaximum(int* out) {
    const int value = 100 - threadIdx.x;
    if (value > *out) *out = value;  // @plain-maximum
}
__global__ void inPlace(int* cells) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int next = cells[(i + 1) % count];  // @in-place @in-place-in-a-block
    cells[i] = next + 1;                      // @in-place @in-place-in-a-block
}
__global__ void twoSteps(int* out) {
    out[blockIdx.x] = 1;  // @two-steps
    __syncthreads();
    out[8 + blockIdx.x] = out[1 - blockIdx.x];  // @two-steps
}
__global__ void foldInBlocks(int* out) {
    for (unsigned half = 4; half > 0; half /= 2) {
        const unsigned row = blockIdx.x / half * 8, i = row + blockIdx.x % half;
        if (row < 16) out[i] += out[i + half] + 1;  // @fold-in-blocks
        __syncthreads();
    }
}
__global__ void blockFence(int* out) {
    out[1 + blockIdx.x] = 1;  // @block-fence
    __threadfence_block();
    if (atomicAdd(out, 1) == 1) out[3] = out[1];  // @block-fence
}
__global__ void earlyFence(int* out) {
    __threadfence();
    out[1 + blockIdx.x] = 1;                      // @early-fence
    if (atomicAdd(out, 1) == 1) out[3] = out[1];  // @early-fence
}
__global__ void volatileData(volatile int* out) {
    out[1 + blockIdx.x] = 1;                                        // @volatile-data
    if (atomicAdd(const_cast<int*>(out), 1) == 1) out[3] = out[1];  // @volatile-data
}
__global__ void signalTooSoon(int* out, int* done) {
    __shared__ bool isLast;
    atomicAdd(out + threadIdx.x, 1);  // @signal-too-soon
    __threadfence();
    if (threadIdx.x == 0) isLast = atomicAdd(done, 1) == 1;
    __syncthreads();
    if (isLast) done[1 + threadIdx.x] = static_cast<volatile int*>(out)[threadIdx.x];  // @signal-too-soon
}
__global__ void wrongLock(int* out) {
    while (atomicCAS(out + blockIdx.x, 0, 1) != 0) {}
    __threadfence();
    out[2] += 1;  // @wrong-lock
    __threadfence();
    atomicExch(out + blockIdx.x, 0);
}
template <typename Count>
__global__ void openLock(int* lock, Count* total, int how) {
    if (threadIdx.x != 0) return;
    while (how == 0 && atomicCAS(lock, 0, 1) == 0) {}
    while (how == 1 && atomicAdd(lock, 0) != 0) {}
    if (how == 1) atomicAdd(lock, 1);
    while (how == 2 && *static_cast<volatile int*>(lock) != 0) {}
    if (how == 2) *static_cast<volatile int*>(lock) = 1;
    __threadfence();
    *total = *total + 1;  // @inverted-lock @two-step-lock @volatile-lock @volatile-update
    __threadfence();
    atomicExch(lock, 0);
}
__global__ void blockAtomic(int* out) { atomicAdd_block(out, 1); }  // @block-atomic
__global__ void lateWriter(int* out) {
    __shared__ int base;
    if (threadIdx.x == 63) base = 0;  // @late-writer
    out[base + threadIdx.x] = 1;      // @late-writer
}
__global__ void staleCache(int* out) {
    if (blockIdx.x == 0) {
        out[0] = 1;  // @stale-cache
        __threadfence();
        atomicExch(out + 64, 1);
    } else {
        const int beside = out[1];
        while (atomicAdd(out + 64, 0) == 0) {
        }
        out[128] = beside + out[0];  // @stale-cache
    }
}
__global__ void resetCount(int* out) {
    out[1 + blockIdx.x] = out[0];     // @reset-count
    if (blockIdx.x == 0) out[0] = 1;  // @reset-count
}
__global__ void oneTooFar(int* out) {
    if (threadIdx.x <= 127) out[127 * blockIdx.x + threadIdx.x] = blockIdx.x;  // @one-too-far
}
__global__ void setThenScale(int* out) {
    if (threadIdx.x == 0) out[40] = 1;  // @set-then-scale
    out[threadIdx.x] *= 2;              // @set-then-scale
}
__global__ void onlyVotes(int* out) {
    __shared__ int first;
    if (threadIdx.x == 0) first = 1;                          // @only-votes
    if (__any_sync(~0U, 1)) out[threadIdx.x] = first;  // @only-votes
}
__global__ void store(int* out) { *out = 1; }  // @fence-in-stream @per-thread @wrong-stream @fill-first @short-wait
__global__ void load(int* out) { __threadfence(); out[1] = out[0]; }  // @fence-in-stream @per-thread @upload

__global__ void twoNames(int* out) {
    extern __shared__ int keys[];
    extern __shared__ float weights[];
    keys[threadIdx.x] = threadIdx.x + 1;  // @two-names
    weights[threadIdx.x] = 0.5F;          // @two-names
    out[threadIdx.x] = keys[threadIdx.x] * weights[threadIdx.x];
}

__global__ void pastTheEdge(int* out) { out[threadIdx.y * 100 + threadIdx.x] += 1; }  // @no-guard
__global__ void scaleByFirst(int* values, int* out) {
    const int factor = values[blockIdx.x / 2] + 1;  // @written-back
    out[blockIdx.x * 32 + threadIdx.x] = factor;
    if (threadIdx.x == 0 && blockIdx.x % 2 == 0) values[blockIdx.x / 2] = factor;  // @written-back
}

__global__ void otherName(int* out) {
    extern __shared__ int2 pairs[];
    extern __shared__ int words[];
    words[1] = 8;        // @other-name
    *out = pairs[0].y;   // @other-name
}

__global__ void twoParts() {
    extern __shared__ double values[];
    int* flags = reinterpret_cast<int*>(values) + blockDim.x;
    values[threadIdx.x] = 0.1;  // @overlapping-parts
    flags[threadIdx.x] = 1;     // @overlapping-parts
}

__global__ void noOffset(int* out) {
    extern __shared__ int room[];
    int *keys = room, *counts = room;
    keys[threadIdx.x] = threadIdx.x;  // @no-offset
    counts[threadIdx.x] = 1;          // @no-offset
    out[threadIdx.x] = keys[threadIdx.x] * counts[threadIdx.x];
}

__global__ void handToFirst(int* out) {
    for (int i = 0; i < 2; ++i) {
        if (threadIdx.x == 5 + i) out[i] = 1;  // @to-first-lane
        if (threadIdx.x == 0) out[2] += out[i];  // @to-first-lane
    }
}

__global__ void resetAfterFence(int* sum) {
    atomicAdd(sum, 1);
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) *sum = 0;  // @fenced-reset
    atomicAdd(sum, 1);               // @fenced-reset
}

void plant() {
    if (is("fenced-reset")) resetAfterFence<<<1, 64>>>(zeros);
    if (is("no-offset")) noOffset<<<1, 4, 32>>>(zeros);
    if (is("to-first-lane")) handToFirst<<<1, 32>>>(zeros);
    if (is("overlapping-parts")) twoParts<<<1, 8, 96>>>();
    if (is("other-name")) otherName<<<1, 1, 8>>>(zeros);
    if (is("early-use")) cudaMallocAsync(&fresh, 4, first), store<<<1, 1, 0, second>>>(fresh);  // @early-use
    if (is("no-guard")) pastTheEdge<<<1, dim3(128, 3)>>>(zeros);
    if (is("written-back")) scaleByFirst<<<4, 32>>>(zeros, fresh);
    if (is("reset-slot")) resetSlot<<<4, 32>>>(zeros);
    if (is("two-names")) twoNames<<<1, 4, 32>>>(zeros);
    if (is("two-sums")) twoSums<<<1, 64>>>(zeros);
    if (is("middle-reader")) middleReader<<<1, 3>>>(zeros);
    if (is("other-warp")) otherWarp<<<1, 64>>>(zeros);
    if (is("read-own-maximum")) readOwnMaximum<<<4, 1>>>(zeros);
    if (is("last-block-reads")) lastBlockReads<<<4, 1>>>(zeros);
    if (is("test-then-exchange")) testThenExchange<<<1, 64>>>(zeros);
    if (is("no-retry")) pushOnce<<<1, 4>>>(zeros, fresh);
    if (is("exchange-in-blocks")) testThenExchange<<<4, 1>>>(zeros);
    if (is("read-then-add")) readThenAdd<<<2, 4>>>(zeros);
    if (is("plain-maximum")) plainMaximum<<<1, 64>>>(zeros);
    if (is("in-place")) inPlace<<<4, 64>>>(zeros);
    if (is("in-place-in-a-block")) inPlace<<<1, count>>>(zeros);
    if (is("two-steps")) twoSteps<<<2, 1>>>(zeros);
    if (is("fold-in-blocks")) foldInBlocks<<<8, 1>>>(zeros);
    if (is("upload")) cudaMemcpy(fresh, host, 4, cudaMemcpyHostToDevice), load<<<1, 1, 0, second>>>(fresh);  // @upload
    if (is("stale-cache")) staleCache<<<2, 1>>>(zeros);
    if (is("reset-count")) resetCount<<<8, 1>>>(zeros);
    if (is("overlap")) cudaMemcpy(zeros, zeros + 2, 12, cudaMemcpyDeviceToDevice);  // @overlap
    if (is("one-too-far")) oneTooFar<<<2, 128>>>(zeros);
    if (is("set-then-scale")) setThenScale<<<1, 64>>>(zeros);
    if (is("only-votes")) onlyVotes<<<1, 32>>>(zeros);
    if (is("block-fence")) blockFence<<<2, 1>>>(zeros);
    if (is("early-fence")) earlyFence<<<2, 1>>>(zeros);
    if (is("volatile-data")) volatileData<<<2, 1>>>(zeros);
    if (is("signal-too-soon")) signalTooSoon<<<2, 4>>>(zeros, managed);
    if (is("inverted-lock")) openLock<<<8, 32>>>(zeros, zeros + 32, 0);
    if (is("two-step-lock")) openLock<<<8, 32>>>(zeros, zeros + 32, 1);
    if (is("volatile-lock")) openLock<<<8, 32>>>(zeros, zeros + 32, 2);
    if (is("volatile-update")) openLock<volatile int><<<8, 32>>>(zeros, zeros + 32, 3);
    if (is("wrong-lock")) wrongLock<<<2, 1>>>(zeros);
    if (is("block-atomic")) blockAtomic<<<2, 1>>>(zeros);
    if (is("late-writer")) lateWriter<<<1, 64>>>(zeros);
    if (is("fence-in-stream")) store<<<1, 1, 0, first>>>(zeros), load<<<1, 1, 0, second>>>(zeros);
    if (is("per-thread")) store<<<1, 1, 0, first>>>(zeros), load<<<1, 1, 0, cudaStreamPerThread>>>(zeros);
    if (is("wrong-stream")) store<<<1, 1>>>(managed), cudaStreamSynchronize(first), host[0] = managed[0];  // @wrong-stream
    if (is("fill-first")) cudaMemsetAsync(fresh, 0, 4), store<<<1, 1, 0, second>>>(fresh);  // @fill-first
    if (is("short-wait")) {
        cudaEvent_t before;
        cudaEventCreate(&before);
        cudaEventRecord(before);
        store<<<1, 1>>>(managed);
        cudaEventSynchronize(before);
        memcpy(host, managed, 64);  // @short-wait
    }
}
