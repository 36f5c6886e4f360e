# Completion for patchlight. Commands and options are read from its --help.
# Where nothing is offered, bash completes file names.

_patchlight() {
    local word=$2 previous=$3 choices=
    # bash splits --level=flat into three words.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$1" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | awk '/^  -/ { print $1 }')
    else
        case $previous in
        --format) choices='png png16 exr exr16 pfm' ;;
        --level) choices='wire flat direct radiosity twopass path' ;;
        --passes) choices='depth normal albedo motion id emission direct indirect specular' ;;
        --quality) choices='draft good final' ;;
        --show) choices='patches elements direct indirect irradiance' ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" || true)
}

complete -o default -F _patchlight patchlight
