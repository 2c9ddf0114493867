// Indices on their way between a back end and a serial loop on the host.
#pragma once

#include <cstdint>
#include <vector>

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

/// Some indices of a back end, where the host can read them.
class HostIndices {
 public:
  HostIndices(Space space, Indices indices, Index count) : view_(indices) {
    if (!space.backend->is_host()) {
      copy_.resize(indices.wide ? count : divide_up<Index>(count, 2));
      view_.data = copy_.data();
      space.backend->download(space, view_.data, indices.data, count * (indices.wide ? 8 : 4));
    }
  }
  HostIndices(const HostIndices&) = delete;
  HostIndices& operator=(const HostIndices&) = delete;

  Indices view() const { return view_; }
  Index operator[](Index i) const { return view_[i]; }

 private:
  std::vector<std::int64_t> copy_;
  Indices view_;
};

/// A back end's copy of these indices, which are at most `largest`.
template <class T>
IndexBuffer uploaded_indices(Space space, const char* label, const std::vector<T>& indices,
                             Index largest, Lifetime lifetime) {
  IndexBuffer out =
      allocate_indices(space, label, static_cast<Index>(indices.size()), largest, lifetime);
  const auto upload = [&](const auto& host) {
    space.backend->upload(space, out.view().data, host.data(), host.size() * sizeof(host[0]));
  };
  if (out.wide == (sizeof(T) == 8)) {
    upload(indices);
  } else if (out.wide) {
    upload(std::vector<std::int64_t>(indices.begin(), indices.end()));
  } else {
    upload(std::vector<std::int32_t>(indices.begin(), indices.end()));
  }
  return out;
}

}  // namespace reprosparse::impl
