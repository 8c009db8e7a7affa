#!/bin/bash
source "$(dirname "$0")/common.sh"

"$tacet" demo >report.txt
holds "$(awk '/SNR after/ { print $3 }' report.txt) > $(awk '/SNR before/ { print $3 }' report.txt) + 4"
[[ $(soxi -s demo/cleaned.wav) == "$(soxi -s demo/noisy.wav)" ]]
is_png demo/picture.png

echo mine >demo/original.wav
refuses 1 'demo/original.wav' demo
[[ $(<demo/original.wav) == mine ]]
