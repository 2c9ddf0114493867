#pragma once

#include <cstddef>

#include "reprosparse/detail/ops/reductions.hpp"
#include "reprosparse/detail/spaces.hpp"

namespace reprosparse {
namespace detail {
struct WorkspaceRef;
}

/// Memory that spares reductions and `gemv` their allocation and their fence. It serves operands of
/// any size and type, on one instance at a time.
class Workspace {
 public:
  Workspace() = default;

  template <class Exec>
  explicit Workspace(const Exec& exec)
      : scratch_(detail::allocate_scratch(detail::space_of(exec))) {}

  Workspace(Workspace&&) = default;
  Workspace& operator=(Workspace&&) = default;

  /// Bytes that it holds in the execution space's memory.
  std::size_t memory_bytes() const { return scratch_.memory ? detail::Scratch::bytes : 0; }

 private:
  friend struct detail::WorkspaceRef;
  detail::Scratch scratch_;
};

namespace detail {

/// A last argument that may be left out.
struct WorkspaceRef {
  const Scratch* scratch = nullptr;

  WorkspaceRef() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): callers pass the workspace itself
  WorkspaceRef(Workspace& workspace) : scratch(&workspace.scratch_) {}
};

}  // namespace detail
}  // namespace reprosparse
