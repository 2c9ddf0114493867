// Compiles the functions between two marks for more instructions than the rest of the library.
// A compiler flag would also reach the inline functions that other files share, and the linker
// could then hand those to a CPU that cannot run them.
#pragma once

#include "impl/host/loops.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#define REPROSPARSE_PRAGMA(text) _Pragma(#text)

#if defined(__clang__)
#define REPROSPARSE_BEGIN_TARGET(features) \
  REPROSPARSE_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define REPROSPARSE_END_TARGET REPROSPARSE_PRAGMA(clang attribute pop)
#else
#define REPROSPARSE_BEGIN_TARGET(features) REPROSPARSE_PRAGMA(GCC target(features))
// GCC instantiates templates at the end of the file, so the target has to last until then.
#define REPROSPARSE_END_TARGET
#endif
