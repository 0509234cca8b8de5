// Makes a pointer into a view compare and subtract as it did before it was moved, so that a trial
// goes the same way as its launch. nvcc/comparisons.awk has device code call these.

#include "views.h"

#ifdef __x86_64__

// Both take their operands from below the return address, and change no register. They leave the
// flags of a subtraction, and its result in the place of the left operand.
asm(R"(
    .pushsection .text
    .globl cpuRuntimeCompare, cpuRuntimeSubtract
    .type cpuRuntimeCompare, @function
    .type cpuRuntimeSubtract, @function
cpuRuntimeCompare:
    movq $1, -24(%rsp); jmp 1f
cpuRuntimeSubtract:
    movq $0, -24(%rsp)
1:  lea -24(%rsp), %rsp; push %rax
    mov 16(%rsp), %rax; or 24(%rsp), %rax; and cpuRuntimeViewBits(%rip), %rax; jz 2f
    push %rcx; push %rdx; push %rsi; push %rdi; push %r8; push %r9; push %r10; push %r11; push %rbp
    mov %rsp, %rbp; sub $512, %rsp; and $-16, %rsp; fxsave (%rsp)
    lea 88(%rbp), %rdi; lea 96(%rbp), %rsi; mov 80(%rbp), %rdx
    call cpuRuntimeLeaveViews
    fxrstor (%rsp); mov %rbp, %rsp
    pop %rbp; pop %r11; pop %r10; pop %r9; pop %r8; pop %rdi; pop %rsi; pop %rdx; pop %rcx
2:  mov 24(%rsp), %rax; sub %rax, 16(%rsp)
    pop %rax; lea 24(%rsp), %rsp
    ret
    .popsection
)");

extern "C" [[gnu::used, gnu::visibility("hidden")]] void cpuRuntimeLeaveViews(const char*& left,
                                                                              const char*& right,
                                                                              bool compares) {
    using namespace cpu_runtime;
    const char *realLeft = outOfView(left), *realRight = outOfView(right);
    // A pointer minus a number stays in its view, and so does the way to another allocation.
    if (compares || regionNear(*checked, realLeft) == regionNear(*checked, realRight))
        left = realLeft, right = realRight;
}

#endif
