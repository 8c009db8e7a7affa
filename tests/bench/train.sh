#!/bin/bash
# Usage: train.sh TACET [STEPS]. Times training on one thread and on all, less its set-up.
set -euo pipefail
tacet=$1
steps=${2:-100}
sounds=/usr/share/sounds/alsa
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Usage: milliseconds STEPS OPTION...
milliseconds() {
    local began
    began=$(date +%s%3N)
    "$tacet" train --speech $sounds --noise $sounds/Noise.wav --force -o "$scratch/model" \
        --steps "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2 && return 1; }
    echo $(($(date +%s%3N) - began))
}

for jobs in $(printf '%s\n' 1 "$(nproc)" | uniq); do
    short=$(milliseconds "$steps" -j "$jobs")
    long=$(milliseconds $((3 * steps)) -j "$jobs")
    echo "-j $jobs: $(((long - short) / (2 * steps))) ms a step"
done
