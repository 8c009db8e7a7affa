#!/bin/sh
# Usage: mingw.sh BUILD-FOLDER
# Builds the engine and the plugin core for Windows, and fails on any warning or on any symbol that
# Windows lacks. Debian has no FFTW for MinGW, so its header and a list of its calls stand in.
set -eu
root=$(dirname "$(readlink -f "$0")")/../..
mkdir -p "$1/fftw"
cd "$1"
tools=x86_64-w64-mingw32

cp "$(pkg-config --variable=includedir fftw3f)/fftw3.h" fftw
printf 'Name: fftw3f\nDescription: The header alone\nVersion: 3\nCflags: -I%s\n' "$PWD/fftw" >fftw/fftw3f.pc
[ -e fftw/libfftw3f_threads.a ] || $tools-ar rc fftw/libfftw3f_threads.a
cat >cross.ini <<END
[binaries]
c = '$tools-gcc-posix'
ar = '$tools-ar'
strip = '$tools-strip'
pkgconfig = 'pkg-config'
[properties]
pkg_config_libdir = '$PWD/fftw'
[built-in options]
c_link_args = ['-L$PWD/fftw']
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
[ -e build/build.ninja ] || meson setup build "$root" --cross-file cross.ini --werror --auto-features=disabled
ninja -C build engine/libengine.a plugin/core/libcore.a

set -- build/plugin/core/libcore.a build/engine/libengine.a
{ echo EXPORTS && $tools-nm --undefined-only --format=just-symbols "$@" | grep '^fftwf_' | sort -u; } >fftw/calls.def
$tools-dlltool --input-def fftw/calls.def --dllname libfftw3f-3.dll --output-lib fftw/calls.a
$tools-gcc-posix -shared -o tacet-core.dll -Wl,--whole-archive "$@" -Wl,--no-whole-archive fftw/calls.a -pthread
echo "The engine and the core link for Windows."
