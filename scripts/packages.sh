# shellcheck shell=bash
# Installs programs from Debian and conda-forge. Sourced after tools.sh.

apt_get_as_root() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get "$@"
}

# Takes the packages that the lists are needed for.
update_debian_lists() {
  type -P apt-get >/dev/null || fail "there is no apt-get here; please install: $*"
  apt_get_as_root update -qq >&2
}

# Takes COMMAND=PACKAGE pairs, and installs the package of each command that is missing.
install_debian_packages() {
  local pair missing=()
  for pair in "$@"; do
    type -P "${pair%=*}" >/dev/null || missing+=("${pair#*=}")
  done
  ((${#missing[@]} > 0)) || return 0
  update_debian_lists "${missing[@]}"
  apt_get_as_root install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs package $2, such as openjdk=25, and any after it, in directory $1.
install_conda_package() {
  type -P micromamba >/dev/null || fail "micromamba is needed to install $2 from conda-forge"
  micromamba create -y -q -p "$1" -c conda-forge "${@:2}" >/dev/null
}
