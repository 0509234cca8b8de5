# shellcheck shell=bash disable=SC2034 # its variables are for the files that load it
# What the CPU runtime's test files share.

load ../helpers
export CPU_RUNTIME_QUIET=1 CPU_RUNTIME_NVCC=none # what the real nvcc says has tests of its own
on_cpu=$course/tools/on-cpu
here=$course/tests/cpu-runtime

# prints_its_text FEATURE NVCC...: builds features/FEATURE.cu, which must print FEATURE.txt alone.
prints_its_text() {
    local libraries=()
    [[ $1 != cublas && $1 != curand ]] || libraries=("-l$1")
    "${@:2}" -std=c++17 --extended-lambda "$here/features/$1.cu" -o "$BATS_TEST_TMPDIR/$1" "${libraries[@]}"
    run -0 timeout 120 "$BATS_TEST_TMPDIR/$1"
    diff "$here/features/$1.txt" - <<<"$output"
}

# names_marked_lines FILE CASE
names_marked_lines() {
    local line
    grep -qE "@$2( |$)" "$here/bugs/$1.cu"
    while read -r line; do
        matches_somewhere "$1\.cu:$line\b" "$stderr"
    done < <(grep -nE "@$2( |$)" "$here/bugs/$1.cu" | cut -d: -f1)
}

# reports_every_bug FILE [FLAG]...: each case gives one report with its lines and page, and status 1.
# If $only is set, it is a pattern for their names.
reports_every_bug() {
    local name page printed words
    "$on_cpu" nvcc "$here/bugs/$1.cu" -o "$BATS_TEST_TMPDIR/$1" "${@:2}"
    while read -r name page printed words; do
        echo "case $name"
        run -1 --separate-stderr timeout 60 "$BATS_TEST_TMPDIR/$1" "$name"
        [[ $(grep -c '^CPU runtime: ' <<<"$stderr") == 1 ]]
        [[ ${stderr_lines[-1]} == "  See docs/errors/$page.md" && -e $course/docs/errors/$page.md ]]
        names_marked_lines "$1" "$name"
        contains "$words" "$stderr"
        [[ $page != racing-writes || $words == *signal* ]] || lacks 'no __syncthreads' "$stderr"
        [[ $(paste -sd, <<<"${output:--}") == "$printed" ]]
    done < <(grep -E "^(${only:-[^#]\S*}) " "$here/bugs/$1.txt")
    [[ -n $output$stderr ]] # some case has run
}

# signs_nans NVCC...
signs_nans() {
    "$@" "$here/programs/nans.cu"
    run -0 ./a.out
    [[ ${lines[0]} == ++++++++++++++++++++ && ${lines[1]} == ----------------++++ ]]
}
