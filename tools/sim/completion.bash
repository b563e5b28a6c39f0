# shellcheck shell=bash
# Completes sim's commands and options, those of plugins included. Anything else is a file name.
_sim() {
  mapfile -t COMPREPLY < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _sim sim
