# Sourced by scripts/test and .ci/run: the system packages that the tests need, by Debian's names.

# Each package, and a program or a file that shows that it is there.
# These come before .venv is set up, because the solver is compiled then.
build_packages=(
  'python3-venv:/usr/lib/python3*/ensurepip/__init__.py'
  'python3-dev:/usr/include/python3*/Python.h'
  gcc:gcc
)
test_packages=(
  bubblewrap:bwrap
  chromium-headless-shell:chromium-headless-shell
  default-jdk-headless:javac
  firefox-esr:firefox-esr
  g++:c++
  git:git
  nginx-light:/usr/sbin/nginx
  nodejs:node
  openssl:openssl
  'postgresql:/usr/lib/postgresql/*/bin/initdb'
  rustc:rustc
  util-linux:prlimit
)

# The arguments of these functions are entries of the lists above.
missing_among() {
  local entry
  for entry; do
    command -v "${entry#*:}" >/dev/null || compgen -G "/${entry#*:}" >/dev/null ||
      echo "${entry%%:*}"
  done
}

# Does nothing without apt and the right to use it. A failure leaves the packages missing.
install_missing() {
  local missing package known=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  missing=$(missing_among "$@")
  [[ $missing ]] && command -v apt-get >/dev/null || return 0
  if ((EUID != 0)); then
    as_root=(sudo --non-interactive "${as_root[@]}")
    "${as_root[@]}" true 2>/dev/null || return 0
  fi
  echo "Installing" $missing "with apt..." >&2
  "${as_root[@]}" apt-get update -qq >&2 || true
  # One package that this distribution lacks would make apt refuse them all.
  for package in $missing; do
    if apt-get install --simulate "$package" >/dev/null 2>&1; then known+=("$package"); fi
  done
  ((${#known[@]} == 0)) || "${as_root[@]}" apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${known[@]}" >&2 || true
}

report_missing() {
  local missing
  missing=$(missing_among "$@")
  [[ $missing ]] || return 0
  echo "Tests that need a missing system package cannot run. On Debian, this installs them all:"
  echo "  sudo apt-get update && sudo apt-get install --no-install-recommends" $missing
}

# The tests spend most of their time starting Python, and a distribution's build is the quicker.
prefer_system_python() {
  [[ $(missing_among "${build_packages[@]}") ]] || export PREFERRED_PYTHON=/usr/bin/python3
}
