# shellcheck shell=bash
# The compile checks of both vendors. A stage defines `compile TARGET OUTPUT_STEM SOURCE FLAGS...`.
# shellcheck source=.ci/roots.sh
source "$(dirname "${BASH_SOURCE[0]}")/../roots.sh"

check_code=$checkout/.ci/gpu/check_code.py
kokkos_headers=$cache/root-kokkos/usr/include/kokkos

# Debian's Kokkos has the GPU back ends' headers, but is configured for OpenMP. This writes the
# headers that would differ, which is enough to compile against it.
# write_headers FOLDER Cuda|HIP ARCHITECTURE_MACROS...
write_headers() {
  local folder=$1 backend=$2 kind
  mkdir -p "$folder"/{desul/atomics,reprosparse}
  {
    echo '#pragma once'
    grep '^#define' "$kokkos_headers/KokkosCore_config.h" | grep -v OPENMP
    printf '#define %s\n' KOKKOS_ENABLE_{SERIAL,"${backend^^}"} "${@:3}"
  } >"$folder/KokkosCore_config.h"
  for kind in Fwd Declare; do
    printf "#include <%s/Kokkos_${kind}_%s.hpp>\n" "$(cut -c -4 <<<"${kind,}")" SERIAL \
      "$(cut -c -4 <<<"${kind,}")" "${backend^^}" >"$folder/KokkosCore_Config_${kind}Backend.hpp"
  done
  echo "#include <setup/Kokkos_Setup_$backend.hpp>" >"$folder/KokkosCore_Config_SetupBackend.hpp"
  echo "#define DESUL_ATOMICS_ENABLE_${backend^^}" >"$folder/desul/atomics/Config.hpp"
  sed -E 's/^#cmakedefine01 (\w+)/#define \1 1/' src/reprosparse/config.hpp.in \
    >"$folder/reprosparse/config.hpp"
}

# compile_kernels TARGET SCALARS... leaves the output in $work/TARGET/kernels.
compile_kernels() {
  local target=$1 source scalar name
  local flags=(-std=c++20 -O3 -DNDEBUG -fno-fast-math -ffp-contract=off -fno-strict-aliasing
    -I"$work/$target/include" -Isrc)
  mkdir -p "$work/$target/kernels"
  in_background compile "$target" "$work/$target/controls" .ci/gpu/controls.cpp -O3
  in_background compile "$target" "$work/$target/lane_sync" .ci/gpu/lane_sync.cpp "${flags[@]}"
  for source in src/impl/gpu/*.cpp; do
    name=$work/$target/kernels/$(basename "$source" .cpp)
    if grep -q REPROSPARSE_SCALAR "$source"; then
      for scalar in "${@:2}"; do
        in_background compile "$target" "$name-$scalar" "$source" "${flags[@]}" \
          -DREPROSPARSE_SCALAR="$scalar"
      done
    else
      in_background compile "$target" "$name" "$source" "${flags[@]}"
    fi
  done
}

running=0
in_background() {
  if ((running >= jobs)); then wait_for_one; fi
  { "$@" || touch "$work/gpu-failed"; } &
  running=$((running + 1))
}

wait_for_one() {
  wait -n || true
  running=$((running - 1))
}

wait_for_compilers() {
  wait
  running=0
  if rm "$work/gpu-failed" 2>/dev/null; then die "The GPU code does not compile."; fi
}

# check_arithmetic TARGET SUFFIX...
check_arithmetic() {
  local folder=$work/$1 suffix type
  for suffix in "${@:2}"; do
    for type in double float; do
      fails_with "fused or fusable" "$check_code" no-fusion "fused_$type" "$folder/controls.$suffix"
    done
    "$check_code" no-fusion . "$folder"/kernels/*."$suffix"
    "$check_code" no-float-atomic . "$folder"/kernels/*."$suffix"
  done
  # The first form is the one to tell by: later, an atomic may have become an integer loop.
  fails_with "fused or fusable" "$check_code" no-fusion fusable_double "$folder/controls.$2"
  for type in double float; do
    fails_with "point atomic" "$check_code" no-float-atomic "atomic_$type" "$folder/controls.$2"
  done
}
