# shellcheck shell=bash
# Set-up for scripts/run, scripts/test and CI. Everything here prints to standard error only.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${REPROSPARSE_CACHE:-${XDG_CACHE_HOME:-${HOME:-$checkout/build}/.cache}/reprosparse}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS nproc)}
program_packages=(g++ cmake ninja-build libcli11-dev zlib1g-dev)
# shellcheck disable=SC2034 # for the scripts that source this one
test_packages=("${program_packages[@]}" libgtest-dev libgmock-dev libmpfr-dev python3)

say() { printf '%s\n' "$@" >&2; }

die() {
  say "$@"
  exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output status=0
  output=$("$@" 2>&1) || status=$?
  if ((status != 0)); then say "$output"; fi
  return "$status"
}

have() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the Debian packages that are missing. Without apt, CMake names what it lacks.
install_packages() {
  have apt-get || return 0
  local package missing=()
  for package; do
    # shellcheck disable=SC2016 # dpkg's variable
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)) && ! have sudo; then
    say "Cannot install ${missing[*]}: this is not root, and there is no sudo." \
      "Going on, in case you have them from elsewhere."
    return 0
  fi
  say "Installing ${missing[*]}"
  # One unreachable repository fails the update, though the others may have all that we need.
  quietly as_root apt-get update || true
  quietly as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}" ||
    die "Could not install the packages. As root, run: apt-get install ${missing[*]}"
}

# Downloads a source package's tarball into a folder. It uses the host's repositories and apt
# options, with lists of its own, so it needs no privileges and changes nothing on the host.
download_source() {
  local package=$1 folder=$2 file main_list parts
  eval "$(apt-config shell main_list Dir::Etc::sourcelist/f parts Dir::Etc::sourceparts/d)"
  mkdir -p "$folder"/{sources,lists/partial,cache/archives/partial}
  for file in "$main_list" "$parts"/*.list "$parts"/*.sources; do
    if [[ -r $file && -f $file ]]; then
      sed -E '/^\s*deb-src\s/d; s/^\s*deb\s/deb-src /; s/^Types:.*/Types: deb-src/I' "$file" \
        >"$folder/sources/${file##*/}"
    fi
  done
  local apt=(apt-get -o Dir::Etc::sourcelist=/dev/null -o Dir::Etc::sourceparts="$folder/sources"
    -o Dir::State::lists="$folder/lists" -o Dir::Cache="$folder/cache")
  quietly "${apt[@]}" update || true
  (cd "$folder" && quietly "${apt[@]}" source --download-only --tar-only "$package")
}

explain_kokkos() {
  die "No Kokkos was found, and the distribution's could not be fetched. Get one with either of" \
    "  spack install kokkos +openmp +serial && spack load kokkos" \
    "  conda install -c conda-forge kokkos" \
    "and run this again. If CMake does not find it, set Kokkos_ROOT to its prefix."
}

# build_fallback_kokkos PREFIX OPTIONS...
# Debian 12's binary Kokkos has no threads, so this builds the one in its trilinos source package.
build_fallback_kokkos() (
  prefix=$1 source=$cache/kokkos-source
  mkdir -p "$cache"
  exec 9>"$cache/kokkos.lock"
  flock 9
  [[ ! -d $prefix ]] || return 0
  work=$(mktemp -d "$cache/work.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  say "Building the distribution's Kokkos in $prefix"
  if [[ ! -d $source ]]; then
    download_source trilinos "$work" || explain_kokkos
    tar -xf "$work"/trilinos_*.orig.tar.* -C "$work" --strip-components=2 \
      --wildcards --no-wildcards-match-slash '*/packages/kokkos'
    mv "$work/kokkos" "$source"
  fi
  quietly cmake -S "$source" -B "$work/build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DKokkos_ENABLE_SERIAL=ON "${@:2}"
  DESTDIR=$work/stage quietly cmake --build "$work/build" --parallel "$jobs" --target install
  mv "$work/stage$prefix" "$prefix"
)

# Sets kokkos_dir to the CMake package of an installed Kokkos, if there is one that works.
probe_kokkos() {
  local work status=0
  work=$(mktemp -d)
  cmake -S "$checkout/cmake/probe" -B "$work" "${generator[@]}" >"$work/log" 2>&1 || status=$?
  kokkos_dir=$(sed -n 's/^Kokkos_DIR:PATH=//p' "$work/CMakeCache.txt")
  if ((status != 0)) && [[ $kokkos_dir != Kokkos_DIR-NOTFOUND ]]; then cat "$work/log" >&2; fi
  rm -rf "$work"
  return "$status"
}

# Sets kokkos_options to the CMake options that choose a Kokkos, after getting one if need be.
provide_kokkos() {
  local prefix=$cache/kokkos
  if probe_kokkos; then
    kokkos_options=(-DKokkos_DIR="$kokkos_dir")
    return
  fi
  [[ -z ${Kokkos_ROOT:-} ]] || die "Kokkos_ROOT is $Kokkos_ROOT, which holds no usable Kokkos."
  if [[ ! -d $prefix ]]; then
    have apt-get || explain_kokkos
    if apt-cache show libkokkos-dev 2>/dev/null | grep -q ^Version; then
      install_packages libkokkos-dev
      probe_kokkos || explain_kokkos
      kokkos_options=(-DKokkos_DIR="$kokkos_dir")
      return
    fi
    build_fallback_kokkos "$prefix" -DKokkos_ENABLE_OPENMP=ON
  fi
  kokkos_options=(-DKokkos_DIR="$prefix/lib/cmake/Kokkos" -DREPROSPARSE_BUNDLE_KOKKOS="$prefix")
}

# configure FOLDER [OPTIONS...]. A folder that is configured already keeps its Kokkos.
configure() {
  local folder=$1 generator=() kokkos_options=() kokkos_dir=
  shift
  have cmake || die "CMake 3.22 or newer is needed, and was not found."
  if have ninja; then generator=(-G Ninja); fi
  if [[ -f $folder/CMakeCache.txt ]]; then
    kokkos_dir=$(sed -n 's/^Kokkos_DIR:[A-Z]*=//p' "$folder/CMakeCache.txt")
  fi
  if [[ ! -d $kokkos_dir ]]; then
    provide_kokkos
  elif [[ -n ${Kokkos_ROOT:-} ]] &&
    [[ $(realpath "$kokkos_dir") != "$(realpath -m "$Kokkos_ROOT")"* ]]; then
    die "$folder was set up for the Kokkos in $kokkos_dir. Remove it to use $Kokkos_ROOT."
  fi
  if [[ -f $folder/CMakeCache.txt ]]; then generator=(); fi
  quietly cmake -S "$checkout" -B "$folder" "${generator[@]}" "${kokkos_options[@]}" "$@"
}

# build FOLDER [OPTIONS...]
build() { cmake --build "$1" --parallel "$jobs" "${@:2}" >&2; }
