# shellcheck shell=bash
# The program says what may come next. If it names nothing, files do.
_tapscope() {
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _tapscope tapscope
