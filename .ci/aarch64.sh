#!/bin/bash
# Usage: aarch64.sh DIR. Cross-builds in DIR, and runs the engine's tests under qemu. The arm64
# libraries are only unpacked there, so the system's own packages stay as they are.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
mkdir -p "$1"/{lists/partial,archives/partial}
cd "$1"
sysroot=$PWD/sysroot

if [[ ! -d $sysroot ]]; then
    : >status
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
        -o Dir::State::Lists="$PWD/lists" -o Dir::State::status="$PWD/status"
        -o Dir::Cache="$PWD" -o Debug::NoLocking=1)
    "${apt[@]}" update
    mapfile -t packages < <(cat "$root"/{.,standalone/{.,audio,file}}/packages.txt | grep -o '[^ ]*-dev')
    "${apt[@]}" install --download-only --no-install-recommends "${packages[@]}"
    for package in archives/*.deb; do dpkg-deb --extract "$package" unpacking; done
    find unpacking -lname '/*' -printf "$sysroot%l\0%p\0" | xargs -0 -n 2 ln -sfn
    mv unpacking "$sysroot"
fi

libraries=$sysroot/usr/lib/aarch64-linux-gnu
cat >cross.ini <<EOF
[binaries]
c = ['aarch64-linux-gnu-gcc', '--sysroot=$sysroot']
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-aarch64', '-L', '$sysroot']
[properties]
sys_root = '$sysroot'
pkg_config_libdir = ['$libraries/pkgconfig', '$sysroot/usr/lib/pkgconfig', '$sysroot/usr/share/pkgconfig']
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
EOF
[[ -e build/build.ninja ]] || meson setup build "$root" --cross-file cross.ini -Dwerror=true \
    --auto-features=disabled -Dtrainer=enabled -Dtests=enabled
ninja -C build
# Emulation is a hundred times slower, so it runs the tests of what differs by processor: the kernels,
# the stored formats and, through a pinned model, the whole signal path.
meson test -C build --print-errorlogs --timeout-multiplier 20 preset profile 'engine kernels' \
    'engine transform' 'engine model_file' guard_codeword guard_faults guard_store
qemu-aarch64 -L "$sysroot" build/standalone/tacet file --force /usr/share/sounds/alsa/Front_Left.wav cleaned.wav
