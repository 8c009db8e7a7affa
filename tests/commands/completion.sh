#!/bin/bash
source "$(dirname "$0")/../../packaging/tacet.bash"
source "$(dirname "$0")/common.sh"

# Prints what the shell would offer for the last of these words.
offers() {
    COMP_WORDS=("$tacet" "$@")
    COMP_CWORD=$#
    _tacet "$tacet" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

[[ $(offers fil) == file ]]
[[ $(offers sw) == sweep ]]
[[ $(offers sweep '') == 'pruning faults' ]]
[[ $(offers sweep pruning --sp) == --speech ]]
[[ $(offers learn --f) == '--from --force' ]]
[[ $(offers file --model '') == 'voice deep music fine' ]]
[[ $(offers file --guard = c) == coded ]]
[[ $(offers file --preset '') == 'call podcast studio keyboard tape-hiss low-power' ]]
[[ -z $(offers file --profile '') ]]
