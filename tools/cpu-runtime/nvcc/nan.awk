# Gives NaNs a GPU's bits, in unoptimised assembly. Their sign shows in printf and in a sort. On an
# H100, arithmetic on floats gives only the NaN 0x7FFFFFFF. On doubles it passes a NaN on, and makes
# new ones with the sign bit set, as x86-64 does and Arm does not. A minus leaves a NaN as it is.

BEGIN {
    libm = "(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|sqrt|cbrt|hypot|fmod|remainder|fma|erfc?"
    libm = "^(cpuRuntimeFast_)?" libm "|[lt]gamma|[jy][01n]|floor|ceil|round|trunc|rint|nearbyint)f(@PLT)?$"
}

# The test for a NaN overwrites the flags, so it has no place between a comparison and its use.
function flags_are_live(i) {
    for (; i <= NR && lines[i] !~ /^\t((add|sub|and|x?or|cmp|test)[bwlq]\t|v?u?comis|call|ret|jmp)/; i++) {
        if (lines[i] ~ /^\t(j|set|cmov|adc|sbb)/) return 1
    }
    return 0
}

function if_nan_x86(test, register, change) {
    if (!flags_are_live(line + 1)) print test, register "," register "; jnp 1f;", change "(%rip)," register "; 1:"
}

function edit_x86() {
    print
    sub(/#.*/, "")
    if ($1 ~ /^v?(add|sub|mul|div|sqrt|fn?m(add|sub)[0-9]+)ss$/) if_nan_x86("ucomiss", $NF, "movss .Lnan")
    if ($1 ~ /^callq?$/ && $2 ~ libm) if_nan_x86("ucomiss", "%xmm0", "movss .Lnan")
    # For a minus, gcc loads the sign bit of that type. clang's code does not tell the type.
    if ($2 ~ /^\.LC[0-9]/) load = $1
    if (load $1 ~ /movssv?xorps$/) if_nan_x86("ucomiss", $NF, "movss .Lnan")
    if (load $1 ~ /movqv?xorpd$/) if_nan_x86("ucomisd", $NF, "xorpd .Lsign")
}

# `code` may jump to 1 to leave its result alone.
function if_nan_arm(code, register,    change) {
    change = register ~ /^s/ ? "mvni v" substr(register, 2) ".2s, 0x80, lsl 24" : "fneg " register "," register
    print "str x16, [sp, -16]!; mrs x16, nzcv;", code
    print "fcmp", register "," register "; b.vc 1f;", change "; 1: msr nzcv, x16; ldr x16, [sp], 16"
}

function edit_arm(    code) {
    sub(/\/\/.*/, "")
    code = $0
    gsub(/,/, " ")
    if ($1 !~ /^f(add|sub|n?mul|div|sqrt|n?m(add|sub)|neg)$/ || $2 !~ /^[sd]/) {
        print lines[line]
        if ($1 == "bl" && $2 ~ libm) if_nan_arm("", "s0")
    } else if ($2 ~ /^s/ || $1 == "fneg") {
        if_nan_arm(code, $2)
    } else {
        if_nan_arm("fcmp " $3 "," $NF "; fccmp " $3 "," $(NF > 3 ? 4 : 3) ", 1, vc;" code "; b.vs 1f", $2)
    }
}

{ lines[NR] = $0 }

END {
    for (line = 1; line <= NR; line++) {
        $0 = lines[line]
        if (machine == "x86_64") edit_x86()
        else if (machine == "aarch64") edit_arm()
        else print
    }
    print ".section .rodata; .balign 16; .Lsign: .quad 1 << 63, 0; .Lnan: .long 0x7FFFFFFF"
}
