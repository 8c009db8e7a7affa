#!/bin/bash
source "$(dirname "$0")/common.sh"
make_recordings

[[ $("$tacet" --version) =~ ^tacet\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
for command in file live devices mic learn train eval demo 'sweep pruning' 'sweep faults'; do
    read -ra words <<<"$command"
    help=$("$tacet" "${words[@]}" --help 2>&1) || [[ $help == *'made without'* ]]
    [[ $help != *'made without'* ]] || continue
    [[ $help == "Usage: tacet $command "*"Examples:"*"tacet $command"* ]]
    [[ $("$tacet" help "${words[@]}") == "$help" ]]
done
if "$tacet" --version >/dev/full 2>err.txt; then false; fi

refuses 2 'Usage: tacet COMMAND'
refuses 2 "did you mean 'file'" fiel
refuses 2 'tacet file IN OUT' noisy.wav clean.wav
refuses 2 'tacet sweep pruning' sweep
refuses 2 'did you mean --reduction?' eval --reducton=3
refuses 2 'did you mean --fault-rate?' eval --fault_rate 0
refuses 2 '--gate needs a value' eval --gate
refuses 2 '--listen takes no value' eval --listen=on
refuses 2 '--reduction takes a number from 0 to 60 dB' eval --reduction -12
refuses 2 '--model takes voice, deep, music or fine' eval --model speech
refuses 2 '--cpu takes best, baseline, avx2 or avx512' eval --cpu 1
refuses 2 '--seed takes a whole number' eval --seed -1
refuses 2 'not both' eval --link --no-link
refuses 2 'not both' eval --model deep --weights mine.model
refuses 2 'call, podcast' eval --preset podcats
refuses 2 "'stray' is not an option" demo stray
refuses 1 'absent.preset: No such file' eval --preset absent.preset
refuses 1 'clean.wav: not a Tacet model' eval --weights clean.wav
refuses 1 'clean.wav: this is not plain UTF-8 text' eval --profile clean.wav
printf 'gate = 3\nreduction = 99\n' >bad.preset
refuses 1 'bad.preset:2: reduction takes' eval --preset bad.preset

# Prints the scores, without the time.
scores() {
    "$tacet" eval clean.wav noisy.wav "$@" | awk 'END { print $1, $2, $3, $4, $5 }'
}
printf '\xEF\xBB\xBFReduction = 6 dB\r\neconomy = 0\r\n' >windows.preset
[[ $(scores --preset windows.preset) == "$(scores --reduction 6 --economy 0)" ]]
[[ $(scores --preset windows.preset) != "$(scores)" ]]
[[ $(scores --reduction 9 --preset windows.preset) == "$(scores --reduction 9 --economy 0)" ]]
