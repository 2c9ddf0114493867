# An application that takes ReproSparse in one of three ways. CI builds it outside the checkout.
cmake_minimum_required(VERSION 3.22...3.31)
project(Consumer LANGUAGES CXX)

if(SOURCE_FOLDER)
  add_subdirectory("${SOURCE_FOLDER}" _deps/reprosparse-build EXCLUDE_FROM_ALL)
elseif(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(ReproSparse GIT_REPOSITORY "${GIT_URL}" GIT_TAG "${GIT_TAG}")
  FetchContent_MakeAvailable(ReproSparse)
else()
  find_package(ReproSparse ${WANTED_VERSION} REQUIRED ${WANTED_COMPONENTS})
endif()

add_executable(consumer consumer.cpp)
target_compile_options(consumer PRIVATE -ffast-math)
target_link_libraries(consumer PRIVATE
  ReproSparse::ReproSparse ReproSparse::IO ReproSparse::StrictMath)
