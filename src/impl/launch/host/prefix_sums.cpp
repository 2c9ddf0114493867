#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl::host {
namespace {

template <class Integer>
Index scan(Space space, Integer* numbers, Index count) {
  const Workers workers(space, count / 4);
  const Index parts = workers.count();
  const Buffer buffer = allocate<Index>(space, "ReproSparse::prefix_sums::parts",
                                        parts > 1 ? parts : 0, Lifetime::call);
  auto* sums = buffer.as<Index>();
  workers.run("ReproSparse::prefix_sums::count", parts - 1, [&](Index part, int /*worker*/) {
    const Range range = share_of(count, parts, part);
    Index sum = 0;
    for (Index i = range.begin; i < range.end; ++i) {
      sum += numbers[i];
    }
    sums[part] = sum;
  });
  Index total = 0;
  workers.run("ReproSparse::prefix_sums::write", parts, [&](Index part, int /*worker*/) {
    Index sum = 0;
    for (Index earlier = 0; earlier < part; ++earlier) {
      sum += sums[earlier];
    }
    const Range range = share_of(count, parts, part);
    for (Index i = range.begin; i < range.end; ++i) {
      const Integer number = numbers[i];
      numbers[i] = static_cast<Integer>(sum);
      sum += number;
    }
    if (part == parts - 1) {
      total = sum;
    }
  });
  numbers[count] = static_cast<Integer>(total);
  return total;
}

}  // namespace

Index Launcher::prefix_sums(Indices numbers, Index count) const {
  return numbers.wide ? scan(space, static_cast<std::int64_t*>(numbers.data), count)
                      : scan(space, static_cast<std::int32_t*>(numbers.data), count);
}

}  // namespace reprosparse::impl::host
