#!/bin/sh
# Installs the Python package with pip, from the checkout and as a wheel, and tries each.
# The build tools and NumPy are Debian's, so nothing is downloaded.
set -eu
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work" "$root/.mesonpy-native-file.ini"' EXIT
cd "$work"

/usr/bin/python3 -m venv --system-site-packages --without-pip venv
python=$work/venv/bin/python

try() {
    "$python" -m pip install --quiet --no-index --no-build-isolation "$1"
    "$python" - <<'END'
from importlib import metadata, resources

import numpy as np
import tacet

hiss = 0.01 * np.random.default_rng(0).standard_normal(48000)
assert tacet.denoise(hiss, 48000, keep_music=False).std() < 0.3 * hiss.std()
assert tacet.__version__ == metadata.version("tacet")
assert (resources.files(tacet) / "py.typed").is_file()
assert all(path.parts[0].startswith("tacet") for path in metadata.files("tacet"))
END
    "$python" -m pip uninstall --quiet --yes tacet
}

try "$root"
"$python" -m pip wheel --quiet --no-index --no-build-isolation --no-deps -w wheels "$root"
try wheels/tacet-*.whl
echo "Both installs work."
