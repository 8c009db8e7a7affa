#!/bin/bash
# Usage: check.sh BUILD-FOLDER. Builds the command under ThreadSanitizer, and runs the tests of
# batches and of the live path. Any report fails it, even from a run whose status a test ignores.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
mkdir -p "$1"
build=$(realpath "$1")

read -ra glib < <(pkg-config --cflags glib-2.0)
clang-22 -O2 -fPIC "${glib[@]}" -c "$here/glib_sync.c" -o "$build/glib_sync.o"
wraps=$(nm "$build/glib_sync.o" | sed -n 's/.* T __wrap_/-Wl,--wrap=/p' | xargs)
[[ -e $build/build.ninja ]] || CC=clang-22 meson setup "$build" "$here/../.." \
    --buildtype=debugoptimized -Db_sanitize=thread -Db_lundef=false -Dplugin=disabled \
    -Dtests=enabled \
    -Dc_link_args="-fsanitize=thread $wraps $build/glib_sync.o $(pkg-config --libs glib-2.0)"

rm -f "$build"/race.*
export TSAN_OPTIONS="ignore_noninstrumented_modules=1 log_path=$build/race" G_SLICE=always-malloc
status=0
meson test -C "$build" --print-errorlogs --num-processes 1 --timeout-multiplier 10 \
    batch 'live parts' 'live processor' 'live recorder' || status=$?
TSAN_OPTIONS="suppressions=$here/suppressions.txt log_path=$build/race" \
    meson test -C "$build" --print-errorlogs --num-processes 1 --suite hosts \
    'live recording' 'live remote' || status=$?
# Long enough to be cut into parts, which the threads share.
sox -R -n -r 8000 -b 16 "$build/long.wav" synth 190 whitenoise vol 0.03
"$build/standalone/tacet" file -q -f -j3 --model voice "$build"/{long,cleaned}.wav || status=$?
# A log may hold only a complaint that there is no symbolizer.
if grep -qs ThreadSanitizer "$build"/race.*; then
    cat "$build"/race.*
    status=1
fi
exit "$status"
