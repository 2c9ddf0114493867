# shellcheck shell=bash
# The compile checks of both vendors. A stage defines `compile TARGET OUTPUT_STEM SOURCE FLAGS...`
# and `check TARGET`. A target that ends in -rdc is compiled as relocatable device code.
# shellcheck source=.ci/roots.sh
source "$(dirname "${BASH_SOURCE[0]}")/../roots.sh"

check_code=$checkout/.ci/gpu/check_code.py
kokkos_headers=$cache/root-kokkos/usr/include/kokkos
declare -A scalar_macros=([float]=REPROSPARSE_HAS_FLOAT [double]=REPROSPARSE_HAS_DOUBLE
  [ComplexFloat]=REPROSPARSE_HAS_COMPLEX_FLOAT [ComplexDouble]=REPROSPARSE_HAS_COMPLEX_DOUBLE)

# Debian's Kokkos has the GPU back ends' headers, but is configured for OpenMP. This writes the
# headers that would differ, which is enough to compile against it.
# write_headers FOLDER Cuda|HIP ARCHITECTURE_MACROS...
write_headers() {
  local folder=$1 backend=$2 kind is_built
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
  if [[ $folder == *-rdc/* ]]; then
    echo "#define KOKKOS_ENABLE_${backend^^}_RELOCATABLE_DEVICE_CODE" >>"$folder/KokkosCore_config.h"
    echo "#define DESUL_ATOMICS_ENABLE_${backend^^}_SEPARABLE_COMPILATION" \
      >>"$folder/desul/atomics/Config.hpp"
  fi
  {
    grep -v '^#cmakedefine01' src/reprosparse/config.hpp.in
    for kind in "${!scalar_macros[@]}"; do
      [[ " ${scalars[*]} " == *" $kind "* ]] && is_built=1 || is_built=0
      echo "#define ${scalar_macros[$kind]} $is_built"
    done
  } >"$folder/reprosparse/config.hpp"
}

# One file with every GPU source, for each of `scalars`: Kokkos' headers are then parsed only once.
# So names in their unnamed namespaces must not clash.
write_all_kernels() {
  local source scalar
  for source in src/impl/runtime/gpu_backend.cpp src/impl/{launch,checks,ops/*,ops/*/gpu,solvers,solvers/*}/*.cpp; do
    if grep -q REPROSPARSE_SCALAR "$source"; then
      for scalar in "${scalars[@]}"; do
        printf '#define REPROSPARSE_SCALAR %s\n#include "%s"\n#undef REPROSPARSE_SCALAR\n' \
          "$scalar" "${source#src/}"
      done
    else
      printf '#include "%s"\n' "${source#src/}"
    fi
  done
}

# compile_target TARGET Cuda|HIP ARCHITECTURE_MACROS...
compile_target() {
  local folder=$work/$1
  local flags=(-std=c++20 -O3 -DNDEBUG -fno-fast-math -ffp-contract=off -fno-strict-aliasing
    -I"$folder/include" -Isrc -Isrc/impl/launch/gpu)
  rm -rf "$folder"
  write_headers "$folder/include" "${@:2}"
  write_all_kernels >"$folder/kernels.cpp"
  compile "$1" "$folder/controls" .ci/gpu/controls.cpp -O3
  compile "$1" "$folder/lane_sync" .ci/gpu/lane_sync.cpp "${flags[@]}"
  compile "$1" "$folder/kernels" "$folder/kernels.cpp" "${flags[@]}"
}

# check_strict_math TARGET SUFFIX COMPILER LOOSE_FLAGS... The flags of ReproSparse::StrictMath must
# overrule the loose ones, and the witness must compile.
check_strict_math() {
  local folder=$work/$1 strict
  read -ra strict < <(sed -nE "s/^set\(strict_(host|$3) \"(.*)\"\)/\2/p" cmake/StrictMath.cmake | xargs)
  compile "$1" "$folder/strict" .ci/gpu/controls.cpp -O3 "${@:4}" "${strict[@]}"
  "$check_code" no-fusion fused_ "$folder/strict.$2"
  compile "$1" "$folder/witness" unit_tests/api/witness.cpp -std=c++20 -O3 -I"$folder/include" -Isrc \
    "${strict[@]}"
}

# check_targets TARGET:SCALAR,... calls the stage's `check TARGET` for each, side by side. A value
# type takes minutes to compile, so the targets share them. Mixed precision needs its two together.
check_targets() {
  local target scalars status=0
  declare -A process
  for target; do
    IFS=, read -ra scalars <<<"${target#*:}"
    check "${target%:*}" >"$work/$target.log" 2>&1 &
    process[$target]=$!
    if ((jobs == 1)); then wait $! || true; fi
  done
  for target; do
    wait "${process[$target]}" || status=1
    echo "$target"
    cat "$work/$target.log"
  done
  return "$status"
}

# check_arithmetic TARGET SUFFIX...
check_arithmetic() {
  local folder=$work/$1 suffix type
  for suffix in "${@:2}"; do
    for type in double float; do
      fails_with "fused or fusable" "$check_code" no-fusion "fused_$type" "$folder/controls.$suffix"
    done
    "$check_code" no-fusion . "$folder/kernels.$suffix"
    "$check_code" no-float-atomic . "$folder/kernels.$suffix"
  done
  # The first form is the one to tell by: later, an atomic may have become an integer loop.
  fails_with "fused or fusable" "$check_code" no-fusion fusable_double "$folder/controls.$2"
  for type in double float; do
    fails_with "point atomic" "$check_code" no-float-atomic "atomic_$type" "$folder/controls.$2"
  done
}
