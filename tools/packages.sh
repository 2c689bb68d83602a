# Sourced by the scripts that need Debian packages.

# What the library, its command, its tests and its benchmarks need, beside Kokkos.
build_packages=(g++ cmake ninja-build git libeigen3-dev libgmock-dev libbenchmark-dev libcli11-dev
  nlohmann-json3-dev libboost-context-dev)

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named packages that are missing, and says so.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so these packages must be there already: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  if [ ${#missing[@]} -gt 0 ]; then
    echo "Installing missing packages: ${missing[*]}" >&2
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  fi
}
