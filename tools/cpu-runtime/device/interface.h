// What translated code asks of the library.

#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <typeinfo>

#include "../include/cuda_runtime.h"  // by path, since a flag may lead to the real one
#include "module.h"

#define CPU_RUNTIME_UNWATCHED __attribute__((no_sanitize("thread", "alignment")))

namespace cpu_runtime {

template <typename To, typename From>
CPU_RUNTIME_UNWATCHED To bitCast(From from) {
    union Both {
        From from;
        To to;
    };
    return Both{from}.to;
}

// Launches.

// The device side of a kernel.
struct Kernel {
    unsigned file;
    const std::type_info* key;
    const char* name;
    unsigned maxThreads;
    std::size_t parameterBytes;
    int architecture;
    bool hasChecks, flushesToZero;
    void (*runThreads)(const char* arguments);
};

// Its host side, which has the same file and key.
struct HostStub {
    HostStub(const void* address, unsigned file, const std::type_info& key,
             const std::size_t* sizes, const bool* byReference,
             const void* binary = &__dso_handle) noexcept;
    const void* address;
    unsigned file;
    const std::size_t* sizes;  // of each parameter, and then 0
    const bool* byReference;
};

// The host side of a variable.
struct HostSymbol {
    explicit HostSymbol(const Variable& variable, const void* binary = &__dso_handle) noexcept;
};

// <<< >>>. It lives until the call that follows it has taken it.
struct Configuration {
    Configuration(dim3 grid, dim3 block, std::size_t sharedBytes = 0, cudaStream_t stream = nullptr,
                  cudaStream_t defaultStream = CPU_CUDA_DEFAULT_STREAM);
    ~Configuration();
    dim3 grid, block;
    std::size_t sharedBytes;
    cudaStream_t stream;
    Configuration* outer;
};

void launchConfigured(const HostStub& stub, void** args);

// The translator puts ", Ignored{}" after a call whose result the program throws away.
struct Ignored {};
void atomicResultIgnored();
template <typename T>
CPU_RUNTIME_INLINE void operator,(const T&, Ignored) {
    atomicResultIgnored();
}
CPU_RUNTIME_INLINE void operator,(cudaError_t result, Ignored) { cpuRuntimeIgnored(result, 0); }

// Threads.

// A fiber may step threadIdx.x by itself while that stays below rowEnd. Else it calls nextThread,
// which returns when there is a new thread for it to run.
extern __thread unsigned rowEnd;
void nextThread();
void noteReturn();

void barrier();
void barrierAnywhere(unsigned number);  // which threads may reach by different paths
int barrierCount(bool vote);
bool isCooperativeLaunch();
void gridBarrier();

// Which threads an atomic or a fence is good for.
enum class Scope : unsigned char { Block, Device };
void fence(Scope scope);
void expectedBlock(int x, int y, int z);  // by CUB, and the block has another shape
cudaError_t refuseScratch(std::size_t bytes, std::size_t needed);  // also for CUB
void calledOnHost();                                               // a __device__ function
void expectGlobal(const void* address);
void expectOneLogicalWarp(int width);   // by CUB, and there is a second
void noteLostNumber(double value);      // it is converted to an integer, and does not fit
void noteHalfOverflow(double value);    // a sum or a product, which becomes infinite
void bypassCache(const void* address);  // the read of it that follows comes from memory

// Of Thrust's and CUB's algorithms.
enum class Rule { Strict, Transitive, Sorted, AnyOrder, Apart, Stateless };
void breaksRule(Rule rule);
void refuseRange(std::ptrdiff_t length);
void expectStateless(void* functor, const void* before, std::size_t size);  // after an element

// Waits for the lanes of the mask to make a call of that name, and returns what each of them
// brought.
struct WarpValues {
    unsigned lanes;
    const std::uint64_t* values;
};
WarpValues meetInWarp(const char* call, unsigned mask, std::uint64_t value);
void wasWarpBarrier();  // that meeting also orders memory
std::uint64_t valueOfAbsentLane(int lane);
unsigned activeLanes();

// Called in each iteration of a loop that may be waiting for another thread.
void mayBeWaiting();
[[noreturn]] void trap();

CPU_RUNTIME_INLINE constexpr void returnsEarly() {
    if (!__builtin_is_constant_evaluated()) noteReturn();
}

void noteIteration();
CPU_RUNTIME_INLINE constexpr void loopsAgain() {
    if (__builtin_is_constant_evaluated()) return;
#ifdef CPU_RUNTIME_CHECKS
    noteIteration();
#else
    mayBeWaiting();
#endif
}

// Memory.

// Add is any atomic whose result is complete only when all threads have done theirs.
enum class Atomic : unsigned char { Add, MinMax, CompareSwap, Exchange };
// For the profiler. A GPU merges a warp's integer atomics if all have one address; and in shared
// memory, any increments that do.
enum class Merging : unsigned char { Never, Integer, Increment };
void beforeAtomic(const void* address, std::size_t size, Atomic operation, Scope scope,
                  Merging merging);
void afterAtomic(bool changed);

// For order.h.
struct OperandPlace {
    unsigned expression, number;
};
constexpr unsigned nextArgument = ~0U;  // a pack's have no numbers

struct HeldOperand {
    std::uintptr_t address;  // a void* could not point to a function, or to what is __restrict__
    std::size_t size, hash;  // of the bytes that later operands must not change
};

HeldOperand watchOperand(std::uintptr_t address, std::size_t size);
bool isOperandHeld(OperandPlace place);
bool holdOperands(OperandPlace place, std::initializer_list<HeldOperand> operands);
std::uintptr_t takeAddress(OperandPlace place);

// A variable of a function or a block; a constructor's parameter, before its body; a kernel's
// parameter; or such a one under -restrict.
enum class Promiser { Block, Initialiser, Kernel, Flag };

// The variable at this address is a __restrict__ pointer. The checks may give it another value for
// its place. It is known by `identity`, an address on the stack.
void makePromise(std::uintptr_t variable, std::uintptr_t identity, Promiser kind, const char* name,
                 const char* file, int line);
void beginPromises();  // of a block or a function
void endPromises();

// A size of 0 asks for the launch's dynamic shared memory.
void* sharedMemory(std::size_t size, std::size_t alignment, const Declaration& declaration,
                   bool isDebugBuild = false);

enum class Contents : unsigned char { Unwritten, Constructed, Written };

// A local variable, which has `gap` unused bytes on each side.
void declareLocal(const volatile void* start, std::size_t size, std::size_t gap, Contents contents,
                  const Declaration& declaration, std::size_t onlyAlignedTo = 0);

// printf.

struct Printed {
    enum Type : unsigned char { Integer, Float, Double, Other } type;
    unsigned char size;
    std::uint64_t bits;
};
int print(const char* pattern, const Printed* arguments, std::size_t count);

}  // namespace cpu_runtime

// Real variables, so that a debugger can print them. The checks do not watch what is const, but
// the optimiser would take it at its word.
#ifdef CPU_RUNTIME_CHECKS
#define CPU_RUNTIME_POSITION extern __thread const
#else
#define CPU_RUNTIME_POSITION extern __thread
#endif
CPU_RUNTIME_POSITION uint3 threadIdx, blockIdx;
CPU_RUNTIME_POSITION dim3 blockDim, gridDim;
