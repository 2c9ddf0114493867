// The accumulators' memory for one phase of an SpGEMM.
#pragma once

#include <cstddef>
#include <vector>

#include "impl/ops/spgemm/host/task.hpp"

namespace reprosparse::impl::host {

struct WorkspaceSize {
  /// Powers of two.
  Index window = 0;
  Index slots = 0;
  /// 0 when only counting.
  std::size_t value_bytes = 0;
  /// A power of two, or 0 if rows are not bundled.
  Index bundle = 0;
  /// The entries of a smoother's block, or 0 if there is none.
  Index smoother = 0;
};

class Workspaces {
 public:
  Workspaces(Space space, int workers, const WorkspaceSize& size);

  /// Only this touches a worker's memory, so that its own thread takes the page faults.
  Workspace* of(int worker);

 private:
  /// Places a worker's arrays at `memory`.
  struct Layout {
    Workspace workspace;
    std::size_t cleared_bytes;
    std::size_t bytes;
  };
  static Layout lay_out(const WorkspaceSize& size, std::byte* memory);
  std::byte* memory_of(int worker) const;

  Layout layout_;
  Buffer buffer_;
  std::vector<Workspace> workspaces_;
};

}  // namespace reprosparse::impl::host
