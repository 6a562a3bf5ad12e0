# Sourced by the other scripts: sets up .venv if need be, sets $root and puts .venv on PATH.
# With the argument "dev", the tools for tests and checks are installed too.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
  local candidate
  for candidate in ${PYTHON:-${PREFERRED_PYTHON:-} python3 python3.14 python3.13 python3.12 python3.11 python}; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "gwhist needs Python 3.11 or newer. Install it, or name it in the variable PYTHON." >&2
  return 1
}

set_up_venv() {
  local extras=$1 wanted python
  wanted="$root $(cat "$root"/{pyproject.toml,constraints.txt,client_sdk/gwhist/*.c} | cksum)"
  # A compiler that comes later is a reason to build the solver.
  if command -v cc >/dev/null; then wanted+=" cc"; fi
  case $(cat "$root/.venv/installed" 2>/dev/null) in
    "$wanted [dev]" | "$wanted $extras") return ;;
  esac
  echo "Setting up $root/.venv (only once)..." >&2
  if ! "$root/.venv/bin/python" -m pip --version >/dev/null 2>&1; then
    python=$(find_python)
    "$python" -m venv --clear "$root/.venv" >&2
  fi
  "$root/.venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile \
    --constraint "$root/constraints.txt" --editable "$root$extras" >&2
  # A sandboxed bot cannot write bytecode, so it would compile its imports for every match. Unlike
  # pip, this uses every core and leaves out libraries' own tests and mypy, which comes compiled.
  "$root/.venv/bin/python" -W ignore -m compileall -q -j 0 -x 'site-packages/(.*/tests|mypyc?)/' \
    "$root"/{client_sdk,server,bots} "$root"/.venv/lib/python*/site-packages >&2 || true
  echo "$wanted $extras" >"$root/.venv/installed"
}

if [[ ${1:-} == dev ]]; then set_up_venv "[dev]"; else set_up_venv ""; fi
export PATH="$root/.venv/bin:$PATH"
