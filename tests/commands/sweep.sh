#!/bin/bash
source "$(dirname "$0")/common.sh"
make_recordings

# Prints mse_db from the row of sweep.csv that starts with these fields.
error() {
    awk -F, -v start="$1," 'NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        index($0, start) == 1 { print $column["mse_db"] }' sweep.csv
}

material=(--model voice --speech clean.wav --noise hiss.wav --seconds 2)
"$tacet" sweep pruning "${material[@]}" --plot "it's.png" >sweep.csv
is_png "it's.png"
[[ $(wc -l <sweep.csv) == $((1 + 6 * 14)) ]]
holds "$(error 0,100.00) < -5"
holds "$(error 20,100.00) < $(error 0,100.00) - 5"
holds "$(error 0,100.00) < $(error 0,18.75)"

refuses 1 "it's.png" sweep pruning --speech clean.wav --noise hiss.wav --plot "it's.png"
[[ ! -s out.txt ]]
refuses 2 'both --speech and --noise' sweep pruning --speech clean.wav
mkdir empty
refuses 1 'empty: no sound' sweep pruning --speech clean.wav --noise empty

faults=(sweep faults "${material[@]}" --fault-kind erase)
"$tacet" "${faults[@]}" --plot faults.png >sweep.csv
is_png faults.png
[[ $(wc -l <sweep.csv) == $((1 + 3 * 13)) ]]
holds "$(error erase,repair,0) == $(error erase,off,0)"
holds "$(error erase,off,0.1) > $(error erase,off,0) + 1"
holds "$(error erase,off,0.1) > $(error erase,repair,0.1) + 1"
refuses 2 'tries every --guard' "${faults[@]}" --guard off
