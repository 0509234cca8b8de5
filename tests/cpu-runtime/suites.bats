#!/usr/bin/env bats
# on-cpu around a whole test suite: going on after a bug, ignoring one, stale builds, and the real nvcc.

load runtime

setup_file() { "$on_cpu" nvcc "$here/programs/suite.cu" -o "$BATS_FILE_TMPDIR/suite"; }
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    suite=$BATS_FILE_TMPDIR/suite
    printf '__global__ void k() {}\nint main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n' >empty.cu
}

@test "--keep-going reports each bug once, also over several programs, and fails at the end" {
    run -1 "$on_cpu" --keep-going sh -c "$suite && $suite"
    [[ $(grep -c '^CPU runtime: ' <<<"$output") == 4 && $(grep -c '^last test: 0' <<<"$output") == 2 ]]
    [[ ${lines[-1]} == 'on-cpu: found 4 bugs.' ]]
}

@test "--ignore passes over what it lists, by line or by kernel, and over nothing else" {
    printf '\xEF\xBB\xBFout-of-range  src/suite.cu:3 # known\r\n\r\nracing-writes sumKernel\r\nillegal-address suite.cu' >known
    refuses 'never checked' "$on_cpu" --ignore known "$suite"
    printf '\nunchecked-launch suite.cu:1\n' >>known
    refuses 'never checked' "$on_cpu" --ignore known "$suite"
    echo 'unchecked-launch suite.cu:12' >>known
    run -0 "$on_cpu" --ignore known "$suite"
    [[ $output == $'last test: 0\non-cpu: ignored 4 findings.' ]]
}

@test "an overflow that is ignored wraps round" {
    cat >hash.cu <<'END'
#include <cstdio>
__global__ void hash(int h, long l) { printf("%d %ld\n", h * 31 + 7, l * 31); }
int main() { hash<<<1, 1>>>(1 << 30, 1L << 62); return cudaDeviceSynchronize(); }
END
    "$on_cpu" nvcc hash.cu -o hash
    refuses 'an integer overflow' ./hash
    echo 'number-does-not-fit hash' >known
    run -0 "$on_cpu" --ignore known ./hash
    [[ ${lines[0]} == '-1073741817 -4611686018427387904' ]]
}

@test "a bug that is ignored does not come back as one of a __restrict__ pointer" {
    cat >past.cu <<'END'
__device__ int values[1];
__device__ void add(int* __restrict__ to) { *to += 1; }
__global__ void past(int* data) { add(values), values[0] = data[1], add(values); }
int main() {
    int* data;
    if (cudaMalloc(&data, sizeof *data)) return 1;
    past<<<1, 1>>>(data);
    return cudaGetLastError() || cudaFree(data);
}
END
    "$on_cpu" nvcc past.cu -o past
    echo 'out-of-range past' >known
    run -0 "$on_cpu" --ignore known ./past
    [[ $output == 'on-cpu: ignored 1 finding.' ]]
}

@test "a list that cannot be right is refused before anything runs" {
    refuses 'cannot read gone' "$on_cpu" --ignore gone touch ran
    echo 'out-of-rang suite.cu:3' >known
    refuses "known:1: docs/errors/ has no page 'out-of-rang'" "$on_cpu" --ignore known touch ran
    echo 'out-of-range' >known
    refuses 'known:1: expected a page and a place' "$on_cpu" --ignore known touch ran
    refuses 'no checks' "$on_cpu" --fast --keep-going touch ran
    [[ ! -e ran ]]
}

@test "kernels that were built with --fast never pass for checked" {
    "$on_cpu" --fast nvcc -c empty.cu
    "$on_cpu" --fast nvcc empty.o
    ./a.out
    refuses 'built with --fast' "$on_cpu" sh -c './a.out || true'
    "$on_cpu" nvcc empty.o
    refuses 'built with --fast' ./a.out
}

@test "nor do kernels from the real nvcc" {
    needs_toolkit
    "${nvcc[@]}" -L"$cuda_lib" empty.cu
    refuses 'from the real nvcc' "$on_cpu" sh -c './a.out || true'
}

@test "beside a driver, a CPU build that is started by itself says what it is" {
    mkdir driver && gcc -shared -x c /dev/null -o driver/libcuda.so.1
    "$on_cpu" nvcc empty.cu
    export LD_LIBRARY_PATH=$PWD/driver
    unset CPU_RUNTIME_QUIET
    contains 'This is a CPU build' "$(./a.out 2>&1)"
    [[ -z $("$on_cpu" ./a.out 2>&1) ]]
}

@test "the real nvcc judges each file, and what it rejects leaves no object" {
    needs_toolkit
    unset CPU_RUNTIME_NVCC
    printf 'int onHost() { return 1; }\n__global__ void k(int* out) { *out = onHost(); }\n' >wrong.cu
    refuses 'calling a __host__ function' "$on_cpu" nvcc -c wrong.cu
    [[ ! -e wrong.o ]]
    CPU_RUNTIME_NVCC=none "$on_cpu" nvcc -c wrong.cu
    refuses "CPU_RUNTIME_NVCC is 'gone'" env CPU_RUNTIME_NVCC=gone "$on_cpu" nvcc -c wrong.cu
}

@test "the real nvcc's count of registers limits a block, as on a GPU" {
    needs_toolkit
    unset CPU_RUNTIME_NVCC
    run -0 "$on_cpu" nvcc "$here/programs/registers.cu"
    lacks ptxas "$output"
    ./a.out
    refuses 'nvcc gives each thread of this kernel' ./a.out one more warp
    "$on_cpu" nvcc -maxrregcount=64 "$here/programs/registers.cu"
    refuses 'may have 1024' ./a.out one more warp
}

# overflows_stack TEXT NVCC...: the programs fail just where a GPU's stack is too small, with that text.
overflows_stack() {
    local compile=("${@:2}" -w -arch=sm_90)
    "${compile[@]}" "$here/programs/recursion.cu"
    ./a.out 8 500 16
    refuses "$1" ./a.out 60 0 0
    refuses "$1" ./a.out 0 0 34
    "${compile[@]}" -G "$here/programs/recursion.cu" # which makes no jumps of calls
    refuses "$1" ./a.out 0 70 0
    for separately in false true; do
        "${compile[@]}" "-rdc=$separately" "$here/programs/large_frame.cu"
        ./a.out
        refuses "$1" ./a.out beside
        refuses "$1" ./a.out in Thrust
    done
}

@test "its count of each function's stack limits a recursion, and a large array beside one" {
    needs_toolkit
    unset CPU_RUNTIME_NVCC
    overflows_stack 'a stack overflow' "$on_cpu" nvcc
}

@test "a GPU's stack overflows in the same programs" {
    needs_gpu
    overflows_stack '' "${nvcc[@]}" -L"$cuda_lib"
}

@test "a judge that leads back to the CPU runtime is asked only once" {
    use_scripts
    script judge "echo >>$PWD/asked; [ \$(wc -l <$PWD/asked) -lt 4 ] || exit 0; exec '$on_cpu' nvcc \"\$@\""
    CPU_RUNTIME_NVCC=judge "$on_cpu" nvcc -c empty.cu
    [[ $(wc -l <asked) == 1 ]]
}

@test "it judges no file twice, and one that builds nothing is passed over in a line" {
    use_scripts
    script judge "echo \"\$*\" >>$PWD/asked"
    CPU_RUNTIME_NVCC=judge "$on_cpu" sh -c 'nvcc -DA=1 -c empty.cu && nvcc -DA=1 -Xcompiler -fPIC -c empty.cu -o pic.o'
    fits '-D A=1 ...empty.cu...' "$(<asked)"
    [[ $(wc -l <asked) == 1 ]]

    script judge 'echo "error: unsupported GNU version" >&2; exit 1'
    CPU_RUNTIME_NVCC=judge run -0 "$on_cpu" sh -c 'nvcc -c empty.cu && nvcc -DB -c empty.cu'
    fits 'nvcc: ... cannot build anything here, so it is passed over: error: unsupported GNU version' "$output"
    [[ ${#lines[@]} == 1 ]]
}

@test "threads that have finished leave no memory behind" {
    "$on_cpu" nvcc "$here/programs/many.cu"
    (($(./a.out 3000) < $(./a.out 300) + 2000))
}
