#!/bin/bash
# `tacet train` as a user runs it.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

make_recordings
mkdir speech noise empty
sox clean.wav -r 16000 -c 2 'speech/a b.flac'
sox -n -r 8000 speech/silent.wav trim 0 1
mv hiss.wav noise/
sounds=(--speech speech --noise noise)

refuses 2 'needs --noise' train --speech speech -o a.model
refuses 2 'needs --speech DIR: recordings of clean speech' train --from deep --noise noise -o a.model
refuses 2 'needs --music' train "${sounds[@]}" --detector -o a.model
cp noise/hiss.wav original.wav
refuses 1 'input' train "${sounds[@]}" --steps 1000000 -f -o noise/hiss.wav
cmp noise/hiss.wav original.wav
refuses 1 'empty: no sound to train on' train --speech empty --noise noise -o a.model
refuses 1 'missing/a.model' train "${sounds[@]}" -o missing/a.model
refuses 1 'noisy.wav: not a Tacet model' train "${sounds[@]}" --from noisy.wav -o a.model
[[ ! -e a.model ]]

"$tacet" train "${sounds[@]}" --steps 2 -o a.model 2>log.txt
grep -q 'silent.wav: silent' log.txt
grep -q 'step 2 of 2, validation loss' log.txt
[[ ! -e a.model.checkpoint ]]
"$tacet" file --weights a.model noisy.wav out.wav
refuses 1 'a.model' train "${sounds[@]}" --steps 2 -o a.model

# A built-in model's name starts from it, and its topology, transform and purpose are kept.
for start in 'music 1 0 0 1' 'fine 16 1 1 0'; do
    "$tacet" train "${sounds[@]}" --from "${start%% *}" --steps 1 -f -o c.model 2>log.txt
    [[ $(od -An -tu2 -j10 -N8 c.model | xargs) == "${start#* }" ]]
done

# A run that is stopped keeps its checkpoint, which only the same run may take up.
"$tacet" train "${sounds[@]}" --steps 1000000 -j 1 -o b.model 2>log.txt &
run=$!
until [[ -e b.model.checkpoint ]]; do
    kill -0 $run
    sleep 0.2
done
kill -TERM $run
status=0
wait $run || status=$?
[[ $status == 1 && ! -e b.model ]]
grep -q 'add --resume' log.txt
refuses 1 'holds an unfinished run' train "${sounds[@]}" --steps 1000000 -o b.model
refuses 1 'other training settings' train "${sounds[@]}" --steps 2 --resume -o b.model
[[ -e b.model.checkpoint ]]
