#!/bin/bash
source "$(dirname "$0")/common.sh"
make_recordings

"$tacet" sweep pruning --speech clean.wav --noise hiss.wav --seconds 2 --plot "it's.png" >sweep.csv
is_png "it's.png"
[[ $(wc -l <sweep.csv) == $((1 + 6 * 16)) ]]

# Usage: error SNR CONNECTIONS
error() {
    awk -F, -v snr="$1" -v used="$2" 'NR > 1 && $1 == snr && $2 == used { print $3 }' sweep.csv
}
holds "$(error 0 100) < -5"
holds "$(error 20 100) < $(error 0 100) - 5"
holds "$(error 0 100) < $(error 0 6.25)"

refuses 1 "it's.png" sweep pruning --speech clean.wav --noise hiss.wav --plot "it's.png"
[[ ! -s out.txt ]]
refuses 2 'both --speech and --noise' sweep pruning --speech clean.wav
mkdir empty
refuses 1 'empty: no sound' sweep pruning --speech clean.wav --noise empty

faults=(sweep faults --speech clean.wav --noise hiss.wav --seconds 2 --fault-kind erase)
"$tacet" "${faults[@]}" --plot faults.png >faults.csv
is_png faults.png
[[ $(wc -l <faults.csv) == $((1 + 3 * 13)) ]]

# Usage: faulty_error GUARD RATE
faulty_error() {
    awk -F, -v guard="$1" -v rate="$2" '$2 == guard && $3 == rate { print $4 }' faults.csv
}
holds "$(faulty_error repair 0) == $(faulty_error off 0)"
holds "$(faulty_error off 0.1) > $(faulty_error off 0) + 1"
holds "$(faulty_error off 0.1) > $(faulty_error repair 0.1) + 1"
refuses 2 'tries every --guard' "${faults[@]}" --guard off
