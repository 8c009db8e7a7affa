#!/bin/sh
# Usage: bundle.sh BUNDLE
# The Turtle is valid, each binary exports its entry point alone, and the LV2 plugin needs no display.
set -eu
bundle=$1

lv2_validate "$bundle"/*.ttl

exports() {
    nm -D --defined-only --format=just-symbols "$1" | xargs
}
set -x
built=$bundle/../..
[ ! -e "$built/clap/tacet.clap" ] || [ "$(exports "$built/clap/tacet.clap")" = clap_entry ]
[ ! -e "$built/vst3/tacet.so" ] || [ "$(exports "$built/vst3/tacet.so")" = "GetPluginFactory ModuleEntry ModuleExit" ]
[ ! -e "$built/ladspa/tacet.so" ] || [ "$(exports "$built/ladspa/tacet.so")" = ladspa_descriptor ]
[ "$(exports "$bundle/tacet.so")" = lv2_descriptor ]
[ ! -e "$bundle/tacet-window.so" ] || [ "$(exports "$bundle/tacet-window.so")" = lv2ui_descriptor ]
[ "$(readelf -d "$bundle/tacet.so" | grep -cE 'libX11|libcairo')" = 0 ]
[ "$(grep -c requiredFeature "$bundle/tacet.ttl")" = 0 ]
# The window asks for every output that is not audio.
outputs=$(grep -cE '(Control|Atom)Port, lv2:OutputPort' "$bundle/tacet.ttl")
[ ! -e "$bundle/tacet-window.so" ] || [ "$(grep -c ui:portNotification "$bundle/manifest.ttl")" = "$outputs" ]
