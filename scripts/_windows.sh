# Sourced after _venv.sh: Windows' own Python from conda-forge, and zig to compile for it.
windows=$root/.windows

if [[ ! -f $windows/python/python.exe ]]; then
  if ! command -v micromamba >/dev/null; then
    echo "This fetches Windows' Python with micromamba: install that, and put it on PATH." >&2
    exit 1
  fi
  CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --platform win-64 --channel conda-forge \
    --prefix "$windows/python" python=3.11 >&2
fi
python -c 'import ziglang' 2>/dev/null ||
  python -m pip install --quiet --constraint "$root/constraints.txt" ziglang >&2

zig_cc() {
  python -m ziglang cc -O2 -s "$@"
}
