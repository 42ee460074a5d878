# shellcheck shell=bash
# Sourced by the scripts in the root folder.

# install_packages PACKAGE...: installs Debian packages, or names them and fails where it cannot.
install_packages() {
  local as_root=()
  [[ $EUID == 0 ]] || as_root=(sudo)
  if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-env}" >/dev/null; then
    echo "ringway: please install what these Debian packages provide: $*" >&2
    return 1
  fi
  echo "ringway: installing $*" >&2
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "$@" >&2
}

# require_packages: reads lines of "package command-or-path" and installs the packages whose command is missing.
require_packages() {
  local package probe missing=()
  while read -r package probe; do
    [[ -z $package || $package == \#* || -e $probe ]] && continue
    PATH=$PATH:/usr/sbin command -v "$probe" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

require_build_tools() {
  require_packages <<PACKAGES
default-jdk-headless ${JAVA_HOME:+$JAVA_HOME/bin/}javac
maven mvn
PACKAGES
}
