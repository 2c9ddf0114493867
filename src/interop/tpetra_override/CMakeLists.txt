foreach(package Amesos2 Ifpack2 MueLu)
  find_package(${package} REQUIRED HINTS "${Kokkos_DIR}/../${package}")
endforeach()
get_target_property(tpetra_libraries TpetraCore::all_libs INTERFACE_LINK_LIBRARIES)
list(GET tpetra_libraries 0 tpetra_library)
get_target_property(tpetra_type ${tpetra_library} TYPE)
if(NOT tpetra_type STREQUAL "SHARED_LIBRARY" OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "ReproSparse::TpetraOverride needs Linux and a Trilinos of shared libraries.")
endif()
if(NOT REPROSPARSE_HAS_DOUBLE)
  message(FATAL_ERROR "ReproSparse::TpetraOverride needs double in REPROSPARSE_SCALARS.")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reprosparse_tpetra_override SHARED ${sources})
reprosparse_target_defaults(reprosparse_tpetra_override)
reprosparse_export(reprosparse_tpetra_override TpetraOverride)
target_link_libraries(reprosparse_tpetra_override PRIVATE
  reprosparse_tpetra Amesos2::all_libs Ifpack2::all_libs MueLu::all_libs ${CMAKE_DL_LIBS})
target_include_directories(reprosparse_tpetra_override PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
install(DIRECTORY include/reprosparse TYPE INCLUDE)
# Amesos2 includes Epetra's headers, which warn that they are deprecated.
target_compile_options(reprosparse_tpetra_override PRIVATE -Wno-cpp)
# binding.cpp reads the list of overrides from the table that --hash-style=both keeps. The libraries
# of the originals must be loaded even where nothing else of theirs is called.
target_link_options(reprosparse_tpetra_override PRIVATE
  LINKER:--hash-style=both,--exclude-libs,ALL,--no-as-needed
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# Options come before all libraries, so this one is first whatever the application's order.
target_link_options(reprosparse_tpetra_override INTERFACE
  "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:ReproSparse::TpetraOverride>,--pop-state")
