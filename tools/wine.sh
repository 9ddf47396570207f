#!/usr/bin/env bash
# Runs Windows's Python under Wine on these arguments, as in `tools/wine.sh -m pytest tests/cli`.
# The first run installs that Python, Estante and the Windows wheels of its libraries in WINE_FOLDER.
# It needs wine (64-bit), micromamba, GNU ld and python3.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(realpath -m "${WINE_FOLDER:-$root/.venv-wine}")
version=3.12

export WINEPREFIX=$folder/prefix WINEDEBUG=-all
# Wine's own C library lacks functions that NumPy calls. Nothing needs Mono, Gecko or the host's menu,
# and the debugger would wait for ever after a crash.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
export WINEPATH="Z:$folder/venv/Scripts;Z:$folder/python;Z:$folder/python/Library/bin"
unset PYTHONPATH PYTHONPYCACHEPREFIX

# Python under Wine cannot start on a stream that is a file of the host's, so all three are pipes.
windows() { : | wine "$@" 2>&1 | cat; }

if [ ! -e "$folder/venv/Scripts/python.exe" ]; then
    micromamba create --quiet --yes --prefix "$folder/python" --platform win-64 \
        --override-channels --channel conda-forge "python=$version"
    rm -f "$folder/python/DLLs/_wmi.pyd" # `platform` crashes on Wine's WMI, and does without it
    # Wine 8 lacks CopyFile2, which `shutil` does without.
    echo 'import _winapi; del _winapi.CopyFile2' >"$folder/python/Lib/sitecustomize.py"
    windows winecfg -v win10
    # It also lacks the library from which all that is written in Rust takes its random numbers.
    echo 'EXPORTS ProcessPrng = advapi32.SystemFunction036' >"$folder/random.def"
    ld -m i386pep --shared --entry 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "$folder/random.def"
    python3 -m venv "$folder/host"
    "$folder/host/bin/python" -m pip install --quiet uv
    # Users have a virtual environment, whose python.exe is only a launcher of the real one.
    windows "$folder/python/python.exe" -m venv --without-pip "Z:$folder/venv"
fi

python=$folder/venv/Scripts/python.exe
if ! cmp -s "$root/pyproject.toml" "$folder/installed.toml"; then
    "$folder/host/bin/uv" pip install --quiet --python "$folder/host" --target "$folder/venv/Lib/site-packages" \
        --python-platform windows --python-version $version --requirements "$root/pyproject.toml" --extra dev \
        pip editables
    windows "$python" -m pip install --quiet --no-index --no-deps --no-build-isolation --editable "Z:$root"
    cp "$root/pyproject.toml" "$folder/installed.toml"
fi

windows "$python" "$@"
