// What a GPU would not survive, and values that it leaves undefined.

#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include <climits>

#include "planted.h"

// clang-format off
struct Animal { __host__ __device__ virtual int legs() const { return 4; } };
__global__ void countLegs(const Animal* animal, int* out) { *out = animal->legs(); }  // @virtual-call

__global__ void squareHalf(__half x) { printf("%g\n", float(x * x)); }  // @half-overflow

int square(int x) { return x * x; }
__global__ void apply(int (*function)(int), int* out) { *out = function(3); }  // @host-function

const int primes[] = {2, 3, 5};
__global__ void lookUp(const int* const* table, int* out) { *out = (*table)[1]; }  // @host-table

__device__ __noinline__ void increment(int* counter) { atomicAdd(counter, 1); }  // @local-atomic
__global__ void countAlone(int* out) { int own = 0; increment(&own); *out = own; }

__constant__ int limits[4];
__global__ void overwrite(int* volatile* slot) { *slot = limits; **slot = 1; }  // @constant-write

__global__ void leastOfWarp(int* out) {
    if (threadIdx.x >= 5) return;
    int least = 9;
    for (int step = 16; step > 0; step /= 2) least = min(least, __shfl_xor_sync(~0U, least, step));  // @lane-has-left
    out[threadIdx.x] = least;
}
__global__ void wholeGrid() { cooperative_groups::this_grid().sync(); }  // @plain-launch

__global__ void hoard() { void* volatile kept = malloc(1 << 19); free(kept); }  // @heap-full
__global__ void askTooMuch() { *static_cast<volatile char*>(malloc(16 << 20)) = 1; }  // @heap-too-small

__device__ __noinline__ int mix(int depth) { return depth == 0 ? 1 : mix(depth - 1) * 7 % 1009; }  // @deep
__global__ void recurse(int* out, int depth) { *out = mix(depth); }
__device__ __noinline__ int spread(const int* above, int depth) {
    int row[64];  // @wide
    for (int i = 0; i < 64; ++i) row[i] = above[(i + depth) % 64] + 1;
    return depth == 0 ? row[0] : row[spread(row, depth - 1) % 64];
}
__global__ void recurseWide(int* out) { *out = spread(out, 12); }
__global__ void hugeArray(int* out) {
    int all[200000];  // @huge-array
    for (int i = 0; i < 200000; ++i) all[i] = i;
    *out = all[*out];
}

__device__ int left[32], right[32];  // @next-variable
__device__ void put(int* values, int at) { values[at] = right[0]; }  // @next-variable @beside-a-switch @past-a-case @static-local
__global__ void overrunVariable(int at) { put(left, at); }
__global__ void besideSwitch(int* out, int way) {
    int own[2];  // @beside-a-switch
    put(own, 2);
    switch (way) { case 0: *out = own[0]; }
}
__global__ void pastCase(int* out, int way) {
    switch (way) {
        case 0:
            int own[2];  // @past-a-case
            put(own, 2);
            *out = own[0];
        case 1: break;
    }
}
__global__ void staticLocal() { static int kept[2]; put(kept, 2); }

struct Point { float x, y, z; };
__device__ float height(Point point) { return point.z; }
__device__ Point origin() { return {}; }
__global__ void passPoint(const Point* points, int* out) { const Point* last = points + 85; *out = height(*last); }  // @struct-argument
__global__ void returnPoint(Point* points) { points[85] = origin(); }  // @struct-result

__device__ void storeIfInside(int* out, int size) { if (threadIdx.x >= size) return; out[threadIdx.x] = 1; }
__global__ void helperReturns(int* out) { storeIfInside(out, 8); if (threadIdx.x < 8) __syncthreads(); }  // @helper-returns

__global__ void sumFromGarbage(int* out) {
    float sum;  // @unset-local
    for (int i = 0; i < 4; ++i) sum += out[i];  // @unset-local
    *out = sum > 0;
}
__global__ void halfAPoint(Point* points) { points->x = points->y = 1; }
__global__ void copyPoint(const Point* points, float* out) { const Point own = *points; *out = own.z; }  // @unset-member
__global__ void popTooOften(int* out) {
    int stack[4], *top = stack;
    *top++ = 1;
    for (int i = *out; i < 2; ++i) out[1] = *--top;  // @below-stack
}
__global__ void overflow(int* out, int step) { for (unsigned i = 0; i < 2; ++i) out[int(i * step + i)] = 1; }  // @int-overflow
__global__ void fill(int* out) { out[threadIdx.x] = 1; }
__global__ void bump(int* out) { *out += 1; }  // @reused-managed
__global__ void ignorePitch(const int* rows, int* out) { out[threadIdx.x] = rows[threadIdx.x]; }  // @padding
__global__ void printWrongly(size_t size) { printf("%d %d\n", size, 1); }  // @printf-types
__global__ void divide(int* out) { out[0] = 1 / out[1] + 7 / out[2]; }  // @divide-by-zero

__device__ void meet() { __syncthreads(); }
__global__ void meetInBranches(int* out) {
    if (threadIdx.x == 0) *out = 1, meet();  // @two-callers
    else meet();                             // @two-callers
}

__global__ void untilDone() {
    __shared__ int turn;
    for (int own = 0;; ++own) {
        if (threadIdx.x == 0) turn = own;  // @racy-exit
        __syncthreads();
        if (turn > 4) break;  // @racy-exit
    }
}

__global__ void markRows(char* rows, int pitch) { rows[int(threadIdx.x * pitch)] = 1; }  // @huge-overflow

__global__ void castShared(double* out) {
    __shared__ int size;
    __shared__ float tile[4];
    if (threadIdx.x == 0) size = *reinterpret_cast<int*>(out) + 4;
    __syncthreads();
    for (int i = 0; i < size; ++i) tile[i] = i;
    __syncthreads();
    *out = reinterpret_cast<double*>(tile)[size - 4];  // @shared-cast
}

__global__ void setMember(int2* pairs, unsigned index) { pairs[index].y = 1; }  // @member-below-zero

__global__ void setAt(int* out, int index) { out[index] = 1; }  // @wild-index

__device__ __noinline__ int cached(const int* at) { return __ldg(at); }  // @local-ldg
__global__ void cacheOwn(int* out) { int own[2] = {out[0], out[1]}; *out = cached(out[2] ? out : own + *out); }

__global__ void manyBlocks(int* out) { out[blockIdx.x] = 1; }  // @last-block @huge-last-block

__global__ void probe(const int* slots, int* out) {
    int at = threadIdx.x;
    while (slots[at] != 7) at = (at + 1) % count;  // @full-table
    *out = at;
}

__global__ void stepUp(float* out, float end) {
    float at = 0;
    while (at < end) at += 1;  // @endless
    *out = at;
}
__global__ void bin(int* out, double size) { out[int(size / size)] = 1; }  // @nan-index
__global__ void neighbour(int* out, float x) {
    __shared__ int unset[1];
    [[maybe_unused]] const int harmless = unset[threadIdx.x];
    const int next = __float2int_rd(x) + 1;  // @saturated
    if (next >= 0 && next < count) out[next] = 1;
}
__device__ int* pair(int value) {
    int both[] = {value, value}, *start = both;
    return start;
}
__global__ void usePair(int* out) { *out = pair(3)[1]; }  // @returned-local
__global__ void shareLocal(int* out) {
    __shared__ int* place;
    int own = threadIdx.x;
    if (threadIdx.x == 0) place = &own;
    __syncthreads();
    out[threadIdx.x] = *place;  // @others-local
}
__global__ void chatter() { printf("%s", ""); }  // @many-lines
__global__ void sayText(const char* text) { printf("%s", text); }  // @host-string @no-terminator
__global__ void moveUp(int* values, int size) { memcpy(values + 1, values, size); }  // @memcpy-overlap
__global__ void readBack(int* out) { *out = __ldg(out) + 1, out[1] = __ldg(out); }  // @stale-ldg
__global__ void squareAfterTile(int* out, int x) {
    __shared__ int unwritten;
    const int unused = unwritten;
    *out = x < 0 ? unused : x * x;  // @overflow-after-garbage
}
struct Legged { int legs; };
struct Insect : virtual Legged {};
__global__ void readBase(const Insect* insect, int* out) { *out = insect->legs; }  // @virtual-base
__global__ void square(int* out, int x) { *out = x * x; }  // @overflow
__global__ void rowOfPairs(int** out, int* values, int row) { *out = values + row * (row * 2); }  // @literal-factor
template <int width>
__global__ void rowOfWidth(int** out, int* values, int row) { *out = &values[width * row + 1]; }  // @named-factor
__global__ void hasNext(int* out, int x) { *out = x + 1 > x; }  // @foldable-overflow
__global__ void distance(int* out, int x) { *out = x - 2 < 0; }  // @below-least
__global__ void halve(long* out, long x, long by) { *out = x / by; }  // @divided-least
__device__ int signOf(int x) { if (x > 0) return 1; }  // @no-return
__global__ void takeSign(int* out) { *out = signOf(*out); }
__global__ void assume(int* out, int size) { __builtin_assume(size > 9); *out = size > 5; }  // @false-promise
__global__ void assumeAligned(int* out) { *static_cast<int*>(__builtin_assume_aligned(out, 16)) = 1; }  // @false-alignment
__global__ void last(int* out, int size) { out[size - 1] = 1; }  // @empty-array

void plant() {
    if (is("endless")) stepUp<<<1, 1>>>(reinterpret_cast<float*>(zeros), 1e9F);
    if (is("nan-index")) bin<<<1, 1>>>(zeros, 0);
    if (is("saturated")) neighbour<<<1, 1>>>(zeros, 1e10F);
    if (is("returned-local")) usePair<<<1, 1>>>(zeros);
    if (is("others-local")) shareLocal<<<1, 2>>>(zeros);
    if (is("many-lines")) chatter<<<70, 256>>>(), chatter<<<70, 256>>>();
    if (is("host-string")) sayText<<<1, 1>>>(chosen);
    if (is("no-terminator")) cudaMemset(zeros, 'a', sizeof host), sayText<<<1, 1>>>(reinterpret_cast<char*>(zeros));
    if (is("memcpy-overlap")) moveUp<<<1, 1>>>(zeros, 24);
    if (is("stale-ldg")) readBack<<<1, 1>>>(zeros);
    if (is("overflow-after-garbage")) squareAfterTile<<<1, 1>>>(zeros, 50000);
    if (Insect insect{}; is("virtual-base")) cudaMemcpy(zeros, &insect, sizeof insect, cudaMemcpyHostToDevice), readBase<<<1, 1>>>(reinterpret_cast<Insect*>(zeros), fresh);
    if (is("overflow")) square<<<1, 1>>>(zeros, -50000);
    if (is("literal-factor")) rowOfPairs<<<1, 1>>>(reinterpret_cast<int**>(zeros), zeros, 40000);
    if (is("named-factor")) rowOfWidth<70000><<<1, 1>>>(reinterpret_cast<int**>(zeros), zeros, 40000);
    if (is("foldable-overflow")) hasNext<<<1, 1>>>(zeros, INT_MAX);
    if (is("below-least")) distance<<<1, 1>>>(zeros, INT_MIN);
    if (is("divided-least")) halve<<<1, 1>>>(reinterpret_cast<long*>(zeros), LONG_MIN, -1);
    if (is("no-return")) takeSign<<<1, 1>>>(zeros);
    if (is("false-promise")) assume<<<1, 1>>>(zeros, 1);
    if (is("false-alignment")) assumeAligned<<<1, 1>>>(zeros + 1);
    if (is("empty-array")) last<<<1, 1>>>(nullptr, 0);
    if (is("full-table")) probe<<<1, 32>>>(zeros, fresh);
    if (is("last-block")) manyBlocks<<<1 << 20, 1>>>(zeros);
    if (is("local-ldg")) cacheOwn<<<1, 1>>>(zeros);
    if (is("wild-index")) setAt<<<1, 1>>>(zeros, -2000000000);
    if (is("member-below-zero")) setMember<<<1, 1>>>(reinterpret_cast<int2*>(zeros), -1);
    if (is("shared-cast")) castShared<<<1, 1>>>(reinterpret_cast<double*>(zeros));
    if (is("racy-exit")) untilDone<<<1, 4>>>();
    if (is("two-callers")) meetInBranches<<<1, 2>>>(zeros);
    if (char* rows; is("huge-last-block") && cudaMalloc(&rows, 1U << 31) == cudaSuccess) manyBlocks<<<1000, 1>>>(zeros);
    if (is("huge-overflow")) {
        char* rows;
        if (cudaMallocManaged(&rows, (1U << 31) + 1) == cudaSuccess) markRows<<<1, 3>>>(rows, 1 << 30);
    }
    if (is("virtual-call")) { Animal animal; cudaMemcpy(zeros, &animal, sizeof animal, cudaMemcpyHostToDevice); countLegs<<<1, 1>>>(reinterpret_cast<Animal*>(zeros), fresh); }
    if (is("host-function")) apply<<<1, 1>>>(square, zeros);
    if (is("host-table")) { const int* table = primes; cudaMemcpy(zeros, &table, sizeof table, cudaMemcpyHostToDevice); lookUp<<<1, 1>>>(reinterpret_cast<int**>(zeros), fresh); }
    if (is("local-atomic")) countAlone<<<1, 1>>>(zeros);
    if (is("constant-write")) overwrite<<<1, 1>>>(reinterpret_cast<int**>(zeros));
    if (is("lane-has-left")) leastOfWarp<<<1, 32>>>(zeros);
    if (is("plain-launch")) wholeGrid<<<2, 32>>>();  // @plain-launch
    if (is("heap-full")) hoard<<<1, 256>>>();
    if (is("heap-too-small")) askTooMuch<<<1, 1>>>();
    if (is("deep")) recurse<<<1, 1>>>(zeros, 120);
    if (is("wide")) recurseWide<<<1, 1>>>(zeros);
    if (is("huge-array")) hugeArray<<<1, 1>>>(zeros);
    if (void* text; is("variable-in-libc") && !cudaGetSymbolAddress(&text, left)) exit(atoi(static_cast<char*>(text)));  // @variable-in-libc
    if (is("next-variable")) overrunVariable<<<1, 1>>>(32);
    if (is("beside-a-switch")) besideSwitch<<<1, 1>>>(zeros, 0);
    if (is("past-a-case")) pastCase<<<1, 1>>>(zeros, 0);
    if (is("static-local")) staticLocal<<<1, 1>>>();
    if (is("struct-argument")) passPoint<<<1, 1>>>(reinterpret_cast<Point*>(zeros), fresh);
    if (is("struct-result")) returnPoint<<<1, 1>>>(reinterpret_cast<Point*>(zeros));
    if (is("helper-returns")) helperReturns<<<1, 16>>>(zeros);
    if (is("unset-local")) sumFromGarbage<<<1, 1>>>(zeros);
    if (is("unset-member")) halfAPoint<<<1, 1>>>(reinterpret_cast<Point*>(fresh)), copyPoint<<<1, 1>>>(reinterpret_cast<Point*>(fresh), reinterpret_cast<float*>(zeros));
    if (is("unset-tail")) {
        fill<<<1, 200>>>(fresh);
        cudaMemcpy(host, fresh, sizeof host, cudaMemcpyDeviceToHost);  // @unset-tail
        for (int value : host) host[0] += value;                       // @unset-tail
    }
    if (is("reused-managed")) cudaFree(managed), cudaMallocManaged(&managed, 4), bump<<<1, 1>>>(managed);
    if (is("padding")) {
        int* rows;
        size_t pitch;
        cudaMallocPitch(&rows, &pitch, 40, 2);
        cudaMemcpy2D(rows, pitch, host, 40, 40, 2, cudaMemcpyHostToDevice);
        ignorePitch<<<1, 20>>>(rows, zeros);
    }
    if (is("below-stack")) popTooOften<<<1, 1>>>(zeros);
    if (is("int-overflow")) overflow<<<1, 1>>>(zeros, 0x7FFFFFFF);
    if (is("half-overflow")) squareHalf<<<1, 2>>>(256);
    if (is("largest-half")) squareHalf<<<1, 1>>>(255.875F);
    if (is("printf-types")) printWrongly<<<1, 1>>>(1);
    if (is("divide-by-zero")) divide<<<1, 1>>>(zeros);
}
