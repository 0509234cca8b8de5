// Makes a pointer into a view compare and subtract as it did before it was moved, so that a trial
// goes the same way as its launch. nvcc/comparisons.awk has device code call cpuRuntimeSubtract,
// with a Subtraction on the stack. It changes no register that the caller has not saved.

#include "views.h"

namespace cpu_runtime {

struct Subtraction {
    std::uintptr_t difference;
    const char *left, *right;
};

extern "C" [[gnu::used, gnu::visibility("hidden")]] void cpuRuntimeLeaveViews(Subtraction& one) {
    one.left = outOfView(one.left);
    one.right = outOfView(one.right);
    // A pointer minus a number stays in its view, and so does the way to another allocation.
    if (regionNear(*checked, one.left) == regionNear(*checked, one.right))
        one.difference = std::uintptr_t(one.left) - std::uintptr_t(one.right);
}

}  // namespace cpu_runtime

#if defined(__x86_64__)
// The Subtraction is below the return address. This also leaves the flags of its comparison.
asm(R"(
    .pushsection .text
    .globl cpuRuntimeSubtract
    .type cpuRuntimeSubtract, @function
cpuRuntimeSubtract:
    lea -24(%rsp), %rsp; push %rax
    mov 16(%rsp), %rax; sub 24(%rsp), %rax; mov %rax, 8(%rsp)
    mov 16(%rsp), %rax; or 24(%rsp), %rax; and cpuRuntimeViewBits(%rip), %rax; jz 1f
    push %rcx; push %rdx; push %rsi; push %rdi; push %r8; push %r9; push %r10; push %r11; push %rbp
    mov %rsp, %rbp; sub $512, %rsp; and $-16, %rsp; fxsave (%rsp)
    lea 80(%rbp), %rdi; call cpuRuntimeLeaveViews
    fxrstor (%rsp); mov %rbp, %rsp
    pop %rbp; pop %r11; pop %r10; pop %r9; pop %r8; pop %rdi; pop %rsi; pop %rdx; pop %rcx
1:  mov 24(%rsp), %rax; cmp %rax, 16(%rsp)
    pop %rax; lea 24(%rsp), %rsp
    ret
    .popsection
)");
#elif defined(__aarch64__)
// The Subtraction is at byte 16, after the caller's x16 and x30. The flags stay as they are.
asm(R"(
    .pushsection .text
    .macro each_register move
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
    \move x\n, [sp, 8 * \n]; \move q\n, [sp, 256 + 16 * \n]
    .endr
    \move q31, [sp, 752]
    .endm
    .balign 4
    .globl cpuRuntimeSubtract
    .type cpuRuntimeSubtract, @function
cpuRuntimeSubtract:
    hint 34  // bti c
    str x0, [sp, 40]
    ldp x0, x16, [sp, 24]; sub x0, x0, x16; str x0, [sp, 16]
    ldr x0, [sp, 24]; orr x0, x0, x16
    adrp x16, cpuRuntimeViewBits; ldr x16, [x16, :lo12:cpuRuntimeViewBits]; and x16, x16, x0
    ldr x0, [sp, 40]
    cbz x16, 1f
    sub sp, sp, 768; each_register str
    mrs x19, nzcv; add x0, sp, 768 + 16; bl cpuRuntimeLeaveViews; msr nzcv, x19
    each_register ldr; add sp, sp, 768
1:  ret
    .popsection
)");
#endif
