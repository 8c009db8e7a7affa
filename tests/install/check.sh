#!/bin/bash
# Usage: check.sh clone|tarball|deb. Installs Tacet that way into a scratch folder, removes the
# sources, and then uses the command, the plugin and the library.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A repository of the tree as it stands, so that uncommitted changes are tested too.
git init -q origin
git -C origin --work-tree="$root" add -A
git -C origin -c user.name=test -c user.email=test@localhost commit -qm 'The tree under test'
git clone -q "file://$scratch/origin" source
cp source/docs/example.c .

export HOME=$scratch/home
case $1 in
clone)
    source/run install
    sysroot='' prefix=$HOME/.local
    ;;
tarball)
    meson setup source/build source
    meson dist -C source/build --no-tests
    tar xf source/build/meson-dist/tacet-*.tar.xz -C source
    meson setup source/headless source/tacet-*/ --prefix=/opt/tacet --auto-features=disabled \
        -Dplugin=enabled -Dwerror=true
    sysroot=$scratch/staged prefix=$scratch/staged/opt/tacet
    DESTDIR=$sysroot meson install -C source/headless
    ;;
deb)
    dpkg-deb --extract "$(source/run deb)" unpacked
    sysroot=$scratch/unpacked prefix=$scratch/unpacked/usr
    ;;
esac
rm -rf origin source
# The per-user install has to be found with no help.
if [[ $1 == clone ]]; then unset LV2_PATH; else export LV2_PATH=$prefix/lib/lv2; fi

# Usage: is_quieter SOX-INPUT... Passes if its last second is 10 dB under the noise's.
is_quieter() {
    sox "$@" -n trim 2 stats 2>&1 | awk '/RMS lev/ { print; found = $4 < -45 } END { exit !found }'
}
sox -R -n -r 48000 -b 16 noise.wav synth 3 whitenoise vol 0.03
if is_quieter noise.wav; then exit 1; fi

"$prefix/bin/tacet" file noise.wav command.wav
is_quieter command.wav

lv2apply -i noise.wav -o plugin.wav urn:tacet:mono
is_quieter plugin.wav

if [[ $1 != tarball ]]; then
    if [[ $1 == clone ]]; then folders=$HOME/.; else folders=$prefix/lib/; fi
    LADSPA_PATH=${folders}ladspa sox noise.wav ladspa.wav ladspa tacet tacet_mono
    is_quieter ladspa.wav
    nm -D "${folders}clap/tacet.clap" | grep clap_entry
    nm -D "${folders}vst3/tacet.vst3/Contents/$(uname -m)-linux/tacet.so" | grep GetPluginFactory
fi

libdir=$(dirname "$(find "$prefix" -name libtacet.so)")
read -ra flags <<<"$(PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs tacet)"
cc -std=c11 -Wall -Werror example.c -o example "${flags[@]}"
sox noise.wav -t f32 - | LD_LIBRARY_PATH=$libdir ./example >library.f32
is_quieter -r 48000 -c 1 library.f32
(cd "$prefix/include" && printf '#include <%s>\n' tacet/*.h) >user.cc
echo 'int main() { return !tacet_preset_name(0); }' >>user.cc
c++ -Wall -Werror user.cc -o user "${flags[@]}"
LD_LIBRARY_PATH=$libdir ./user

MANPATH=$prefix/share/man man --warnings tacet 2>warnings.txt >manual.txt
grep -q -- --reduction=DB manual.txt
grep -q -- --from=SECONDS manual.txt
[[ ! -s warnings.txt ]]
[[ -f $prefix/share/bash-completion/completions/tacet ]]
