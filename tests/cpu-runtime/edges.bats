#!/usr/bin/env bats
# The CPU runtime's edges: what it refuses, mistakes that are not its own, and its limits.

load runtime

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# lacking FEATURE LINE: a file with that second line is refused, in one line.
lacking() {
    printf '// line 1\n%s\n' "$2" >kernel.cu
    refuses '' "$on_cpu" nvcc -c kernel.cu
    fits "kernel.cu:2: error: the CPU runtime lacks $1..., so a GPU is needed" "$stderr"
    [[ ${#stderr_lines[@]} == 1 ]]
}

@test "a __restrict__ variable that the checks cannot see is refused" {
    lacking 'brackets around the name' '__global__ void kernel(int* __restrict__ (to)) { *to = 1; }'
    echo '__global__ void kernel(int* to) { if (int& __restrict__ old = *to) old = 1; }' >kernel.cu
    refuses '' "$on_cpu" nvcc -c kernel.cu
    contains 'the checks follow a __restrict__ reference only as' "$stderr"
    "$on_cpu" --fast nvcc -c kernel.cu
}

@test "what it lacks is refused by name and line" {
    lacking 'this part of libcu++' '#include <cuda/pipeline>'
    lacking 'this CUDA library (cufft.h)' '#include <cufft.h>'
    lacking 'this part of cuBLAS (cublasStrsm)' 'auto solve = cublasStrsm;'
    lacking 'this part of cuRAND' 'curandStateSobol32 state;'
    lacking 'this part of CUB' '#include <cub/device/device_radix_sort.cuh>'
    lacking textures '__global__ void k(cudaTextureObject_t t) { tex1D<float>(t, 0); }'
    lacking 'thread block clusters' '__global__ void __cluster_dims__(2, 1, 1) k() { __shared__ int s; }'
    lacking graphs 'int main() { cudaGraph_t graph; }'
    lacking 'dynamic parallelism' '__global__ void k() { k<<<1, 1>>>(); }'
    lacking 'inline PTX' '__global__ void k(int x) { asm volatile("mov.u32 %0, %%laneid;" : "=r"(x)); }'
}

@test "a kernel whose parameters depend on __CUDA_ARCH__ fails at its launch" {
    printf '%s\n' 'struct Real {' '#ifdef __CUDA_ARCH__' 'float x;' '#else' 'double x;' '#endif' '};' \
        '__global__ void k(Real) {}' 'int main() { k<<<1, 1>>>({}); }' >kernel.cu
    "$on_cpu" nvcc kernel.cu
    refuses 'another size with __CUDA_ARCH__' ./a.out
}

@test "it lacks the overloads and the flags that nvcc lacks" {
    for call in 'atomicMax(real, 1.F)' 'atomicAdd((long*)real, 1)' 'atomicSub(real, 1.F)' 'min(1.F, 1)' \
        '__shfl_sync(~0U, make_float2(1, 1), 0)' '__fadd_rn(1.F)' '__reduce_and_sync(~0U, real)'; do
        echo "__global__ void k(float* real) { $call; }" >kernel.cu
        refuses 'kernel.cu:1:' "$on_cpu" nvcc -c kernel.cu
    done
    echo >kernel.cu
    for flag in -fPIC -Wall -pthread -Wl,-z,now -std=gnu++17 -m=32; do refuses 'nvcc fatal' "$on_cpu" nvcc $flag -c kernel.cu; done
    "$on_cpu" nvcc -fPIC -forward-unknown-to-host-compiler -c kernel.cu
}

@test "the options that change what a program does, do so" {
    cat >kernel.cu <<'END'
__global__ void k(float x, float* out) { *out = x; printf("%d %g %g\n", __CUDA_ARCH__ + 0, powf(-x, x), 1e-38F / x); }
int main() {
    float* out;
    cudaStream_t other;
    cudaStreamCreate(&other);
    cudaMalloc(&out, 4);
    k<<<1, 1, 0, other>>>(2, out);
    cudaMemset(out, 0, 4);
    return cudaFree(out);
}
END
    sed -i '1i #ifndef __CUDA_ARCH__\n#define __CUDA_ARCH__\n#endif' kernel.cu
    [[ $("$on_cpu" nvcc --run kernel.cu) == '750 4 5e-39' ]]
    [[ $("$on_cpu" nvcc --run -arch=sm_86 --use_fast_math kernel.cu) == '860 nan 0' ]]
    refuses 'a race condition between streams' "$on_cpu" nvcc --run --default-stream per-thread kernel.cu
}

@test "without -dc each file has its own variables, and with it the device link is needed" {
    echo '__constant__ int gain; void set() { const int nine = 9; cudaMemcpyToSymbol(gain, &nine, 4); }' >gain.cu
    printf '%s\n' 'extern __constant__ int gain; void set();' '__global__ void k() { printf("%d\n", gain); }' \
        'int main() { set(); k<<<1, 1>>>(); return cudaDeviceSynchronize(); }' >main.cu
    refuses extern-device-variable "$on_cpu" nvcc --run gain.cu main.cu
    sed -i '1s/.*/#include "gain.h"/' main.cu
    sed -i 's/__constant__ int gain;/#include "gain.h"\n/' gain.cu
    echo '__constant__ int gain; void set();' >gain.h
    refuses extern-device-variable "$on_cpu" nvcc --run gain.cu main.cu

    echo 'extern __constant__ int gain; void set();' >gain.h
    echo '__constant__ int gain;' >>gain.cu
    "$on_cpu" nvcc -dc gain.cu main.cu
    refuses __cudaRegisterLinkedBinary "$on_cpu" g++ gain.o main.o -lcudart
    [[ $("$on_cpu" nvcc --run gain.o main.o) == 9 ]]
}

@test "an ordinary mistake keeps its line number, and is not blamed on the GPU" {
    for mistake in 'cudaDeviceSyncronize()' 'cudaMalloc(nullptr)' point2 'atomicAd(0, 1)'; do
        printf '__global__ void k(int*,\n int) {}\nint main() { k<<<1,\n 1>>>(nullptr, 1);\n %s; }\n' "$mistake" >kernel.cu
        refuses 'kernel.cu:5:' "$on_cpu" nvcc -c kernel.cu
        lacks GPU "$stderr"
    done
}

@test "a host file still cannot use threadIdx or the launch syntax" {
    printf '#include <cuda_runtime.h>\nvoid k();\nvoid f() { threadIdx.x; k<<<1, 1>>>(); }\n' >main.cpp
    refuses threadIdx "$on_cpu" g++ -c main.cpp
    matches_somewhere 'expected (primary-)?expression' "$stderr"
}

@test "a host file's copy of an inline function hides no bug, and its allocation has a line" {
    echo 'inline void set(int* to) { *to = 1; } void launch(int*);' >shared.h
    printf '#include "shared.h"\n__global__ void k(int* to) { set(to + 1); }\nvoid launch(int* to) { k<<<1, 1>>>(to); }\n' >kernel.cu
    printf '#include <cuda_runtime.h>\n#include "shared.h"\nint main() { int x, *to; set(&x); cudaMalloc(&to, 4); launch(to); }\n' >main.cpp
    "$on_cpu" sh -c 'nvcc -c kernel.cu && g++ main.cpp kernel.o -lcudart'
    refuses 'shared.h:1, called from kernel.cu:2' ./a.out
    contains 'allocated at main.cpp:3' "$stderr"
}

@test "without the checks, what a kernel calls unseen still knows its thread and can wait" {
    for unseen in 'int rank = threadIdx.x;' 'int rank = ++before; __device__ Own() { __syncthreads(); rank = before - 1; }'; do
        cat >kernel.cu <<END
__device__ int before;
struct Own { $unseen };
__global__ void k(int* out) { Own own; out[threadIdx.x] = own.rank; }
int main() {
    int* out;
    cudaMallocManaged(&out, 16);
    k<<<1, 4>>>(out);
    cudaDeviceSynchronize();
    return out[1] + out[2];
}
END
        "$on_cpu" --fast nvcc kernel.cu
        run ./a.out
        statuses+=" $status"
    done
    [[ $statuses == ' 3 6' ]]
}

@test "without the checks, a helper in a system header knows its thread" {
    mkdir include
    echo '__device__ inline int own() { return threadIdx.x; }' >include/own.cuh
    printf '%s\n' '#include <own.cuh>' '__managed__ int out[4];' '__global__ void k() { out[own()] = own(); }' \
        'int main() { k<<<1, 4>>>(); cudaDeviceSynchronize(); return out[2] + out[3]; }' >kernel.cu
    run -5 "$on_cpu" --fast nvcc -isystem include --run kernel.cu
}

@test "past its limits it says what to try" {
    cat >kernel.cu <<'END'
__global__ void k(int* out) { out[0] = 1; }
int main(int argc, char**) {
    int* out;
    if (cudaMalloc(&out, 150 << 20) != cudaSuccess) return 2;
    k<<<argc > 1 ? 2147483647 : 1, 1024>>>(out);
    return cudaFree(out);
}
END
    "$on_cpu" nvcc kernel.cu
    refuses 'over 2^32 threads needs a GPU' ./a.out huge
    refuses 'try --fast' bash -c 'ulimit -v 500000 && ./a.out'
    "$on_cpu" --fast bash -c 'ulimit -v 500000 && ./a.out'
}

@test "its errors have the real runtime's numbers, names and texts" {
    needs_cuda13
    grep -oE '^ +cuda(Success|Error[A-Za-z0-9]+) +=' "$cuda_include/driver_types.h" | tr -d ' =' |
        grep -Fx -f <(grep -oE 'cuda(Success|Error[A-Za-z0-9]+)' "$course/tools/cpu-runtime/include/cuda_errors.def") |
        sed 's/.*/printf("%d %s %s\\n", &, cudaGetErrorName(&), cudaGetErrorString(&));/' >calls.h
    printf '#include <cuda_runtime.h>\n#include <stdio.h>\nint main(void) {\n#include "calls.h"\n}\n' >errors.c
    gcc -I"$cuda_include" errors.c -L"$cuda_lib" -lcudart_static -ldl -lrt -lpthread -o real
    "$on_cpu" gcc errors.c -lcudart -o ours
    diff <(./real) <(./ours)
    (($(./ours | wc -l) > 130))
}

@test "the portable way to switch threads gives the same results" {
    CXX="${CXX:-g++} -DCPU_RUNTIME_PORTABLE" CPU_RUNTIME_BUILD=$PWD prints_its_text atomics "$on_cpu" nvcc
    contains swapcontext "$(nm atomics)"
}

@test "C++20's constraints, and a base's member that device code names without this->" {
    cat >kernel.cu <<'END'
#include <concepts>
template <typename T> struct Base { __device__ T twice(T x) { return 2 * x; } };
template <typename T> struct Derived : Base<T> { __device__ T get(T x) { return twice(x); } };
template <typename T> requires std::integral<T> && (sizeof(T) > 1)
__device__ auto get(T x) { return Derived<T>().get(x); }
template <std::integral T> requires requires(T x) { x + x; }
__global__ void k(T x) { printf("%d\n", get(x)); }
int main() { k<<<1, 1>>>(21); return cudaDeviceSynchronize(); }
END
    [[ $("$on_cpu" nvcc -std=c++20 -w --run kernel.cu) == 42 ]]
}

@test "on a terminal a long launch shows its progress, and elsewhere it says nothing" {
    needs script
    cat >kernel.cu <<'END'
__global__ void slowKernel() { for (const auto start = clock64(); clock64() - start < 60000000;) {} }
int main() { slowKernel<<<100, 1>>>(); return cudaDeviceSynchronize(); }
END
    "$on_cpu" nvcc kernel.cu
    ./a.out >log 2>&1 &
    run -0 command script -qec ./a.out /dev/null
    fits '...smaller input...--fast...slowKernel: ...%, about ... s left...' "$output"
    [[ $(grep -c 'smaller input' <<<"$output") == 1 ]]
    wait $!
    [[ ! -s log ]]
}

@test "under -G, a local variable is aligned only as it is declared" {
    local command=("$on_cpu" nvcc -arch=sm_90 "$here/programs/wide_access.cu" -run)
    "${command[@]}" -DALIGN_ARRAY= -DALIGN_STRUCT=
    "${command[@]}" -G
    refuses 'Declare it with __align__(16)' "${command[@]}" -G -DALIGN_ARRAY=
    refuses 'Declare it with __align__(4)' "${command[@]}" -G -DALIGN_STRUCT=
}

@test "under -G, a helper's shared array may follow the kernel's own" {
    cat >kernel.cu <<'END'
__device__ double* scratch() { __shared__ ALIGN char raw[32]; return reinterpret_cast<double*>(raw); }
__global__ void k() { __shared__ int size; size = 1; scratch()[size] = 2; }
int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
    "$on_cpu" nvcc -G -DALIGN='__align__(8)' kernel.cu -run
    refuses 'Declare it with __align__(8)' "$on_cpu" nvcc -G -DALIGN= kernel.cu -run
}

use_gcc_12() {
    export CXX=g++
    g++ -ftrivial-auto-var-init=pattern -fsyntax-only -x c++ /dev/null || skip 'needs g++ 12'
}

@test "a bool must be 0 or 1" {
    use_gcc_12
    cat >kernel.cu <<'END'
__global__ void k(bool* flag) { *flag = !*flag; }
int main() { bool* flag; cudaMalloc(&flag, 1); cudaMemset(flag, BYTE, 1); k<<<1, 1>>>(flag); return cudaFree(flag); }
END
    "$on_cpu" nvcc -DBYTE=1 kernel.cu -run
    refuses 'kernel.cu:1: thread 0 of block 0 reads a bool whose byte is 255' "$on_cpu" nvcc -DBYTE=0xFF kernel.cu -run
}

@test "what g++ cannot put in nvcc's order fails" {
    use_gcc_12
    cat >kernel.cu <<'END'
__device__ int2 grown(int2& size) { return size = {size.x + 1, size.y + 1}; }
__device__ int added(PARAMETER before, int2 after) { return after.x - before.x; }
__global__ void k() { int2 size{}; printf("%d\n", added(FIRST, grown(size))); }
int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
    run -0 "$on_cpu" nvcc '-DPARAMETER=const int2&' -DFIRST=size kernel.cu -run
    [[ ${lines[-1]} == 0 ]]
    refuses 'kernel.cu:3: thread 0 of block 0 passes a variable and changes it' \
        "$on_cpu" nvcc -DPARAMETER=int2 -DFIRST=size kernel.cu -run
    refuses "kernel.cu:3: error: the CPU runtime lacks an order for a lambda's side effects" \
        "$on_cpu" nvcc -DPARAMETER=int2 '-DFIRST=[&] { return grown(size); }()' kernel.cu
}

@test "a member that a constructor leaves out is uninitialised" {
    use_gcc_12
    cat >kernel.cu <<'END'
struct Point { float x, y; __device__ Point() : x(0) {} };
__global__ void k(float* out) { Point one, many[2]; *out = READ + 1; }
int main() { float* out; cudaMalloc(&out, 4); k<<<1, 1>>>(out); return cudaFree(out); }
END
    "$on_cpu" nvcc -DREAD='one.x + many[1].x' kernel.cu -run
    refuses "at byte 4 of 'one'" "$on_cpu" nvcc -DREAD=one.y kernel.cu -run
    refuses "at byte 12 of 'many'" "$on_cpu" nvcc -DREAD='many[1].y' kernel.cu -run
}

@test "a NaN has the sign that a GPU gives it" { CXX=g++ signs_nans "$on_cpu" nvcc; }

@test "a GPU gives those signs" {
    needs_gpu
    signs_nans "${nvcc[@]}" -arch=native -L"$cuda_lib"
}
