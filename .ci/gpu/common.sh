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
