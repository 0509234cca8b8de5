// __restrict__ pointers that keep their promise, and look as if they might not.

#include <cooperative_groups.h>

#include "common.h"

// Two parts of one array, and two pointers that only read.
__global__ void add(const int* __restrict__ a, const int* __restrict__ b,
                    int* const __restrict__ sum) {
    sum[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x] + 3;
    sum[threadIdx.x] *= sum[threadIdx.x];
}

// The promise ends with the function, and this one tests for the case that would break it.
__device__ void swapBits(int* __restrict__ a, int* __restrict__ b) {
    if (a != b) *a ^= *b, *b ^= *a, *a ^= *b;
}
__global__ void sortLocal(int* out) {
    int values[] = {0, 4, 3, 1, 2};
    for (int i = 0; i < 5; ++i) {
        int least = i;
        for (int j = i; j < 5; ++j) least = values[j] < values[least] ? j : least;
        swapBits(values + i, values + least);
        out[i] = values[i];
    }
}

// Other threads wrote `from` before the call, and read `to` after it.
__device__ void smooth(const int* __restrict__ from, int* __restrict__ to) {
    to[threadIdx.x] = from[threadIdx.x] + from[(threadIdx.x + 1) % 4];
}
__global__ void takeTurns(int* out) {
    __shared__ int rows[2][4];
    rows[0][threadIdx.x] = threadIdx.x;
    __syncwarp(0xF);
    for (int step = 0; step < 3; ++step) {
        smooth(rows[step % 2], rows[1 - step % 2]);
        __syncthreads();
    }
    out[threadIdx.x] = rows[1][3 - threadIdx.x];
}
__device__ void smoothAndWait(const int* __restrict__ from, int* __restrict__ to) {
    smooth(from, to);
    __syncthreads();
}
__global__ void waitTwice(int* out) {
    __shared__ int rows[2][4];
    rows[0][threadIdx.x] = threadIdx.x;
    __syncthreads();
    for (int step = 0; step < 3; ++step) {
        smoothAndWait(rows[step % 2], rows[1 - step % 2]);
        __syncthreads();
    }
    out[threadIdx.x] = rows[1][3 - threadIdx.x];
}
__device__ int readBetweenWaits(const int* __restrict__ value) {
    cooperative_groups::this_grid().sync();
    return *value;
}
__global__ void acrossGrid(int* values) {
    values[blockIdx.x] = 5 + blockIdx.x;
    cooperative_groups::this_grid().sync();
    values[2 + blockIdx.x] = readBetweenWaits(values + 1 - blockIdx.x);
}
__global__ void parked(int* out) {
    __shared__ int value;
    {
        int* __restrict__ own = &value;
        *own = blockIdx.x;
        cooperative_groups::this_grid().sync();
        *own += 1;
    }
    out[blockIdx.x] = value *= 2;
}

// Each block has shared memory of its own. Atomics, and stores of one value, need no order.
__device__ void vote(int* __restrict__ ballot, int* __restrict__ count) {
    count[1] = 1, atomicAdd(count, 1), *ballot = 1;
}
__global__ void manyBlocks(int* counts) {
    __shared__ int ballots[2];
    vote(ballots + threadIdx.x, counts);
    __syncthreads();
    const int other = ballots[1 - threadIdx.x];
    counts[1] = 1;
    __threadfence();
    atomicAdd(counts, other);
}

// That of a local variable ends with its block or its loop.
__global__ void inBlocks(int* out, int count, int choice) {
    for (int* __restrict__ at = out; count-- > 0; ++at) *at = 1;
    for (int i = 0; i < 2; ++i) {
        int* __restrict__ next = out + i + 1;
        *next += out[i];
    }
    {
        int& __restrict__ first = out[0];
        first += out[2];
    }
#pragma unroll
    for (const int* __restrict__ at = out; at != out + 2; ++at) out[3] += *at;
    switch (choice) {
        case 0:
            int* __restrict__ last;
            last = out + 4, *last = 8;
            break;
        default: out[4] = 9;
    }
}

// What it finds in memory, it has put there itself; or it points to other elements.
__global__ void throughMemory(int* __restrict__ out, int** table) {
    table[1] = out + 1;
    *table[1] = 4;
    __threadfence();
    *table[0] = 6;
    out[0] = out[1] + 1;
}

// Pointers of two origins compare and subtract as their addresses do.
struct Node {
    const Node* next;
};
__global__ void countRing(const Node* __restrict__ head, int* count) {
    for (const Node* node = head->next; node != head; node = node->next) ++*count;
}
__device__ int distance(const int* __restrict__ at, const int* end) {
    int steps = 0;
    while (at != end) ++at, ++steps;
    return steps;
}
__device__ void addTwo(int* __restrict__ at, const int* end, int* other) {
    for (int* next = at + threadIdx.x * 100000; next < end; ++next) *next += 1;
    const long index = other - at;
    if (threadIdx.x == 0) at[index] += 1;
    if (threadIdx.x == 31) at[2] += 3;
}
__global__ void measure(int* out) {
    if (threadIdx.x == 0) *out = distance(out, out + 5);
    addTwo(out, out + 2, out + 1);
}

// Pointers that are based on one before its statement ends, or before its function begins.
struct Counter {
    __device__ Counter(int* __restrict__ at, int& __restrict__ step)
        : at(at), step(&step), first{*at + step} {
        *this->at += step, *at += first;
        *this->step = 0, step += 2;
    }
    int *at, *step;
    decltype(+*at) first;
};
__global__ void early(int* out) {
    Counter(out, out[1] = 2);
    out[0] += 1;
    {
        int* __restrict__ begin = out + 2, *end = begin + 1;
        *begin = 3, end[-1] += 1;
    }
    for (auto* __restrict__ at = out + 3, *end = at + 1; at != end; at = end) *at = 5, end[-1] += 1;
}

// The promise covers each value of its variable.
__device__ int* after(int* at, int& steps) { return at + ++steps; }
__global__ void changing(int* from, int* __restrict__ to) {
    *to = 3, *to *= 2;
    to = from++, *to += 3;
    int steps = 0;
    int* __restrict__ rows[2];
    rows[steps] = after(from, steps);
    *rows[1] = 7;
    {
        int* __restrict__ to;
        *after(to = after(from, steps), steps = -1) = 8;
        const auto reset = [to = 1]() mutable { return to = 0; };
        to = nullptr, (void)reset;
    }
}

__device__ int consume(int* __restrict__ value) {
    const int result = *value;
    delete value;
    return result;
}
__device__ int firstLetter(const char* __restrict__ text, const int* __restrict__ unused) {
    return unused ? *text - 'a' : 1;
}
__global__ void fromHeap(int* out) {
    int* __restrict__ own = out;
    *own += consume(new int(4)) + firstLetter("a", out + (1 << 30));
}

// How often these loops turn depends on the order of the threads, and on the clock.
__global__ void retry(int* __restrict__ tries, int* count) {
    int old = *count;
    for (int seen; (seen = atomicCAS(count, old, old + 1)) != old; old = seen)
        tries[threadIdx.x] += 1;
    tries[threadIdx.x] = 1;
    tries[threadIdx.x] += 1;
}
__global__ void timed(int* out) {
    const long long start = clock64();
    int* __restrict__ turns = out;
    while (clock64() - start < 3000000) *turns += 1;
    *turns = 5;
}

// The host writes the flag only after the kernel has begun.
__global__ void afterHost(volatile int* words, int* out) {
    int* __restrict__ own = out + 1;
    for (int turn = 1; turn <= 2; ++turn) {
        words[1] = turn;
        while (words[0] != turn) {
        }
        words[0] = 0;
        if (turn == 1) own[0] += 3;
        if (turn == 2) own[1] += 4;
    }
}

// nvcc never moves an __ldcg or a volatile read.
__global__ void lastBlockAdds(int* __restrict__ parts, int* __restrict__ count) {
    __shared__ bool isLast;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = 1 + blockIdx.x;
        __threadfence();
        isLast = atomicAdd(count, 1) == 1;
        __threadfence();
    }
    __syncthreads();
    if (isLast && threadIdx.x == 1) parts[2] = __ldcg(parts) + __ldcg(parts + 1);
}
__global__ void broadcast(int* __restrict__ values) {
    if (threadIdx.x == 0) values[0] = 7;
    __syncthreads();
    values[1 + threadIdx.x] = *static_cast<volatile int*>(values);
}

// Where the translator must add nothing, or only what has no effect.
typedef int* __restrict__ Output;
struct Span {
    __device__ Span(Output begin, Output* ends = nullptr)
        : begin(begin), end(ends ? *ends : begin) {}
    int* __restrict__ begin, *end;
};
constexpr __device__ int firstOf(const int* __restrict__ values) { return *values; }
constexpr int six = 6;
__device__ int one(const int* __restrict__) { return 1; }
template <typename... Values>
__device__ int sumOf(int (*read)(const int* __restrict__ from),
                     const Values* __restrict__... values) {
    return (read(values) + ...);
}
__global__ void lookAlikes(int* out) {
    struct Pair {
        struct alignas(16) Inner {
            int* __restrict__ at;
        };
        int* __restrict__ first, *second;
        __device__ int* either(Output other) const { return second ? second : other; }
    };
    static_assert(firstOf(&six) == 6);
    Output rows[2], none = nullptr;
    rows[0] = out + 1;
    rows[1] = out + 2;
    *rows[0] = sumOf(one, out, out), *rows[1] = firstOf(rows[0]) + !none;
    if (Output missing = none) {
        *missing = 9;
    } else if (Output found = Pair{nullptr, nullptr}.either(out); !missing) {
        *Span(found).begin = 1;
    }
}

int main() {
    {
        Results values("parts", 4);
        add<<<1, 2>>>(values, values, values + 2);
    }
    sortLocal<<<1, 1>>>(Results("sorted", 5));
    takeTurns<<<1, 4>>>(Results("turns", 4));
    waitTwice<<<1, 4>>>(Results("two barriers", 4));
    {
        Results values("grid", 4);
        void* arguments[] = {&values.values};
        cudaLaunchCooperativeKernel(reinterpret_cast<void*>(acrossGrid), 2, 1, arguments);
    }
    {
        Results values("parked", 3);
        void* arguments[] = {&values.values};
        cudaLaunchCooperativeKernel(reinterpret_cast<void*>(parked), 3, 1, arguments);
    }
    manyBlocks<<<20, 2>>>(Results("many blocks", 2));
    inBlocks<<<1, 1>>>(Results("blocks", 5), 3, 0);
    int** table = nullptr;
    if (cudaMallocManaged(&table, 2 * sizeof *table) != cudaSuccess) return 1;
    {
        Results values("memory", 3);
        table[0] = values + 2;
        throughMemory<<<1, 1>>>(values, table);
    }
    {
        Results count("count", 1);
        lastBlockAdds<<<2, 2>>>(Results("fence", 3), count);
    }
    {
        Results count("ring", 1);
        Node* ring = reinterpret_cast<Node*>(table);
        ring[0].next = ring + 1, ring[1].next = ring;
        for (int i = 0; i < 1000; ++i) countRing<<<1, 1>>>(ring, count);
    }
    measure<<<1, 32>>>(Results("distance", 3));
    {
        Results count("swaps", 1);
        retry<<<1, 4>>>(Results("tries", 4), count);
    }
    timed<<<1, 1>>>(Results("timed", 1));
    early<<<1, 1>>>(Results("early", 4));
    {
        Results values("changing", 4);
        changing<<<1, 1>>>(values, values + 1);
    }
    fromHeap<<<1, 1>>>(Results("heap", 1));
    {
        Results values("after the host", 3);
        volatile int* words = nullptr;
        if (cudaMallocHost(const_cast<int**>(&words), 2 * sizeof(int)) != cudaSuccess) return 1;
        words[0] = words[1] = 0;
        afterHost<<<1, 1>>>(words, values);
        for (int turn = 1; turn <= 2; ++turn) {
            while (words[1] != turn) {
            }
            words[0] = turn;
        }
        cudaFreeHost(const_cast<int*>(words));
    }
    broadcast<<<1, 2>>>(Results("volatile", 3));
    lookAlikes<<<1, 1>>>(Results("look-alikes", 3));
    return cudaFree(table) != cudaSuccess;
}
