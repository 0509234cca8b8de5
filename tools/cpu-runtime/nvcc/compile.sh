# shellcheck shell=bash disable=SC2034,SC2154 # cpu-nvcc and options.sh set the variables
# One source file to one object. Like nvcc, it compiles a .cu file twice: for the host, and with
# __CUDA_ARCH__ for the device. Each side has its own copy of every function and variable.

is_cuda() { [[ $language == cu || (-z $language && $1 == *.cu) ]]; }
is_source() { [[ ! $1 =~ \.(o|obj|a|so[.0-9]*)$ ]] && [[ -n $language || $1 =~ \.(cu|c|cc|cpp|cxx)$ ]]; }

# Sets source_flags, for the preprocessor, and a list of flags for each side.
choose_flags() {
    local flag host_checks
    our_includes=(-I"$here/include" "${our_includes[@]}") # the translator knows our headers by this path
    redirect "${preprocessor_flags[@]}"
    source_flags=(-D__NVCC__ -D__CUDACC_VER_{MAJOR__=13,MINOR__=0,BUILD__=0} "${redirected[@]}" "${our_includes[@]}")
    redirect "${host_flags[@]}"
    host_flags=("${redirected[@]}")
    [[ $mode == checked ]] || optimisation=${optimisation:--O2}
    choose_host_checks "${cxx[@]}" -- -c "${host_flags[@]}"
    host_side=(${optimisation:+"$optimisation"} "${host_flags[@]}" -gdwarf-4 -fno-lto "${host_checks[@]}")

    device_side=()
    for flag in "${host_flags[@]}"; do
        [[ $flag =~ ^(--coverage|-pg|-O.*|-f(sanitize|profile|test-coverage|fast-math).*)$ ]] || device_side+=("$flag")
    done
    # shellcheck disable=SC2206 # it is a list of flags
    device_side+=(-w -gdwarf-4 -fno-lto -ffunction-sections -fdata-sections -fno-strict-aliasing -fwrapv
        -fstack-clash-protection -fno-stack-protector -fno-semantic-interposition -U_FORTIFY_SOURCE
        -fno-builtin-{printf,malloc,free,powf,{fmin,fmax,{l,ll}{rint,round}}{,f}} "-D__CUDA_ARCH__=${architecture}0"
        "-DCPU_RUNTIME_FLUSH_TO_ZERO=$flush_to_zero" $mode_flags)
}

# preprocess SIDE SOURCE FLAG...
preprocess() {
    local -n side=$1_side
    local defines=(-D__CUDACC__ "-D__CUDA_ARCH_LIST__=${architecture}0")
    [[ $linkage != linked ]] || defines+=(-D__CUDACC_RDC__)
    "${cxx[@]}" -include "$here/device/prelude.h" "-std=gnu++$standard" "${source_flags[@]}" "${side[@]}" \
        "${defines[@]}" "${@:3}" -E -x c++ "$2"
}

# both_sides FUNCTION ARGUMENT...: runs it for the two sides at once, and shows one side's errors.
both_sides() {
    local device
    LC_ALL=C "$1" device "${@:2}" 2>"$work/device.log" &
    device=$!
    LC_ALL=C "$1" host "${@:2}" 2>"$work/host.log" || failed=host
    wait "$device" || failed=device
    [[ -z $failed ]] || return 1
    cat "$work/host.log" >&2
}

# read_side SIDE SOURCE
read_side() { preprocess "$@" -dI ${dependencies:+"${dependencies[@]}" -MF "$work/$1.d"} >"$work/$1.cu.ii"; }

# translate SIDE
translate() { "$toolkit/../translate" "$1" "$mode" "$linkage" "$file_id" "$toolkit/../headers" "$work/$1.cu.ii"; }

edit_assembly() {
    if [[ $mode == checked ]]; then
        # The code grows, and Arm's tbz and tbnz reach only 32 KiB.
        awk -v machine="$HOSTTYPE" -f "$here/nvcc/nan.awk" |
            awk -v machine="$HOSTTYPE" -v linkage="$linkage" -f "$here/nvcc/comparisons.awk" |
            sed -E 's/^\ttbz(.*), (\S+)$/tbnz\1, 1f; b \2; 1:/; s/^\ttbnz(.*), (\S+)$/tbz\1, 1f; b \2; 1:/'
    else
        cat
    fi
}

# compile_side SIDE OBJECT
compile_side() {
    local -n side=$1_side
    local compiler=("${cxx[@]}" "-std=gnu++$standard" "${side[@]}" -frtti -Wno-unknown-pragmas -Wno-unused-function)
    # A kernel is found by its mangled name, so both sides must number their lambdas alike.
    [[ $compiler_family != clang ]] || compiler+=(-Xclang -fsycl-is-host)
    translate "$1" >"$work/$1.ii" || return
    if [[ $1 == host ]]; then
        "${compiler[@]}" -Wno-register -c "$work/host.ii" -o "$2" # --coverage names its files after this
    else
        sed -i 's/^#pragma GCC optimize.*//' "$work/device.ii" # that is for the host's compiler
        "${compiler[@]}" -S "$work/device.ii" -o "$work/device.s" &&
            edit_assembly <"$work/device.s" | "${cxx[@]}" -x assembler -c - -o "$work/device.o" &&
            objcopy "--redefine-syms=$toolkit/../device-names${fast_math:+-fast-math}" "$work/device.o"
    fi
}

# read_sides SOURCE: reads it again if it turns out to need CCCL.
read_sides() {
    both_sides read_side "$1" || true
    if grep -q '^#include [<"]cub/' "$work/host.cu.ii" && grep -qE '\b(cuda|thrust)::' "$work/host.cu.ii"; then
        source_flags+=(-DCPU_RUNTIME_NAMES_CCCL)
    elif [[ -e $toolkit/include/cccl/thrust ]] || grep -q cpuRuntimeLacksThis "$work/host.cu.ii" ||
        ! grep -qE "^#include [<\"]${cccl_header}[>\"]" "$work/host.cu.ii"; then
        return 0
    fi
    provide_cccl
    failed=''
    both_sides read_side "$1" || true
}

# compile_cuda SOURCE OBJECT
compile_cuda() {
    local work failed='' file_id=0 judge='' verdict='' host_object=$2
    work=$(mktemp -d -p "$scratch")
    read_sides "$1"
    if [[ -n $failed ]]; then
        # A header that is missing may be one that the translator refuses, which says more.
        translate "$failed" >/dev/null && cat "$work/$failed.log" >&2
        exit 1
    fi
    file_id=$({ echo "$PWD $output" && cat "$work/host.cu.ii"; } | cksum) file_id=${file_id%% *}
    start_judge "$1"
    unfinished=$host_object
    both_sides compile_side "$host_object" || failed=${failed:-host}
    # In device code, nvcc finds a member of a template's base class without this->.
    if [[ -n $failed ]] && grep -qE "error: .*(at the point of instantiation|no arguments to).*-fpermissive" "$work/$failed.log"; then
        host_side+=(-fpermissive) device_side+=(-fpermissive) failed=''
        both_sides compile_side "$host_object" || failed=${failed:-host}
    fi
    hear_judge
    [[ -z $failed ]] || { explain_failure "$(<"$work/$failed.log")" >&2 && exit 1; }
    objcopy --wildcard --globalize-symbol 'cpuRuntimeManaged*' "$host_object" "$work/host.o"
    add_calls "$work/host.o" "$(counted_resources "$verdict" "$file_id" && eliminated_calls)"
    join_sides "$work/host.o" "$work/device.o" "$2"
    unfinished=''
    [[ -z $dependency_file ]] || awk '!seen[$0]++' RS= ORS='\n' "$work"/{host,device}.d >"$dependency_file"
}

# compile SOURCE OBJECT
compile() {
    local dependencies=() dependency_file='' named=${output:-$2} dialect=("-std=gnu++$standard" -x c++)
    [[ -r $1 ]] || fatal "cannot read $1"
    if ((${#dependency_flags[@]})); then
        dependencies=("${dependency_flags[@]}") dependency_file=${dependency_output:-${named%.*}.d}
        [[ " ${dependencies[*]} " == *' -MT '* ]] || dependencies+=(-MT "$named")
    fi
    if is_cuda "$1"; then
        compile_cuda "$@"
    else
        [[ ${language:-${1##*.}} != c ]] || dialect=(-x c)
        run_compiler "${cxx[@]}" "${source_flags[@]}" "${host_side[@]}" ${dependencies:+"${dependencies[@]}" -MF "$dependency_file"} \
            "${dialect[@]}" -c "$1" -o "$2"
    fi
}
