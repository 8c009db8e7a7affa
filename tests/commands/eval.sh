#!/bin/bash
source "$(dirname "$0")/common.sh"
make_recordings

level() {
    sox "$@" -n stats 2>&1 | awk '/RMS lev/ { print $4 }'
}

# Both errors are checked against sox's arithmetic, the second on what `tacet file` writes.
read -r before after _ sdr connections cpu _ < <("$tacet" eval --economy 0 clean.wav noisy.wav | tail -1)
"$tacet" file --stream --economy 0 noisy.wav cleaned.wav
holds "($before - ($(level hiss.wav) - $(level clean.wav))) ^ 2 < 0.001"
holds "($after - ($(level -m -v 1 cleaned.wav -v -1 clean.wav) - $(level clean.wav))) ^ 2 < 0.001"
holds "$after < $before - 3 && $sdr > 12 && $connections == 100 && $cpu > 0"

# SI-SDR ignores a change of level, and MSE does not.
sox -R -v 0.5 noisy.wav half.wav
read -r before after sdr _ < <("$tacet" eval --reduction 0 clean.wav half.wav | tail -1)
holds "$before == $after && $before > -6 && ($sdr + $(level hiss.wav) - $(level clean.wav)) ^ 2 < 0.01"

# At this rate the longest latency spans more than one of the blocks that eval streams in.
sox clean.wav -r 192000 fast.wav
read -r _ after _ < <("$tacet" eval --model fine --reduction 0 fast.wav fast.wav | tail -1)
holds "$after == -200"

mkdir -p {clean,noisy}/take.1
cp clean.wav clean/a.wav
sox noisy.wav noisy/a.flac
sox clean.wav -c 2 clean/take.1/a.wav
sox noisy.wav -c 2 noisy/take.1/a.wav
"$tacet" eval clean noisy/ >table.txt
grep -q 'mean of 2' table.txt

cp noisy.wav noisy/0.wav
refuses 1 'noisy/0.wav: clean has no file of that name' eval clean noisy
grep -q 'mean of 2' out.txt
sox noisy.wav short.wav trim 0 1
refuses 1 'short.wav: 48000 frames' eval clean.wav short.wav
refuses 1 'absent: No such file' eval absent noisy
refuses 2 'two files or two folders' eval clean noisy.wav
