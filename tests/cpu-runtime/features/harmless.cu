// Right programs that come close to a bug. None may draw a report.

#include <cooperative_groups.h>

#include "common.h"

// The last thread fetches a slot that nothing wrote, and does not use it.
__global__ void differences(int* out) {
    __shared__ int squares[8];
    if (threadIdx.x < 5) squares[threadIdx.x] = threadIdx.x * threadIdx.x;
    __syncthreads();
    const int next = squares[threadIdx.x + 1];
    if (threadIdx.x < 4) out[threadIdx.x] = next - squares[threadIdx.x];
}

__global__ void partOfAWarp(int* out) {
    int sum = threadIdx.x;
    for (unsigned step = 16; step > 0; step /= 2) {
        const int other = __shfl_down_sync(__activemask(), sum, step);
        if (threadIdx.x + step < blockDim.x) sum += other;
    }
    if (threadIdx.x == 0) *out = sum;
}

struct Padded {
    char tag;
    double value;
};
__global__ void copyPadded(Padded* both, int* out) {
    both[0].tag = 1, both[0].value = 2;
    const Padded own = both[0];
    both[1] = own;
    *out = both[1].tag + int(both[1].value);
}

// g++ does not tell the checks of this write.
__device__ int2 makePair() { return {4, 5}; }
__global__ void construct(int2* pair) { new (pair) int2(makePair()); }

__device__ int reverse(int size) {
    __shared__ int slots[64];
    if (int(threadIdx.x) >= size) return -1;
    slots[threadIdx.x] = threadIdx.x;
    __syncthreads();
    return slots[size - 1 - threadIdx.x];
}
__global__ void returnInHelper(int* out) {
    const int value = reverse(32);
    if (threadIdx.x < 2) out[threadIdx.x] = value;
}

// An optimiser makes a loop of this, so it needs no stack.
__device__ int sumUpTo(int n, int* last) { return (*last = n) == 0 ? 0 : n + sumUpTo(n - 1, last); }
__device__ __noinline__ int mix(int depth) { return depth == 0 ? 1 : mix(depth - 1) * 7 % 1009; }
__global__ void recurse(int* out, int depth) {
    out[0] = sumUpTo(2000 + depth, out + 1), out[1] = mix(depth);
}

// Two names for one memory: to clear it, and in turn with barriers between.
__global__ void twoNames(int* out) {
    extern __shared__ int2 pairs[];
    extern __shared__ int words[];
    pairs[0] = {0, 0};
    pairs[1] = {5, 6};
    __syncthreads();
    words[0] = words[2] + 2;
    __syncthreads();
    out[0] = pairs[0].x + pairs[0].y + pairs[1].y;
}

// No variable changes, and yet it ends.
__global__ void waitForClock(int* out) {
    const long long end = clock64() + 100000000;
    while (clock64() < end) {
    }
    *out = 1;
}

__global__ void largeArray(int* out, int at) {
    int all[70000];
    for (int i = 0; i < 70000; ++i) all[i] = i + threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = all[at];
}

__device__ int triple(int x) { return 3 * x; }
__device__ int (*tripler)(int) = triple;
__global__ void apply(int (*function)(int), int* out) { *out = function(5); }

struct Shape {
    __device__ virtual int corners() const { return 3; }
};
__global__ void make(Shape* shape) { new (shape) Shape; }
__global__ void count(const Shape* shape, int* out) { *out = shape->corners(); }

__global__ void narrow(int* out, float x) {
    out[0] = static_cast<unsigned char>(x);  // does not fit, but a CPU and a GPU agree
    out[1] = static_cast<unsigned>(-x / 1000);
}

// Each block's lock is the first thread's to take, and the whole block's to use.
__global__ void blockLock(int* out) {
    if (threadIdx.x == 0) {
        while (atomicCAS(out, 0, 1) != 0) {
        }
        __threadfence();
    }
    __syncthreads();
    static_cast<volatile int*>(out)[1 + threadIdx.x] += threadIdx.x;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(out, 0);
}

// Each reader has the bytes beside the value in its cache, or seems to, and still gets the new
// value.
__global__ void freshValue(int* data, int* out) {
    if (blockIdx.x == 0) {
        data[0] = 7;
        __threadfence();
        atomicExch(data + 9, 1);
        return;
    }
    const int beside = data[blockIdx.x == 3 ? 8 : 1];
    while (atomicAdd(data + 9, 0) == 0) {
    }
    if (blockIdx.x == 1) __threadfence();
    out[blockIdx.x - 1] = beside + (blockIdx.x == 2 ? __ldcg(data) : data[0]);
}

__global__ void syncInBranches(int* out) {
    const auto block = cooperative_groups::this_thread_block();
    if (threadIdx.x == 0) {
        out[0] = 3;
        block.sync();
    } else {
        __barrier_sync(0);
        out[1] = out[0];
    }
}

__global__ void lookThenAct(int* out) {
    if (out[0] == 0 && atomicExch(out, 1) == 0) atomicAdd(out + 1, 1);
    if (out[2] < 10 && atomicAdd(out + 2, 1) < 10) atomicAdd(out + 3, 1);
    if (out[4] == 0) atomicExch(out + 4, 7);
}
__global__ void forgetCount(int* out) { out[2] = 0; }

__global__ void passAlong(int* out) {
    const auto grid = cooperative_groups::this_grid();
    for (unsigned turn = 0; turn < gridDim.x; ++turn) {
        if (blockIdx.x == turn && threadIdx.x == turn) *out = 2 * *out + 1;
        grid.sync();
    }
}

// These wrap round by definition. So may garbage that nobody uses.
__global__ void wrapRound(int* out, int large) {
    for (int i = 0; i < 3; ++i) atomicAdd(out, large), atomicSub(out + 1, large);
    out[2] = __mul24(large >> 8, large >> 8 | 1);
    out[3] = __dp4a(0x7F, 0x7F, 2 * (large - 1));
    __shared__ int slots[2];
    slots[0] = 5;
    const int square = slots[large % 3] * slots[large % 3];
    out[4] = large % 3 == 0 ? square : slots[0];
}

// For the last lane these overflow an int.
__global__ void laneMasks(int* out) {
    const int below = (1 << threadIdx.x) - 1, votes = __ballot_sync(~0U, threadIdx.x == 31);
    if (threadIdx.x < 31) return;
    out[0] = __popc(below), out[1] = __ffs(votes & -votes), out[2] = votes & (votes - 1);
}

// Blocks wait for each other before any of them has used its shared memory.
__global__ void meetThenShare(int* out) {
    __shared__ int seen;
    atomicAdd(out, 1);
    while (atomicAdd(out, 0) < int(gridDim.x)) {
    }
    seen = blockIdx.x;
    atomicAdd(out + 1, seen);
}

// The copy takes along members that nothing has set, and nothing uses.
struct Hit {
    bool isFront;
    int depth, material;
    __device__ Hit() {}
    __device__ Hit(const Hit& other)
        : isFront(other.isFront), depth(other.depth), material(other.material) {}
};
__global__ void copyUnset(int* out) {
    Hit first;
    first.depth = 6;
    *out = Hit(first).depth;
}

int main() {
    void* memory = nullptr;
    cudaMalloc(&memory, 64);
    differences<<<1, 5>>>(Results("unused slot", 4));
    partOfAWarp<<<1, 11>>>(Results("unused lanes", 1));
    copyPadded<<<1, 1>>>(static_cast<Padded*>(memory), Results("padding", 1));
    Padded fetched[4];  // of which the last two were never written
    cudaMemcpy(fetched, memory, sizeof fetched, cudaMemcpyDeviceToHost);
    SHOW(fetched[1].value);
    for (const size_t bytes : {8, 4 << 20}) {
        int2 *fresh, pair;
        cudaMalloc(&fresh, bytes);
        construct<<<1, 1>>>(fresh);
        cudaMemcpy(&pair, fresh, sizeof pair, cudaMemcpyDeviceToHost);
        SHOW(pair.y);
        cudaFree(fresh);
    }
    returnInHelper<<<1, 64>>>(Results("return in a helper", 2));
    waitForClock<<<1, 1>>>(Results("clock", 1));
    twoNames<<<1, 1, 16>>>(Results("two names", 1));
    recurse<<<1, 1>>>(Results("recursion", 2), 30);
    largeArray<<<1, 2>>>(Results("large array", 2), 60000);
    cudaDeviceSetLimit(cudaLimitStackSize, 32768);
    recurse<<<1, 1>>>(Results("more stack", 2), 500);

    int (*function)(int) = nullptr;
    cudaMemcpyFromSymbol(&function, tripler, sizeof function);
    apply<<<1, 1>>>(function, Results("function pointer", 1));
    make<<<1, 1>>>(static_cast<Shape*>(memory));
    count<<<1, 1>>>(static_cast<Shape*>(memory), Results("virtual call", 1));
    narrow<<<1, 1>>>(Results("conversions", 2), 300);
    blockLock<<<5, 3>>>(Results("block lock", 4));
    {
        Results out("look first", 5);
        lookThenAct<<<3, 40>>>(out);
        forgetCount<<<1, 1>>>(out);
    }
    {
        Results out("grid barrier", 1);
        void* args[] = {&out.values};
        cudaLaunchCooperativeKernel(passAlong, 4, 4, args);
    }
    cudaMemset(memory, 0, 64);
    freshValue<<<4, 1>>>(static_cast<int*>(memory), Results("fresh value", 3));
    syncInBranches<<<1, 2>>>(Results("barrier in branches", 2));
    wrapRound<<<1, 1>>>(Results("wrap round", 5), 1 << 30);
    laneMasks<<<1, 32>>>(Results("lane masks", 3));
    meetThenShare<<<4, 1>>>(Results("meet, then share", 2));
    copyUnset<<<1, 1>>>(Results("unset members", 1));
    cudaMemcpy2D(static_cast<char*>(memory) + 4, 8, memory, 8, 4, 4, cudaMemcpyDeviceToDevice);
    cudaStreamSynchronize(cudaStreamDefault);
    cudaMemset(memory, 0x7F7F7F7F, 4);
    cudaMemset(memory, 0.F, 4);
    cudaFree(memory);
}
