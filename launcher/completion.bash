# shellcheck shell=bash
# Completes vitro in Bash. Commands, options and a program's parameters come from its own help.
_vitro() {
  local vitro=${1/#\~/$HOME} typed=$2 previous=$3 word program=() words=
  if ((COMP_CWORD == 1)); then
    words=$("$vitro" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')
  elif [[ $previous == --device ]]; then
    words='auto gpu cpu all reference'
  elif [[ $previous == --precision ]]; then
    words='single'
  elif [[ $typed == -* ]]; then
    for word in "${COMP_WORDS[@]:2}"; do
      word=${word/#\~/$HOME}
      word=${word//[\\\"\']/}
      if [[ $word == *.caos || $word == *.gamma ]] && [[ -f $word ]]; then program=("$word"); fi
    done
    words=$("$vitro" "${COMP_WORDS[1]}" "${program[@]}" --help 2>/dev/null | sed -nE 's/^ {1,6}(-[a-z], )?(--[[:alnum:]_-]+).*/\2/p')
  fi
  # shellcheck disable=SC2207 # no word has a space or a wildcard
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}
complete -o default -F _vitro vitro
