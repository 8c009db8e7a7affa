# shellcheck shell=bash
# Each test gets the program as its argument, and runs in an empty folder.
set -eEuo pipefail
export LC_ALL=C
tacet=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "Failed at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
cd "$scratch" || exit

# Usage: refuses STATUS TEXT ARG... Passes if tacet exits so, and its message holds the text.
refuses() {
    local status=0
    "$tacet" "${@:3}" >out.txt 2>err.txt || status=$?
    if [[ $status != "$1" ]] || ! grep -qF -- "$2" err.txt; then
        echo "tacet ${*:3}: wanted status $1 and '$2', got $status and: $(<err.txt)" >&2
        return 1
    fi
}

# Passes if the arithmetic is true.
holds() {
    awk "BEGIN { exit !($1) }" || { echo "Not so: $1" >&2 && return 1; }
}

# Makes clean.wav, hiss.wav 10 dB under it, and their sum noisy.wav.
make_recordings() {
    sox -R /usr/share/sounds/alsa/Front_{Left,Center}.wav clean.wav pad 0.5 trim 0 3
    sox -R -r 48000 -n -b 16 hiss.wav synth 3 whitenoise vol 0.04
    sox -R -m -v 1 clean.wav -v 1 hiss.wav noisy.wav
}

is_png() {
    [[ $(head -c 4 "$1" | tail -c 3) == PNG ]]
}
