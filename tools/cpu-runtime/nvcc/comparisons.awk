# Hands each comparison and subtraction that may be of pointers to library/checks/comparisons.cpp,
# in unoptimised x86-64 assembly with no red zone. That is needed only where a __restrict__ pointer
# may come: in a file that has one, or is linked with others.

function hand_over(routine, right, left) {
    sub(/,$/, "", right)
    print "pushq", right "; popq -16(%rsp); pushq", left "; popq -24(%rsp); call *cpuRuntime" routine "@GOTPCREL(%rip)"
}

function subtract(right, left, result) {
    hand_over("Subtract", right, left)
    print "pushq -24(%rsp); popq", result
}

{ lines[NR] = $0 }
/makePromise/ { has_promise = 1 }

END {
    for (line = 1; line <= NR; line++) {
        $0 = lines[line]
        sub(/#.*/, "")
        if ((!has_promise && linkage != "linked") || $2 ~ /^\$-?[0-9]/ || $3 == "%rsp") print lines[line]
        else if ($1 == "cmpq") hand_over("Compare", $2, $3)
        else if ($1 == "subq") subtract($2, $3, $3)
        else if ($1 == "call" && $2 ~ /^__subvdi3/) subtract("%rsi", "%rdi", "%rax") # gcc's, under -ftrapv
        else print lines[line]
    }
}
