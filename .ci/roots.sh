# shellcheck shell=bash
# Debian unstable roots, for packages that need a newer glibc than the host's. Kokkos 5.2 and
# Trilinos clash, so each has its own. They are kept in the cache while their package lists hold.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

root_packages() {
  echo "${test_packages[@]}" ccache
  case $1 in
    kokkos) echo libkokkos-dev hipcc ;;
    trilinos)
      echo trilinos-all-dev libopenmpi-dev openmpi-bin
      echo libscotch-dev libptscotch-dev libbenchmark-dev pkgconf
      ;;
  esac
}

# The repository that the host takes its own release from.
host_mirror() {
  local codename
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt's variables
  apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    sed -nE "s/^($codename|(old)*stable) //p" | sed -n 1p
}

provide_root() {
  local root=$cache/root-$1 packages mirror
  packages=$(root_packages "$1" | xargs | tr ' ' ,)
  if [[ -f $root/packages && $(<"$root/packages") == "$packages" ]]; then return; fi

  install_packages mmdebstrap debian-archive-keyring
  mirror=$(host_mirror)
  [[ -n $mirror ]] || die "apt's configuration names no Debian mirror."
  say "Making $root"
  rm -rf --one-file-system "$root"
  mkdir -p "$cache"
  apt-config dump --no-empty Acquire | grep -v ^Acquire::IndexTargets >"$work/apt.conf"
  download mmdebstrap --variant=apt --aptopt="$work/apt.conf" --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' --include="$packages" unstable "$root" "$mirror"
  if [[ $1 == kokkos ]]; then
    # libkokkos-dev 5.2.2-2 lacks two empty archives that its CMake package names.
    local libraries=("$root"/usr/lib/*/libkokkoscore.so) name
    for name in algorithms simd; do
      [[ -e ${libraries[0]%core.so}$name.a ]] || echo '!<arch>' >"${libraries[0]%core.so}$name.a"
    done
  fi
  echo "$packages" >"$root/packages"
}

# in_root NAME COMMAND... The checkout, the test data and the work folder keep their paths.
in_root() {
  install_packages bubblewrap
  local data=${checkout%/*}/shared
  bwrap --bind "$cache/root-$1" / --dev /dev --proc /proc --ro-bind /sys /sys --tmpfs /tmp \
    --ro-bind "$checkout" "$checkout" --ro-bind-try "$data" "$data" --bind "$work" "$work" \
    --bind "$CCACHE_DIR" "$CCACHE_DIR" --chdir "$checkout" --die-with-parent \
    --setenv PATH /usr/bin:/usr/sbin --setenv LC_ALL C.UTF-8 --setenv TMPDIR /tmp \
    --unsetenv CXX --unsetenv Kokkos_ROOT --unsetenv CMAKE_PREFIX_PATH --unsetenv LD_LIBRARY_PATH \
    "${@:2}"
}
