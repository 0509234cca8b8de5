# shellcheck shell=bash disable=SC2034 # its variables are for cpu-nvcc
# nvcc's command line, in all its spellings: -x cu, -x=cu, --x cu, -Idir, -I dir, -I=a,b.

step=link output='' folder=. language='' verbose='' standard=17 linkage=whole architecture=0
dependency_output='' optimisation='' fast_math='' flush_to_zero=0 forwards_unknown='' links_device=yes
inputs=() preprocessor_flags=() dependency_flags=() host_flags=() link_flags=() run_arguments=()
unknown_flags=() device_debug=''
judged_flags=() # the options that bear on whether the real nvcc accepts a file, as they were written

print_version() {
    echo "nvcc: NVIDIA (R) Cuda compiler driver, for which the CPU runtime stands in"
    echo "Cuda compilation tools, release 13.0, V13.0.0"
}

# Each of the next four functions returns 1 if $1 is not one of its options.

read_step() {
    case $1 in
    -c | --compile | -dw | --device-w) step=compile ;;
    -dc | --device-c) step=compile linkage=linked ;;
    -dlink | --device-link) step=dlink ;;
    -nodlink | --no-device-link) links_device='' ;;
    -E | --preprocess) step=preprocess ;;
    -M | --generate-dependencies) step=preprocess dependency_flags+=(-M) ;;
    -MM | --generate-nonsystem-dependencies) step=preprocess dependency_flags+=(-MM) ;;
    -MD | --generate-dependencies-with-compile) dependency_flags+=(-MD) ;;
    -MMD | --generate-nonsystem-dependencies-with-compile) dependency_flags+=(-MMD) ;;
    -MP | --generate-dependency-targets) dependency_flags+=(-MP) ;;
    -lib | --lib | -fatbin | --fatbin | -cubin | --cubin | -ptx | --ptx | -run | --run) step=${1##*-} ;;
    -shared | --shared) link_flags+=(-shared) ;;
    -v | --verbose) verbose=${verbose:-too} ;;
    -dryrun | --dryrun) verbose=only ;;
    -V | --version) print_version && exit ;;
    -h | --help) print_version && echo "It takes nvcc's usual options. See docs/cpu-runtime.md." && exit ;;
    -code-ls | --list-gpu-code) printf 'sm_%s\n' 75 80 86 89 90 && exit ;;
    -arch-ls | --list-gpu-arch) printf 'compute_%s\n' 75 80 86 89 90 && exit ;;
    -link | --link | -keep | --keep | -*save-temps | -res-usage | --resource-usage) ;;
    *) return 1 ;;
    esac
}

read_file_option() {
    local list
    IFS=, read -ra list <<<"$2"
    case $1 in
    -o | --output-file) output=$2 ;;
    -odir | --output-directory) folder=$2 ;;
    -x | --x) language=$2 ;;
    -MF | --dependency-output) dependency_output=$2 ;;
    -MT | --dependency-target-name) dependency_flags+=(-MT "$2") ;;
    -L | --library-path) link_flags+=("${list[@]/#/-L}") ;;
    -l | --library) link_flags+=("${list[@]/#/-l}") ;;
    -Xlinker | --linker-options) link_flags+=("-Wl,${2// /,}") ;;
    -run-args | --run-args) run_arguments+=("${list[@]}") ;;
    -optf | --options-file) mapfile -t list < <(xargs -r printf '%s\n' <"$2") && read_options "${list[@]}" ;;
    -cudart | --cudart | -cudadevrt | --cudadevrt | -*keep-dir | -Xnvlink | --nvlink-options) ;;
    *) return 1 ;;
    esac
}

read_switch() {
    case $1 in
    -w | --disable-warnings) host_flags+=(-w) ;;
    -*Wno-deprecated-declarations) host_flags+=(-Wno-deprecated-declarations) ;;
    -pg | --profile) host_flags+=(-pg) ;;
    -O[0-9]) optimisation=$1 ;;
    -use_fast_math | --use_fast_math) fast_math=yes flush_to_zero=1 ;;
    -*forward-unknown-*) forwards_unknown=yes ;;
    -G | --device-debug) preprocessor_flags+=(-D__CUDACC_DEBUG__) device_debug=yes ;;
    -restrict | --restrict) preprocessor_flags+=(-DCPU_RUNTIME_RESTRICT_KERNELS) ;;
    # These change no result, or only what the real nvcc accepts. There is always debugging information.
    -g | --debug | -lineinfo | --generate-line-info | -m64 | --m64) ;;
    -dlto | --dlink-time-opt | -lto | -*extra-device-vectorization | -*no-compress) ;;
    -*expt-* | -*extended-lambda | -*-unsupported-compiler | -*source-in-ptx | -src-in-ptx) ;;
    -*Wno-deprecated-gpu-targets | -*Wreorder | -*Wext-* | -*Wdefault-* | -*Wmissing-launch-bounds) ;;
    -*display-error-number | -err-no | -*keep-device-functions) ;;
    *) return 1 ;;
    esac
    [[ $1 != *expt-relaxed-constexpr ]] || preprocessor_flags+=(-D__CUDACC_RELAXED_CONSTEXPR__)
    [[ $1 != *extended-lambda ]] || preprocessor_flags+=(-D__CUDACC_EXTENDED_LAMBDA__)
}

read_value() {
    local list item
    IFS=, read -ra list <<<"$2"
    case $1 in
    -std | --std)
        [[ $2 =~ ^c\+\+(03|11|14|17|20|23)$ ]] || fatal "Value '$2' is not defined for option 'std'"
        [[ $2 != c++2* ]] || standard=${2#c++} # the runtime's headers need 17
        ;;
    -O | --optimize) optimisation=-O$2 && [[ $2 =~ ^[0-9]$ ]] || fatal "'$2': expected a number" ;;
    -m | --machine) [[ $2 == 64 ]] || fatal "Value '$2' is not defined for option 'machine'" ;;
    -rdc | --relocatable-device-code) [[ $2 != true ]] || linkage=linked ;;
    -ftz | --ftz) if [[ $2 == true ]]; then flush_to_zero=1; else flush_to_zero=0; fi ;;
    -*default-stream) [[ $2 != per-thread ]] || preprocessor_flags+=(-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1) ;;
    -arch | --gpu-architecture | -gencode | --generate-code) read_architecture "$2" ;;
    -I | --include-path) preprocessor_flags+=("${list[@]/#/-I}") ;;
    -isystem | --system-include) preprocessor_flags+=("${list[@]/#/-isystem}") ;;
    -U | --undefine-macro) preprocessor_flags+=("${list[@]/#/-U}") ;;
    -D | --define-macro)
        [[ $2 != *[\"\(\\]* ]] || list=("${2//\\,/,}") # there a comma is part of the value
        preprocessor_flags+=("${list[@]/#/-D}")
        ;;
    -include | --pre-include) for item in "${list[@]}"; do preprocessor_flags+=(-include "$item"); done ;;
    -Xcompiler | --compiler-options)
        item=${2//\\,/$'\1'}
        IFS=', ' read -ra list <<<"${item//[\"\']/}"
        for item in "${list[@]}"; do [[ -z $item ]] || host_flags+=("${item//$'\1'/,}"); done
        ;;
    -*ftemplate-depth) host_flags+=("-ftemplate-depth=$2") ;;
    # These change only the last digits, the speed, or what the real nvcc accepts.
    -*fmad | -*prec-div | -*prec-sqrt | -*maxrregcount | -*dopt | -*split-compile | -t | --threads) ;;
    -code | --gpu-code | -ccbin | --compiler-bindir | -Xptxas | --ptxas-options | -Xfatbin | -Xcudafe) ;;
    -*Werror | -*diag-* | -*static-global-template-stub | -*device-entity-has-hidden-visibility) ;;
    -*compress-mode | -*ftemplate-backtrace-limit) ;;
    *) return 1 ;;
    esac
}

# Of several architectures, the newest sets __CUDA_ARCH__.
read_architecture() {
    local number=90 # for native and all
    [[ ! $1 =~ (sm|compute)_([0-9]+) ]] || number=${BASH_REMATCH[2]}
    ((number < architecture)) || architecture=$number
}

# read_pair OPTION VALUE
read_pair() {
    read_file_option "$@" && return
    read_value "$@" || return
    [[ $2 == */cpu-runtime-[0-9]*/* ]] || judged_flags+=("$@") # our headers are not for the real nvcc
}

read_options() {
    while (($#)); do
        if [[ $1 != -* ]]; then
            inputs+=("$1")
        elif [[ $1 == -[IDUL][!=]* ]]; then # first, since its value could look like any option
            read_pair "${1:0:2}" "${1:2}"
        elif read_step "$1" || { [[ $1 == *=* ]] && read_pair "${1%%=*}" "${1#*=}"; }; then
            :
        elif read_switch "$1"; then
            judged_flags+=("$1")
        elif (($# > 1)) && read_pair "$1" "$2"; then
            shift
        elif [[ $1 == -l?* || $1 == -t[0-9]* ]]; then
            read_pair "${1:0:2}" "${1:2}"
        else
            unknown_flags+=("$1")
        fi
        shift
    done
}

# Like nvcc, it passes an unknown option on only if it was told to, as CMake does.
read_command_line() {
    local flag before after
    read -ra before <<<"${NVCC_PREPEND_FLAGS:-}"
    read -ra after <<<"${NVCC_APPEND_FLAGS:-}"
    read_options "${before[@]}" "$@" "${after[@]}"
    ((architecture)) || architecture=75
    for flag in "${unknown_flags[@]}"; do
        [[ -n $forwards_unknown ]] || fatal "Unknown option '$flag'"
        if [[ $flag == -Wl,* ]]; then link_flags+=("$flag"); else host_flags+=("$flag") judged_flags+=("$flag"); fi
    done
}
