# Hands each comparison and subtraction that may be of pointers to library/checks/comparisons.cpp,
# in unoptimised x86-64 assembly with no red zone. That is needed only where a __restrict__ pointer
# may come: in a file that has one, or is linked with others.

{ lines[NR] = $0 }
/makePromise/ { hasPromise = 1 }

END {
    for (line = 1; line <= NR; line++) {
        $0 = lines[line]
        sub(/#.*/, "")
        if ((!hasPromise && linkage != "linked") || $1 !~ /^(cmp|sub)q$/ || $2 ~ /^\$-?[0-9]/ || $3 == "%rsp") {
            print lines[line]
            continue
        }
        print "pushq", substr($2, 1, length($2) - 1) "; popq -16(%rsp); pushq", $3 "; popq -24(%rsp)"
        print "call *cpuRuntime" ($1 == "cmpq" ? "Compare" : "Subtract") "@GOTPCREL(%rip)"
        if ($1 == "subq") print "pushq -24(%rsp); popq", $3
    }
}
