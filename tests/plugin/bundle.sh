#!/bin/sh
# Usage: bundle.sh BUNDLE
# The Turtle is valid, each binary exports its entry point alone, and the plugin needs no display.
set -eu
bundle=$1

lv2_validate "$bundle"/*.ttl

exports() {
    nm -D --defined-only --format=just-symbols "$1" | xargs
}
set -x
[ "$(exports "$bundle/tacet.so")" = lv2_descriptor ]
[ ! -e "$bundle/tacet-window.so" ] || [ "$(exports "$bundle/tacet-window.so")" = lv2ui_descriptor ]
[ "$(readelf -d "$bundle/tacet.so" | grep -ciE 'X11|cairo')" = 0 ]
[ "$(grep -c requiredFeature "$bundle/tacet.ttl")" = 0 ]
