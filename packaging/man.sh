#!/bin/sh
# Usage: man.sh TACET TEMPLATE. Prints the man page, with each command's --help set as roff.
set -eu
tacet=$1

escape() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/^[.']/\\\\\&&/"
}

# Prints each of a command's options on one line: the flag, a tab, and its help.
# shellcheck disable=SC2086 # A command's name may be two words.
options() {
    "$tacet" $1 --help | awk '
        /^Options:/ { inside = 1; next }
        /^$/ { inside = 0 }
        inside && match($0, /^  (-., |    )--[^ ]*/) {
            flag = substr($0, 1, RLENGTH); sub(/^ +/, "", flag)
            $0 = substr($0, RLENGTH + 1); $1 = $1
            printf "\n%s\t%s", flag, $0; next
        }
        inside { $1 = $1; printf " %s", $0 }
        END { print "" }' | sed 1d
}

as_list() {
    escape | awk -F '\t' '{ printf ".TP\n\\fB%s\\fR\n%s\n", $1, $2 }'
}

# shellcheck disable=SC2086
describe() {
    help=$("$tacet" $1 --help 2>/dev/null) || return 0 # This build leaves the command out.
    printf '%s\n' "$help" | sed '/^Options:/,$d' | escape | sed -e '1s/^Usage: /.SS /' -e 's/^$/.PP/' | sed '2d;$d'
    options "$1" | grep -vxF -e "$shared" | as_list
    printf '.PP\n.EX\n'
    printf '%s\n' "$help" | sed '1,/^Examples:/d' | escape
    printf '.EE\n'
}

shared=$(options eval)
while IFS= read -r line; do
    case $line in
    @TITLE@) echo ".TH TACET 1 \"\" \"$("$tacet" --version)\" \"User Commands\"" ;;
    @SHARED@) printf '%s\n' "$shared" | as_list ;;
    @COMMANDS@)
        "$tacet" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\( [a-z][a-z]*\)\?\)  .*/\1/p' |
            while read -r command; do describe "$command"; done
        ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$2"
