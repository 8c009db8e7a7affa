#!/bin/bash
source "$(dirname "$0")/common.sh"
make_recordings

# Usage: level PROFILE CHANNEL. Prints the mean level from 1 to 7 kHz.
level() {
    awk -v wanted="$2" '/^channel/ { channel++ }
        channel == wanted && $1 + 0 > 1000 && $1 + 0 < 7000 { sum += $2; count++ }
        END { print sum / count }' "$1"
}

# White noise spreads its power evenly over 24 kHz, and 10 log 24000 is 43.8.
density=$(sox hiss.wav -n stats 2>&1 | awk '/RMS lev/ { print $4 - 43.8 }')
"$tacet" learn hiss.wav hiss.profile
holds "($(level hiss.profile 1) - $density) ^ 2 < 1"

sox -R hiss.wav -r 16000 stereo.flac remix 1 1v0.1
"$tacet" learn stereo.flac stereo.profile
holds "($(level stereo.profile 1) - $density) ^ 2 < 1"
holds "($(level stereo.profile 2) + 20 - $density) ^ 2 < 1"

sox -R noisy.wav hiss.wav noisy.wav take.wav
"$tacet" learn --from 3 --to 6 take.wav stretch.profile
cmp stretch.profile hiss.profile

scores() {
    "$tacet" eval clean.wav noisy.wav "$@" | awk 'END { print $2, $4 }'
}
[[ $(scores --profile stereo.profile) != "$(scores)" ]]
[[ $(scores --profile stereo.profile --no-use-profile) == "$(scores)" ]]

refuses 1 'hiss.profile: exists; --force replaces it' learn take.wav hiss.profile
cmp stretch.profile hiss.profile
"$tacet" learn --force take.wav hiss.profile
if cmp -s stretch.profile hiss.profile; then false; fi

refuses 2 'names a sound file' learn --force hiss.profile hiss.wav
cp hiss.wav bare
refuses 2 'names a sound file' learn --force bare ./bare
cmp bare hiss.wav
refuses 1 'half a second' learn --to 0.3 hiss.wav new.profile
refuses 1 'half a second' learn --from 100 hiss.wav new.profile
sox -D -n -r 48000 -b 16 silence.wav trim 0 2
refuses 1 'not silent' learn silence.wav new.profile
sox -R hiss.wav -c 3 three.wav
refuses 1 '3 channels' learn three.wav new.profile
[[ ! -e new.profile ]]
