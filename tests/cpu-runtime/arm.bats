#!/usr/bin/env bats
# What the checks do in another way on arm64, cross-compiled and run under QEMU.

load runtime

setup_file() {
    local tool
    mkdir "$BATS_FILE_TMPDIR/bin"
    ln -s "$here/arm-g++" "$BATS_FILE_TMPDIR/bin/g++"
    for tool in ar ld nm objcopy objdump addr2line; do
        ln -s "/usr/bin/aarch64-linux-gnu-$tool" "$BATS_FILE_TMPDIR/bin/$tool"
    done
}

setup() {
    needs aarch64-linux-gnu-g++
    needs qemu-aarch64
    export PATH=$BATS_FILE_TMPDIR/bin:$PATH HOSTTYPE=aarch64 CXX=g++ CPU_RUNTIME_BUILD=$BATS_FILE_TMPDIR
    cd "$BATS_TEST_TMPDIR" || return
}

@test "a moved __restrict__ pointer compares and subtracts as before" {
    only='parameters|compared|from-end|local' reports_every_bug restrict --expt-relaxed-constexpr
    "$on_cpu" nvcc -std=c++17 "$here/features/restrict.cu"
    # From there on it needs process_vm_writev, which QEMU lacks.
    diff <(sed '/^after the host/,$d' "$here/features/restrict.txt") <(./a.out | sed '/^after the host/,$d')
}

@test "a division by zero, and a host function's local variable" {
    only=divide-by-zero reports_every_bug limits
    only=callback-local reports_every_bug calls
}

@test "a NaN has the sign that a GPU gives it" { signs_nans "$on_cpu" nvcc; }
