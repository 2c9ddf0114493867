// A stable radix sort, lowest digit first. In each pass every worker counts the digits of its part
// of the keys, and then moves that part behind those of the workers before it.
#include <algorithm>
#include <utility>

#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl::host {
namespace {

/// The lines that a pass writes to, two for each digit, stay in the second-level cache.
constexpr int most_digit_bits = 11;

struct Pass {
  Indices keys;
  /// Absent in the first pass.
  Indices order;
  int shift = 0;
  Index digits = 0;

  Index digit_of(Index key) const { return (key >> shift) & (digits - 1); }
};

void distribute(const Workers& workers, const Pass& pass, Index count, Index* places,
                const Sorted& to) {
  const Index parts = workers.count();
  workers.run("ReproSparse::sort::count", parts, [&](Index part, int /*worker*/) {
    const Pass from = pass;
    Index* counts = places + part * from.digits;
    std::fill_n(counts, from.digits, 0);
    const Range range = share_of(count, parts, part);
    for (Index i = range.begin; i < range.end; ++i) {
      ++counts[from.digit_of(from.keys[i])];
    }
  });
  Index place = 0;
  for (Index digit = 0; digit < pass.digits; ++digit) {
    for (Index part = 0; part < parts; ++part) {
      place += std::exchange(places[part * pass.digits + digit], place);
    }
  }
  workers.run("ReproSparse::sort::move", parts, [&](Index part, int /*worker*/) {
    const Pass from = pass;
    const Indices keys = to.keys.view();
    const Indices order = to.order.view();
    Index* next = places + part * from.digits;
    const Range range = share_of(count, parts, part);
    for (Index i = range.begin; i < range.end; ++i) {
      const Index key = from.keys[i];
      const Index target = next[from.digit_of(key)]++;
      keys.set(target, key);
      order.set(target, from.order.or_identity(i));
    }
  });
}

}  // namespace

Sorted Launcher::sort(Indices keys, Index count, Index bound, Lifetime lifetime) const {
  const int passes = divide_up(bits_below(bound), most_digit_bits);
  const int digit_bits = divide_up(bits_below(bound), passes);
  Sorted result = Sorted::allocate(space, count, bound, lifetime);
  const Sorted spare = Sorted::allocate(space, passes > 1 ? count : 0, bound, Lifetime::call);
  const Workers workers(space, count / 4);
  Pass pass{keys, {}, 0, Index{1} << digit_bits};
  const Buffer places = impl::allocate<Index>(space, "ReproSparse::sort::places",
                                              workers.count() * pass.digits, Lifetime::call);
  for (int left = passes; left > 0; --left) {
    const Sorted& to = left % 2 == 1 ? result : spare;
    distribute(workers, pass, count, places.as<Index>(), to);
    pass = {to.keys.view(), to.order.view(), pass.shift + digit_bits, pass.digits};
  }
  return result;
}

}  // namespace reprosparse::impl::host
