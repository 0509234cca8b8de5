# Hands each comparison and subtraction that may be of pointers to library/checks/comparisons.cpp,
# in unoptimised assembly with no red zone. That is needed only where a __restrict__ pointer may
# come: in a file that has one, or is linked with others.

# A comparison has no result.
function subtract_x86(left, right, result) {
    print "pushq", right "; popq -16(%rsp); pushq", left "; popq -24(%rsp); call *cpuRuntimeSubtract@GOTPCREL(%rip)"
    if (result) print "pushq -32(%rsp); popq", result
}

function edit_x86(    right) {
    sub(/#.*/, "")
    right = substr($2, 1, length($2) - 1)
    if (right ~ /^\$-?[0-9]/ || $3 == "%rsp") print lines[line]
    else if ($1 == "cmpq") subtract_x86($3, right)
    else if ($1 == "subq") subtract_x86($3, right, $3)
    else if ($1 == "call" && $2 ~ /^__subvdi3/) subtract_x86("%rdi", "%rsi", "%rax") # gcc's, under -ftrapv
    else print lines[line]
}

function subtract_arm(left, right, result, sets_flags) {
    print "stp x16, x30, [sp, -48]!; stp", left ",", right ", [sp, 24]"
    print "adrp x16, :got:cpuRuntimeSubtract; ldr x16, [x16, :got_lo12:cpuRuntimeSubtract]; blr x16"
    if (sets_flags) print "ldp x16, x30, [sp, 24]; cmp x16, x30"
    print "ldp x16, x30, [sp]; ldr", result ", [sp, 16]; add sp, sp, 48"
}

function edit_arm(    has_registers) {
    sub(/\/\/.*/, "")
    gsub(/,/, " ")
    has_registers = $0 ~ /^[ \t]*[a-z]+([ \t]+x([0-9]+|zr))+[ \t]*$/
    if ($1 == "cmp" && has_registers) subtract_arm($2, $3, "xzr", 1)
    else if ($1 ~ /^subs?$/ && has_registers) subtract_arm($3, $4, $2, $1 == "subs")
    else if ($1 == "bl" && $2 == "__subvdi3") subtract_arm("x0", "x1", "x0", 0)
    else print lines[line]
}

{ lines[NR] = $0 }
/makePromise/ { has_promise = 1 }

END {
    if (has_promise && machine !~ /^(x86_64|aarch64)$/)
        print ".error \"the checks follow __restrict__ only on x86-64 and arm64; try --fast\""
    for (line = 1; line <= NR; line++) {
        $0 = lines[line]
        if (!has_promise && linkage != "linked") print
        else if (machine == "x86_64") edit_x86()
        else if (machine == "aarch64") edit_arm()
        else print
    }
}
