#include "impl/launch/gpu/launcher.hpp"
#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

struct FillIndices {
  static constexpr const char* label = "ReproSparse::fill_indices";
  Indices out;
  Index value;

  REPROSPARSE_INLINE void operator()(Index i) const { out.set(i, value); }
};

struct GatherIndices {
  static constexpr const char* label = "ReproSparse::gather_indices";
  Indices out;
  Indices in;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index i) const { out.set(i, in[order.or_identity(i)]); }
};

struct RebaseIndices {
  static constexpr const char* label = "ReproSparse::rebase_indices";
  Indices out;
  Indices in;
  Index base;
  bool zero_extend;

  REPROSPARSE_INLINE void operator()(Index i) const {
    // The indices may not have been validated yet, so the difference must be free to wrap.
    const auto index = static_cast<std::uint64_t>(zero_extend ? in[i] & 0xffffffff : in[i]);
    out.set(i, static_cast<Index>(index - static_cast<std::uint64_t>(base)));
  }
};

template <class Launcher>
void queue_sums(const Launcher& launcher, Indices numbers, Index count) {
  launcher.prefix_sums(numbers, count);
}

template <class Gpu>
void queue_sums(const gpu::Launcher<Gpu>& launcher, Indices numbers, Index count) {
  gpu::queue_prefix_sums<Gpu>(launcher.space, numbers, count);
}

}  // namespace

void fill_indices(Space space, Indices out, Index count, Index value) {
  for_each(space, count, FillIndices{out, value});
}

Buffer zeroed_counters(Space space, const char* label, Index count) {
  Buffer counters = allocate<std::int64_t>(space, label, count, Lifetime::call);
  if (!space.backend->try_to_zero(space, counters.memory.get(), counters.bytes)) {
    fill_indices(space, {counters.memory.get(), true}, count, 0);
  }
  return counters;
}

void gather_indices(Space space, Indices out, Index count, Indices in, Indices order) {
  for_each(space, count, GatherIndices{out, in, order});
}

void rebase_indices(Space space, Indices out, Index count, Indices in, Index base,
                    bool zero_extend) {
  for_each(space, count, RebaseIndices{out, in, base, zero_extend});
}

IndexBuffer gathered(Space space, Indices in, Indices order, Index count, Index largest,
                     Lifetime lifetime) {
  IndexBuffer out = allocate_indices(space, "ReproSparse::gathered", count, largest, lifetime);
  gather_indices(space, out.view(), count, in, order);
  return out;
}

Index prefix_sums(Space space, Indices numbers, Index count) {
  return with_launcher(space, [&](auto launcher) { return launcher.prefix_sums(numbers, count); });
}

void queue_prefix_sums(Space space, Indices numbers, Index count) {
  with_launcher(space, [&](auto launcher) { queue_sums(launcher, numbers, count); });
}

Sorted sort(Space space, Indices keys, Index count, Index bound, Lifetime lifetime) {
  return with_launcher(space,
                       [&](auto launcher) { return launcher.sort(keys, count, bound, lifetime); });
}

}  // namespace reprosparse::impl
