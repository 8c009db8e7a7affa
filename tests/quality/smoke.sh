#!/bin/bash
# Usage: smoke.sh PYTHON BUILD-FOLDER. Runs the checks on a few seconds of audio, to see that each
# reaches its end. Their goals mean nothing on this audio, so only a crash fails.
set -euo pipefail
alsa=/usr/share/sounds/alsa
icons=/usr/share/sounds/sound-icons
checks=(score peers rates profile clean onsets vowels depth soft expressive words events babble rooms
    music music-file music-stream jingle bed music-hiss music-cost music-off
    snr connections economy bursts budgets regrowth)

report=$("$1" -B "$(dirname "$0")" "${checks[@]}" --build "$2" --every 13 --set model=voice \
    --speech /usr/share/pocketsphinx/test/data/cards/005.wav --expressive $alsa/Side_Left.wav \
    --noise $alsa/Noise.wav --babble Noise --events $icons/percussion-10.wav \
    --rooms $icons/percussion-12.wav --music $icons/xylofon.wav) || true
echo "$report"
[[ $(tail -1 <<<"$report") =~ ^[0-9]+\ missed$ ]]
