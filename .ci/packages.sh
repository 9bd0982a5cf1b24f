# shellcheck shell=bash
# Installs the Debian packages that the CI scripts need.

# Installs the packages named by the arguments. Does nothing if all of them are already installed.
install_missing_packages() {
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
  fi
}
