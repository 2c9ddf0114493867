# The installed package and its CPack archive.

include(CMakePackageConfigHelpers)

install(DIRECTORY src/reprosparse "${REPROSPARSE_GENERATED_DIR}/reprosparse"
  TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")

if(REPROSPARSE_BUNDLE_KOKKOS)
  install(DIRECTORY "${REPROSPARSE_BUNDLE_KOKKOS}/"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/reprosparse/kokkos" USE_SOURCE_PERMISSIONS)
  file(RELATIVE_PATH inside "${REPROSPARSE_BUNDLE_KOKKOS}" "${Kokkos_DIR}")
  set(package_kokkos_dir "\${CMAKE_CURRENT_LIST_DIR}/../../reprosparse/kokkos/${inside}")
else()
  set(package_kokkos_dir "${Kokkos_DIR}")
endif()

get_property(package_components GLOBAL PROPERTY REPROSPARSE_COMPONENTS)
list(REMOVE_ITEM package_components ReproSparse)
configure_file(cmake/ReproSparseConfig.cmake.in ReproSparseConfig.cmake @ONLY)
# A program written for one release builds with every later one.
write_basic_package_version_file(ReproSparseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(
  FILES
    "${PROJECT_BINARY_DIR}/ReproSparseConfig.cmake"
    "${PROJECT_BINARY_DIR}/ReproSparseConfigVersion.cmake"
  DESTINATION "${REPROSPARSE_INSTALL_CMAKEDIR}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "${PROJECT_SOURCE_DIR}/(build[^/]*|\\.git)/" "/__pycache__/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
