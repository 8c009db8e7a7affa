# shellcheck shell=bash
# Bash completion for tacet. Commands, flags and choices come from its own --help.

_tacet_commands() {
    "$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\( [a-z][a-z]*\)\?\)  .*/\1/p'
}

# Usage: _tacet_choices HELP FLAG
_tacet_choices() {
    if [[ $2 == --preset ]]; then
        tr -s ' \n,' ' ' <<<"$1" | sed -n 's/.* Start from \(.*\) or a preset file.*/\1/p'
    else
        sed -n "s/^  .\{4\}$2=\([^ ]*|[^ ]*\).*/\1/p" <<<"$1" | tr '|' ' '
    fi
}

_tacet() {
    local program=$1 word=$2 before=$3 offers help
    local command=("${COMP_WORDS[1]}")
    [[ ${command[0]} != sweep ]] || command+=("${COMP_WORDS[2]}")
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}

    if ((COMP_CWORD == 1)); then
        offers="$(_tacet_commands "$program" | cut -d' ' -f1 | uniq) --help --version"
    elif ((COMP_CWORD == ${#command[@]})); then
        offers=$(_tacet_commands "$program" | sed -n 's/^sweep //p')
    else
        help=$("$program" "${command[@]}" --help 2>/dev/null)
        if [[ $word == -* ]]; then
            offers=$(sed -n 's/^  \(-., \|    \)\(--[a-z0-9-]*\).*/\2/p' <<<"$help")
        elif [[ $before =~ ^--[a-z0-9-]+$ ]]; then
            offers=$(_tacet_choices "$help" "$before")
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "${offers:-}" -- "$word")
}

complete -o default -F _tacet tacet
