# Turns a preprocessed .cu file into C++, keeping every line where it is.
#
#   __global__ void k(int* p) { BODY }  ->  void k(int* p) { launch({p}, [=] { BODY }); }
#   k<<<grid, block>>>(p)               ->  configure(grid, block), k(p)
#
# So, as under nvcc, the function k is a stub that queues the kernel.
# `text` is the program's own code; `code` is the same with its literals blanked, for searching.

/^# [0-9]+ "/ {
    file = $0
    sub(/^# [0-9]+ /, "", file)
    sub(/"[ 0-9]*$/, "", file)
    if ($0 ~ /" 1 3( 4)?$/) isSystem[file] = 1
}
file in isSystem { flush(); print; next }
{ text = text $0 "\n"; code = code blanked($0) "\n" }
END { flush() }

function blanked(line,    literal) {
    if (line ~ /^#/) return blanks(line)
    while (match(line, /"([^"\\]|\\.)*"|'([^'\\]|\\.)'/)) {
        literal = substr(line, RSTART, RLENGTH)
        line = substr(line, 1, RSTART - 1) blanks(literal) substr(line, RSTART + RLENGTH)
    }
    return line
}

function blanks(s) { gsub(/./, " ", s); return s }
function at(i) { return substr(code, i, 1) }
function between(from, to) { return substr(code, from + 1, to - from - 1) }

function splice(start, count, newText, newCode) {
    text = substr(text, 1, start - 1) newText substr(text, start + count)
    code = substr(code, 1, start - 1) newCode substr(code, start + count)
}

function insert(start, s) { splice(start, 0, s, s) }

# The partner of the bracket at i, looking forwards (step 1) or backwards (step -1).
function partner(i, other, step,    own, depth) {
    own = at(i)
    for (; i > 0 && at(i) != ""; i += step) {
        depth += (at(i) == own) - (at(i) == other)
        if (depth == 0) return i
    }
    return 0
}

# The names that a parameter list declares, of those parameters that match `wanted`.
function names(list, wanted,    parameters, count, i, result) {
    while (gsub(/<[^<>]*>|\([^()]*\)/, " ", list)) continue
    count = split(list, parameters, ",")
    for (i = 1; i <= count; i++) {
        sub(/ *(=.*)?$/, "", parameters[i])
        if (parameters[i] !~ wanted || !match(parameters[i], /[A-Za-z_][A-Za-z0-9_]*$/)) continue
        if (substr(parameters[i], RSTART) ~ /^(const|__restrict(__)?)$/) continue
        result = result (result == "" ? "" : ", ") substr(parameters[i], RSTART)
        if (parameters[i] ~ /\.\.\./) result = result "..."
    }
    return result
}

function oneLine(s) { gsub(/[ \t\n]+/, " ", s); return s }

# "<T, N>" if the kernel at `start` follows "template <typename T, int N>".
function templateArguments(start,    before, list) {
    before = substr(code, 1, start - 1)
    if (!match(before, /template[ \n]*<[^;{}]*>[a-z \n]*$/)) return ""
    list = oneLine(substr(before, RSTART))
    sub(/^template *</, "", list)
    sub(/>[a-z ]*$/, "", list)
    return list ~ /[^ ]/ ? "<" names(list, ".") ">" : ""
}

function rewriteKernel(start,    left, right, brace, end, name, parameters, pointers) {
    splice(start, 10, "", "")
    left = start + index(substr(code, start), "(") - 1
    right = partner(left, ")", 1)
    if (!right || !match(substr(code, right), /[{;]/)) return
    brace = right + RSTART - 1
    if (at(brace) == ";" || !(end = partner(brace, "}", 1))) return

    name = oneLine(between(start - 1, left))
    sub(/^.*void /, "", name)
    parameters = oneLine(between(left, right))
    pointers = names(parameters, "[*]")
    gsub(/=[^,]*/, "", parameters)
    insert(end, "}); ")
    insert(brace + 1, " (void)cpu_runtime::registered<static_cast<void (*)(" parameters ")>(" \
        name templateArguments(start) ")>; cpu_runtime::launch({" pointers "}, [=]() mutable {")
}

function rewriteLaunch(left,    right, start, configuration) {
    if (!match(substr(code, left), />>>[ \t\n]*\(/)) return 0
    right = left + RSTART - 1
    start = left - 1
    while (at(start) ~ /[ \t\n]/) start--
    if (at(start) == ">") start = partner(start, "<", -1) - 1
    if (at(start) == ")") start = partner(start, "(", -1) - 1
    while (start > 0 && at(start) ~ /[A-Za-z0-9_:.]/) start--

    configuration = "cpu_runtime::configure(" substr(text, left + 3, right - left - 3) "), "
    splice(left, right + 3 - left, "", "")
    splice(start + 1, 0, configuration, blanks(configuration))
    return 1
}

function flush(    start) {
    while ((start = index(code, "__global__"))) rewriteKernel(start)
    while ((start = index(code, "<<<")) && rewriteLaunch(start)) continue
    printf "%s", text
    text = code = ""
}
