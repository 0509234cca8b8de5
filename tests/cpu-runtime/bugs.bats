#!/usr/bin/env bats
# The checks, against the planted bugs of bugs/.

load runtime

setup_file() { "$on_cpu" nvcc "$here/bugs/kernels.cu" -o "$BATS_FILE_TMPDIR/bugs"; }
setup() { cd "$BATS_FILE_TMPDIR" || return; }

@test "bad addresses, plain races and barriers" { reports_every_bug kernels; }
@test "every rule of happens-before has its limit, and each race gets the fix that suits it" { reports_every_bug races; }
@test "what a GPU would not survive, or leaves undefined" { reports_every_bug limits; }
@test "calls that fail, and host code that uses what is not its own" { reports_every_bug calls; }

@test "a __restrict__ pointer that breaks its promise" { reports_every_bug restrict --expt-relaxed-constexpr; }

@test "nvcc's -restrict makes that promise for all pointers of a kernel" {
    "$on_cpu" nvcc --expt-relaxed-constexpr "$here/bugs/restrict.cu" -o unmarked && ./unmarked unmarked
    "$on_cpu" nvcc --expt-relaxed-constexpr -restrict "$here/bugs/restrict.cu" -o unmarked
    run -1 --separate-stderr ./unmarked unmarked
    names_marked_lines restrict unmarked
}

@test "Thrust, libcu++, CUB, cuBLAS and cuRAND" {
    reports_every_bug libraries --extended-lambda -lcublas -lcurand
    run -0 --separate-stderr "$BATS_TEST_TMPDIR/libraries" lost-handles
    contains 'nothing destroyed 3 cuBLAS handles' "$stderr"
    names_marked_lines libraries lost-handles
}

@test "so it does with clang++, which also runs the features" {
    needs clang++
    export CXX=clang++
    for file in kernels races limits calls restrict; do reports_every_bug $file --expt-relaxed-constexpr; done
    for feature in syntax order restrict atomics edges host thrust; do prints_its_text $feature "$on_cpu" nvcc; done
}

@test "a report names the kernel, the thread, the block and the allocation, and quotes the line" {
    run -1 ./bugs past-end
    fits 'CPU runtime: an out-of-bounds write, in kernel store
  kernels.cu:...: thread 64 of block 0 writes 4 bytes
      __global__ void store(...
  That is at byte 256, past the end of the 256 bytes of device memory allocated at kernels.cu:...
  See docs/errors/out-of-range.md' "$output"
}

@test "a leak is one line, and leaves the status alone" {
    run -0 --separate-stderr ./bugs leak
    fits 'CPU runtime: a leak: ... 256 bytes ... See docs/errors/leaked-memory.md' "$stderr"
    [[ ${#stderr_lines[@]} == 1 ]]
    names_marked_lines kernels leak
    run -0 ./bugs none
    [[ $output == sync=0 ]]
}

@test "so are many lost events, a leak behind a reset, and the cause of an error that the program prints and passes over" {
    "$on_cpu" nvcc "$here/bugs/calls.cu" -o calls
    run -0 --separate-stderr ./calls event-leak
    contains 'nothing destroyed 10 events' "$stderr"
    names_marked_lines calls event-leak
    run -0 --separate-stderr ./calls reset-leak
    fits 'CPU runtime: a leak: nothing freed the 44 bytes of device memory allocated at calls.cu:...' "$stderr"
    lacks ', nor ' "$stderr"
    run -0 ./calls pile-at-reset
    contains 'nor 2 more' "$output"
    run -0 ./calls handled
    lacks 'CPU runtime' "$output"
    run -0 ./calls old-error
    contains 'should be device memory' "$output"
    contains 'after later calls have succeeded' "$output"
    run -0 ./calls silent-copy
    contains "this gave 'invalid argument'" "$output"
    run -0 ./calls silent-launch
    contains 'A block has 2000 threads' "$output"
    run -0 ./calls asks-for-room
    lacks 'CPU runtime' "$output"
    run -0 ./calls late-number
    contains 'CUDA has shut down' "$output"
    run -0 ./calls late-and-silent
    lacks 'CPU runtime' "$output"
    run -0 ./calls printed-launch
    contains 'The grid has 0 blocks' "$output"
}

@test "output that a kernel prints too late is lost, as on a GPU, and the run says so" {
    "$on_cpu" nvcc "$here/bugs/calls.cu" -o "$BATS_TEST_TMPDIR/calls"
    run -0 --separate-stderr "$BATS_TEST_TMPDIR/calls" lost-output
    [[ -z $output ]]
    contains "a kernel's output is lost" "$stderr"
    names_marked_lines calls lost-output
}

@test "a __half that overflows is infinite, as on a GPU, and the run says so once" {
    "$on_cpu" nvcc "$here/bugs/limits.cu" -o "$BATS_TEST_TMPDIR/limits"
    run -0 --separate-stderr "$BATS_TEST_TMPDIR/limits" half-overflow
    [[ ${lines[*]} == 'inf inf sync=0' && $(grep -c 'computes 65536' <<<"$stderr") == 1 ]]
    names_marked_lines limits half-overflow
    run -0 "$BATS_TEST_TMPDIR/limits" largest-half
    [[ ${lines[*]} == '65472 sync=0' ]]
}

@test "a crash in host code names its line, and stays a crash" {
    "$on_cpu" nvcc "$here/bugs/calls.cu" -o crash
    (ulimit -s 8192 && run -139 ./crash huge-local && contains "The host's stack is full" "$output")
    run -139 --separate-stderr ./crash bad-kernel
    contains 'CPU runtime: a crash in host code' "$stderr"
    names_marked_lines calls bad-kernel
}

@test "--fast turns the checks off, also in a program that was built with them" {
    run -0 "$on_cpu" --fast ./bugs counter
    [[ $output == sync=0 ]]
    run -1 "$on_cpu" --fast ./bugs null
    contains sync=700 "$output"
}

@test "a GPU gives the errors that the CPU runtime returns" {
    needs_gpu
    local -A cases=([kernels]='null host-constant below-zero past-all-shared misaligned misaligned-vector assert unchecked-launch'
        [limits]='virtual-call host-table local-atomic plain-launch heap-too-small deep wide shared-cast local-ldg host-string'
        [calls]='both-kinds after-exit after-reset')
    for file in "${!cases[@]}"; do
        "${nvcc[@]}" -std=c++17 -arch=native -L"$cuda_lib" -w "$here/bugs/$file.cu" -o on-gpu
        for name in ${cases[$file]}; do
            echo "case $name: $(./on-gpu "$name")"
            [[ $(./on-gpu "$name" | paste -sd,) == "$(awk -v name="$name" '$1 == name { print $3 }' "$here/bugs/$file.txt")" ]]
        done
    done
}
