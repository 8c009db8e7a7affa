#!/bin/sh
# Usage: sanitize.sh realtime|thread BUILD-FOLDER
# Builds the plugin and its host under RealtimeSanitizer or ThreadSanitizer, and runs their tests.
set -eu
root=$(dirname "$(readlink -f "$0")")/../..
sanitizer=$1
build=$2

case $sanitizer in
realtime)
    hook=__rtsan_realtime_enter
    set -- audio state own_model formats
    options="-Dc_args=-fsanitize=realtime -Dc_link_args=-fsanitize=realtime"
    ;;
thread)
    hook=__tsan_func_entry
    set -- state own_model strangers
    options=-Db_sanitize=thread
    ;;
*)
    echo "Usage: $0 realtime|thread BUILD-FOLDER" >&2
    exit 2
    ;;
esac

# shellcheck disable=SC2086 # One word an option.
[ -e "$build/build.ninja" ] || CC=clang-22 meson setup "$build" "$root" $options \
    --buildtype=debugoptimized -Db_lundef=false -Dwindow=disabled -Dtests=enabled
for name; do
    ninja -C "$build" plugin/lv2/tacet.lv2/tacet.so plugin/lv2/tacet.lv2/manifest.ttl \
        plugin/clap/tacet.clap plugin/vst3/tacet.so plugin/ladspa/tacet.so "tests/plugin/test_$name"
    # A plugin that the sanitizer did not instrument would pass whatever it did.
    nm -D "$build/plugin/lv2/tacet.lv2/tacet.so" | grep -q "$hook"
    "$build/tests/plugin/test_$name"
done
