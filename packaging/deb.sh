#!/bin/sh
# Usage: deb.sh BUILD. Packs a build configured with --prefix=/usr, and prints the package's path.
set -eu
umask 022
build=$(realpath "$1")
stage=$build/debian/tacet
rm -rf "$build/debian"
meson install -C "$build" --destdir "$stage" --strip --no-rebuild --quiet >&2
gzip -9n "$stage/usr/share/man/man1/tacet.1"
cd "$build"

# dpkg-shlibdeps wants to be in a source package.
mkdir "$stage/DEBIAN"
printf 'Source: tacet\n\nPackage: tacet\nArchitecture: any\n' >debian/control
libraries=$(find "$stage" -type f \( -name '*.so*' -o -name '*.clap' -o -path '*/bin/*' \) -exec dpkg-shlibdeps -O {} +)

version=$("$stage/usr/bin/tacet" --version | cut -d' ' -f2)
echo 'activate-noawait ldconfig' >"$stage/DEBIAN/triggers"
# These are loaded only when they are needed, so dpkg-shlibdeps cannot see them.
loaded='libportaudio2, libpulse0'
for name in libavformat libswresample; do
    loaded="$loaded, $name$(pkg-config --modversion $name | cut -d. -f1)"
done
cat >"$stage/DEBIAN/control" <<EOF
Package: tacet
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-Local build} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$stage" | cut -f1)
Depends: ${libraries#*=}, $loaded
Recommends: alsa-utils, fonts-inter, gnuplot-nox | gnuplot, libasound2-plugins
Section: sound
Priority: optional
Description: real-time noise reducer for speech and music
 The tacet command, LV2, CLAP, VST3 and LADSPA plugins, and libtacet.
EOF
dpkg-deb --root-owner-group --build "$stage" . >&2
echo "$build/tacet_${version}_$(dpkg --print-architecture).deb"
