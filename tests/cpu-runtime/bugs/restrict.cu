// Broken promises of __restrict__. restrict.txt has what each case must give.

#include <cooperative_groups.h>

#include <cstdint>

#include "planted.h"

// clang-format off
// A kernel's parameters.
__global__ void twoSteps(const int* __restrict__ in, int* __restrict__ out) {
    *out = 1;      // @parameters
    out[1] = *in;  // @parameters
}
__device__ int at(const int* values, int i) { return values[i]; }  // @overlap
__global__ void runningSum(const int* const __restrict__ in, int* out) {
    for (int i = 0; i < 3; ++i) out[i] = at(in, i) + 1;  // @overlap
}
__global__ void drain(const int* __restrict__ in, int* __restrict__ out) {
    const int value = *in;  // @in-place
    *out = 0;               // @in-place
    if (value) out[1] = value;
}
__global__ void fromTable(int* __restrict__ out, int* const* table) {
    *out = 1;            // @table
    out[1] = *table[1];  // @table
}
__global__ void byOffset(int* __restrict__ out, int* base, std::ptrdiff_t offset) {
    *out = 1;               // @far-base @other-base
    out[1] = base[offset];  // @far-base @other-base
}
__global__ void byNumber(int* __restrict__ out, std::uintptr_t inverse) {
    *out = 1;                                    // @disguised
    out[1] = *reinterpret_cast<int*>(~inverse);  // @disguised
}
struct Sizes { long size; int* values; };
__constant__ Sizes sizes;
__global__ void fromStruct(int* __restrict__ out) {
    const Sizes own = sizes;
    *own.values = 1;  // @constant-struct
    out[1] = *out;    // @constant-struct
}
__device__ int named[2];
__global__ void byName(int* __restrict__ out) { named[0] = 1, out[1] = *out; }  // @named
__global__ void unmarked(int* in, int* out, int value) { *out = value, out[1] = *in; }  // @unmarked

// Those of other functions.
__device__ void swapBits(int* __restrict__ a, int* __restrict__ b) {  // @global @shared @local @later-launch
    *a ^= *b, *b ^= *a, *a ^= *b;                                     // @global @shared @local @later-launch
}
__global__ void swapGlobal(int* values, int i) { swapBits(values + i, values + 1); }
__global__ void swapShared(int i) { __shared__ int values[2]; values[0] = values[1] = 1; swapBits(values + i, values + 1); }
__global__ void swapLocal(int i) { int values[2] = {1, 2}; swapBits(values + i, values + 1); }
struct Point { int x, y; };
constexpr __device__ void turn(const Point& __restrict__ from, Point& __restrict__ to) { to.x = -from.y, to.y = from.x; }  // @reference
__global__ void turnLocal(int* out) { Point point{1, 2}; turn(point, point); *out = point.y; }
typedef int* __restrict__ Output;
using Input = const int* const __restrict__;
__device__ void fill(Output a, int* b) { *a = 1, *b = 2; }  // @typedef
__global__ void fillTwice(int* out) { fill(out, out); }
struct Copier {
    __device__ void operator()(Input from, int* to) const { *to = 1, to[1] = *from; }  // @method
};
__global__ void copyByMethod(int* out) { Copier()(out, out); }
__global__ void copyByLambda(int* out) { [](Input from, int* to) { *to = 1, to[1] = *from; }(out, out); }  // @lambda
// The trial finds this only if a struct that it stores through a view reaches the memory.
__device__ void step(Point* __restrict__ to, const Point* __restrict__ from) { *to = from[1]; }
__global__ void stepThenSwap(Point* points, int* values) { step(points, points); swapBits(values + points->x, values); }  // @after-copy

// Local variables.
__global__ void declared(int* x, int* y) { int *b = y, (*__restrict__ a)[2] = (int (*)[2])x; **a = 1, *b = 2; }  // @declared
__global__ void assigned(int* x, int* y) { *y = 2; int* __restrict__ a; if (x) a = x; *a = 1; }  // @assigned
__global__ void declaredLate(int* x, int* y) { *y = 1; Input a = x; y[1] = *a; }  // @declared-late
__global__ void lateAfterTable(int* x, int** table) { *table[1] = 1; Input a = x; *table[0] = *a; }  // @late-after-table
__global__ void inLoop(int* x, int* y) { for (int* __restrict__ a = x; !*y; ++a) *a = 1; }  // @loop
__global__ void inUnrolled(int* x, int* y) {
#pragma unroll 2
    for (int* __restrict__ a = x; !*y; ++a) *a = 1;  // @unrolled
}
__global__ void inCondition(int* x, int* y) { if (int* __restrict__ a = x) *a = 1, *y = 2; }  // @condition
__global__ void beforeCondition(int* x, int* y) { if (int* __restrict__ a = x; y) *a = 1, *y = 2; }  // @before-condition
__global__ void afterInit(int* x, int* y) { if (int two = 2; int* __restrict__ a{x}) *a = 1, *y = two; }  // @after-init
__global__ void inConstexprIf(int* x, int* y) { if constexpr (int* __restrict__ a = x; true) *a = 1, *y = 2; }  // @constexpr-if
__global__ void constructed(int* x, int* y) { int* __restrict__ a(x); *a = 1, *y = 2; }  // @constructed
__global__ void inMatrix(int* x, int* y) { int* __restrict__ a[2][2]; a[1][1] = x; *a[1][1] = 1, *y = 2; }  // @matrix
__device__ void set(int* __restrict__& variable, int* value) { variable = value; }
__global__ void setElsewhere(int* __restrict__ a, int* x) { set(a, x); *a = 1, *x = 2; }  // @set-elsewhere
struct Holder { int* __restrict__ at; };
__global__ void likeMember(Holder holder, int* y) { decltype(holder.at) a = holder.at; *a = 1, *y = 2; }  // @like-member
__device__ int (*rowOf(int* __restrict__ a, int* b))[2] { *a = 1, *b = 2; return nullptr; }  // @returns-row
__global__ void returnsRow(int* x) { rowOf(x, x); }
__global__ void inLocalClass(int* x) {
    class Filler {
        int value;
    public:
        __device__ Filler(int value) : value{value} {}
        __device__ void operator()(Output a, int* b) const { *a = value, *b = 2; }  // @local-class
    };
    Filler{1}(x, x);
}
__global__ void inArray(int* x, int* y) { int* __restrict__ rows[2] = {x, y}; *rows[0] = 1, *rows[1] = 2; }  // @array

__global__ void subscripted(int* x, int* y) { int* __restrict__ a = x; a[0] = 1; y[1] = *y; }  // @subscripted
__global__ void inSwitch(int* x, int* y) { switch (int* __restrict__ a = x; 1) default: *a = 1, *y = 2; }  // @switch
__global__ void labelled(int* x, int* y) { again: int* __restrict__ a = x; *a = 1; if (!*y) goto again; }  // @labelled
__global__ void beforeOthers(int* x, int* y) { int *__restrict__ a = x, *c = a; *c = 1, *y = 2; }  // @derived
__global__ void inExpression(int* x, int* y) { int* __restrict__ a; *(a = x) = 1, *y = 2; }  // @in-expression
__global__ void inChain(int* x, int* y) { int *__restrict__ a, *copy; copy = a = x; *copy = 1, *y = 2; }  // @chain
__global__ void reassigned(int* __restrict__ a, int* x) { a = x; *a = 1, *x = 2; }  // @reassigned

__global__ void hiddenByPointer(int* __restrict__ a, int* b) {
    const int old = *b;  // @hidden-by-pointer
    *a += 1;             // @hidden-by-pointer
    a[1] = old;
}

// Other ways to have the word.
template <typename Pointer>
__device__ void fillAny(Pointer a, int* b) { *a = 1, *b = 2; }  // @template
__global__ void byTemplate(int* x) { fillAny<int* __restrict__>(x, x); }
__global__ void byDecltype(int* __restrict__ like, int* x) { decltype(like) a = x; *a = 1, *x = 2; }  // @decltype
template <typename... Values>
__device__ void fillAll(int* b, Values* __restrict__... a) { ((*a = 1), ...), *b = 2; }  // @pack
__global__ void byPack(int* x) { fillAll(x, x + 1, x); }
constexpr void fillUnmarked(int* __restrict__ a, int* b) { *a = 1, *b = 2; }  // @constexpr
__global__ void byConstexpr(int* x) { fillUnmarked(x, x); }
struct Filled { int u, v; __device__ Filled(int* __restrict__ a, int* b) : u(*a = 1) { v = *b; } };  // @initialiser
__global__ void byInitialiser(int* x) { Filled(x, x); }
struct Copied { int u; __device__ Copied(const int& __restrict__ a, int* b) : u(a) { *b = 2; } };  // @early-reference
__global__ void byEarlyReference(int* x) { Copied(*x, x); }

// What comes before the breach must not throw the trial off.
__global__ void compared(int* __restrict__ a, int* b) {
    int count = 0;
    for (int* at = a; at != b + 4; ++at) ++count;
    if (a == b && b + count - a == 4 && uintptr_t(a) >= uintptr_t(b)) *a = 1, *b = 2;  // @compared
}
__global__ void fromEnd(int* __restrict__ end, int* b) { end[-1] = 1, b[count - 1] = 2; }  // @from-end
__global__ void fromAfar(int* __restrict__ a, int* b, int far) { a[far] = 1, *b = 2; }  // @afar
__global__ void late(int* __restrict__ a, int* b) {
    for (int i = 0; i < 20000000; ++i) {}
    *a = 1, *b = 2;  // @late
}
__global__ void released(int* __restrict__ a, int* b, volatile int* words) {
    words[1] = 1;
    while (words[0] == 0) {}
    *a = 1, *b = 2;  // @released
}
// The trial waits here, after the turn that keeps the promise. With two more, it misses a value.
__global__ void inTurns(int* __restrict__ a, int* b, volatile int* words, int last) {  // @behind @lost
    for (int turn = 0; turn <= last; ++turn) {
        words[1] = turn;
        while (words[0] != turn) {}
        for (int i = 0; i < 2; ++i) *(i == 1 && turn == last ? b : a) = i;
    }
}
__device__ std::uintptr_t number(const int* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
__global__ void inOneLine(int* __restrict__ a, int* b, bool isTimed) {  // @digits @timed-digits
    if (isTimed) a[1] = clock();
    if (number(a) / 128 == number(b) / 128) *a = 1, *b = 2;
}
__device__ int pick(int* __restrict__ a, int* b, int* c) {  // @picks-shared @picks-heap
    *a = 1, *(number(a) / 128 == number(b) / 128 ? b : c) = 2;
    return *a;
}
__global__ void pickShared(int* out) { __shared__ int one[1], other[1]; *out = pick(one, one, other); }
__global__ void pickHeap(int* out) { int *one = new int, *other = new int; *out = pick(one, one, other); delete one, delete other; }
__global__ void byLowBits(int* __restrict__ a, int* b) { *a = 1, b[int(unsigned(number(a)) - unsigned(number(b))) / 4] = 2; }  // @low-bits

__device__ int many[20000];
__global__ void hiddenLongAgo(const int* __restrict__ a, int* b) {
    const int first = *a;  // @hidden-long-ago
    int sum = *b;
    const int* __restrict__ same = many;
    for (int i = 0; i < 20000; ++i) sum += many[i] * same[i];
    *b = sum + first;  // @hidden-long-ago
}

// One pointer, and several threads.
__global__ void broadcast(int* __restrict__ values) {
    if (threadIdx.x == 0) values[0] = 7;  // @broadcast
    __syncthreads();
    values[1 + threadIdx.x] = values[0];  // @broadcast
}
__global__ void shift(int* __restrict__ values) {
    const int value = values[threadIdx.x + 1];  // @overwritten
    __syncthreads();
    values[threadIdx.x] = value;  // @overwritten
}
__global__ void hiddenByThread(int* __restrict__ values) {
    const int next = values[threadIdx.x + 1];  // @hidden-by-thread
    const int own = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = own + 1;  // @hidden-by-thread
    values[128 + threadIdx.x] = next;
}
__device__ int passOn(int* __restrict__ lanes) {
    lanes[threadIdx.x] = 1;  // @warp
    __syncwarp();
    return lanes[threadIdx.x ^ 1];  // @warp
}
__global__ void passInWarp(int* out) { __shared__ int lanes[32]; out[threadIdx.x] = passOn(lanes); }
__device__ void storeAndWait(int* __restrict__ to) { to[threadIdx.x] = 1; __syncthreads(); }  // @after-return
__global__ void readAfterCall(int* values) { storeAndWait(values); values[2 + threadIdx.x] = values[1 - threadIdx.x]; }  // @after-return
__global__ void addInTurn(int* __restrict__ sum, int* turn) {
    while (atomicAdd(turn, 0) != int(blockIdx.x)) {}
    __threadfence();
    *sum += 1;  // @fence
    __threadfence();
    atomicAdd(turn, 1);
}
__global__ void passInGrid(int* __restrict__ values) {
    values[blockIdx.x] = 1;  // @grid
    cooperative_groups::this_grid().sync();
    values[2 + blockIdx.x] = values[1 - blockIdx.x];  // @grid
}

void plant() {
    int** table = reinterpret_cast<int**>(managed);
    table[0] = fresh, table[1] = zeros;
    const Sizes onHost{1, zeros};
    void* arguments[] = {&zeros};
    if (is("parameters")) twoSteps<<<1, 1>>>(zeros, zeros);
    if (is("far-base")) byOffset<<<1, 1>>>(zeros, zeros - (1 << 30), 1 << 30);
    if (is("other-base")) byOffset<<<1, 1>>>(zeros, fresh, zeros - fresh);
    if (is("disguised")) byNumber<<<1, 1>>>(zeros, ~reinterpret_cast<std::uintptr_t>(zeros));
    if (is("overlap")) runningSum<<<1, 1>>>(zeros, zeros + 1);
    if (is("in-place")) drain<<<1, 1>>>(zeros, zeros);
    if (is("table")) fromTable<<<1, 1>>>(zeros, table);
    if (is("constant-struct")) cudaMemcpyToSymbol(sizes, &onHost, sizeof onHost), fromStruct<<<1, 1>>>(zeros);
    if (void* address; is("named")) cudaGetSymbolAddress(&address, named), byName<<<1, 1>>>(static_cast<int*>(address));
    if (is("unmarked")) unmarked<<<1, 1>>>(zeros, zeros, 1);
    if (is("global")) swapGlobal<<<1, 1>>>(zeros, 1);
    if (is("shared")) swapShared<<<1, 1>>>(1);
    if (is("local")) swapLocal<<<1, 1>>>(1);
    for (int i = 9; is("later-launch") && i > 0; --i) swapGlobal<<<1, 1>>>(zeros, i);
    if (is("reference")) turnLocal<<<1, 1>>>(zeros);
    if (is("typedef")) fillTwice<<<1, 1>>>(zeros);
    if (is("method")) copyByMethod<<<1, 1>>>(zeros);
    if (is("lambda")) copyByLambda<<<1, 1>>>(zeros);
    if (is("after-copy")) cudaMemset(zeros, 1, 1), stepThenSwap<<<1, 1>>>(reinterpret_cast<Point*>(zeros), zeros + 9);
    if (is("declared")) declared<<<1, 1>>>(zeros, zeros);
    if (is("assigned")) assigned<<<1, 1>>>(zeros, zeros);
    if (is("declared-late")) declaredLate<<<1, 1>>>(zeros, zeros);
    if (is("late-after-table")) lateAfterTable<<<1, 1>>>(zeros, table);
    if (is("loop")) inLoop<<<1, 1>>>(zeros, zeros + 2);
    if (is("unrolled")) inUnrolled<<<1, 1>>>(zeros, zeros + 2);
    if (is("condition")) inCondition<<<1, 1>>>(zeros, zeros);
    if (is("before-condition")) beforeCondition<<<1, 1>>>(zeros, zeros);
    if (is("after-init")) afterInit<<<1, 1>>>(zeros, zeros);
    if (is("constexpr-if")) inConstexprIf<<<1, 1>>>(zeros, zeros);
    if (is("constructed")) constructed<<<1, 1>>>(zeros, zeros);
    if (is("matrix")) inMatrix<<<1, 1>>>(zeros, zeros);
    if (is("set-elsewhere")) setElsewhere<<<1, 1>>>(fresh, zeros);
    if (is("like-member")) likeMember<<<1, 1>>>(Holder{zeros}, zeros);
    if (is("returns-row")) returnsRow<<<1, 1>>>(zeros);
    if (is("local-class")) inLocalClass<<<1, 1>>>(zeros);
    if (is("array")) inArray<<<1, 1>>>(zeros, zeros);
    if (is("subscripted")) subscripted<<<1, 1>>>(zeros, zeros);
    if (is("switch")) inSwitch<<<1, 1>>>(zeros, zeros);
    if (is("labelled")) labelled<<<1, 1>>>(zeros, zeros);
    if (is("derived")) beforeOthers<<<1, 1>>>(zeros, zeros);
    if (is("in-expression")) inExpression<<<1, 1>>>(zeros, zeros);
    if (is("chain")) inChain<<<1, 1>>>(zeros, zeros);
    if (is("reassigned")) reassigned<<<1, 1>>>(fresh, zeros);
    if (is("template")) byTemplate<<<1, 1>>>(zeros);
    if (is("decltype")) byDecltype<<<1, 1>>>(fresh, zeros);
    if (is("pack")) byPack<<<1, 1>>>(zeros);
    if (is("constexpr")) byConstexpr<<<1, 1>>>(zeros);
    if (is("initialiser")) byInitialiser<<<1, 1>>>(zeros);
    if (is("compared")) compared<<<1, 1>>>(zeros, zeros);
    if (is("from-end")) fromEnd<<<1, 1>>>(zeros + count, zeros);
    if (is("early-reference")) byEarlyReference<<<1, 1>>>(zeros);
    if (is("digits") || is("timed-digits")) inOneLine<<<1, 1>>>(zeros, zeros, is("timed-digits"));
    if (is("picks-shared")) pickShared<<<1, 1>>>(zeros);
    if (is("picks-heap")) pickHeap<<<1, 1>>>(zeros);
    if (is("low-bits")) byLowBits<<<1, 1>>>(zeros, zeros);
    if (is("afar")) fromAfar<<<1, 1>>>(zeros - (1 << 30), zeros, 1 << 30);
    if (is("late")) late<<<1, 1>>>(zeros, zeros);
    if (volatile int* words = managed + 8; is("released") || is("behind") || is("lost")) {
        words[0] = words[1] = 0;
        const int last = is("lost") ? 2 : 1;
        if (is("released")) released<<<1, 1>>>(zeros, zeros, words);
        else inTurns<<<1, 1>>>(zeros, zeros, words, last);
        for (int turn = 1; turn <= last; ++turn) {
            while (words[1] != turn) {}
            words[0] = turn;
        }
    }
    if (is("hidden-by-pointer")) hiddenByPointer<<<1, 1>>>(zeros, zeros);
    if (is("hidden-long-ago")) hiddenLongAgo<<<1, 1>>>(zeros, zeros);
    if (is("hidden-by-thread")) hiddenByThread<<<1, 64>>>(zeros);
    if (is("broadcast")) broadcast<<<1, 64>>>(zeros);
    if (is("overwritten")) shift<<<1, 64>>>(zeros);
    if (is("warp")) passInWarp<<<1, 32>>>(zeros);
    if (is("after-return")) readAfterCall<<<1, 2>>>(zeros);
    if (is("fence")) cudaMemset(fresh, 0, 4), addInTurn<<<2, 1>>>(zeros, fresh);
    if (is("grid")) cudaLaunchCooperativeKernel(reinterpret_cast<void*>(passInGrid), 2, 1, arguments);
}
