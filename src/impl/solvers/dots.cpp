#include "impl/solvers/dots.hpp"

#include "impl/numerics/norm.hpp"

namespace reprosparse::impl {

Dots::Dots(Space space, Ranks& ranks, Index most_columns)
    : space_(space),
      ranks_(ranks),
      sums_(zeroed_counters(space, "ReproSparse::solve::sums",
                            most_columns * 2 * LongAccumulator::size)),
      largest_(allocate<std::uint64_t>(space, "ReproSparse::solve::largest", 1, Lifetime::call)) {}

void Dots::join(Index count) const {
  ranks_.add(space_, sums_.as<std::int64_t>(), count * LongAccumulator::size);
}

void Dots::add(const Dense& x, const Dense& y) const {
  add_products(space_, x, y, true, sums());
  join(x.cols * parts_of(x.scalar));
}

LongAccumulator Dots::squares(const Dense& x, const std::uint64_t* scaled_for) const {
  add_squares(space_, x, scaled_for, sums());
  join(1);
  const LongAccumulator sum = read(space_, sums());
  fill_indices(space_, {sums(), true}, LongAccumulator::size, 0);
  return sum;
}

double Dots::largest(const Dense& x) const {
  fill_indices(space_, {largest_.memory.get(), true}, 1, 0);
  raise_parts(space_, x, nullptr, largest_.as<std::uint64_t>());
  return bit_cast<double>(
      ranks_.join({{}, {read(space_, largest_.as<std::uint64_t>())}}).maxima[0]);
}

double Dots::norm(const Dense& x) const {
  LongAccumulator sum = squares(x, nullptr);
  const auto root = [&](auto real) {
    using Real = decltype(real);
    const std::uint64_t bits = needs_scaling(rounded<Real>(&sum)) ? bits_of(largest(x)) : 0;
    if (bits != 0) {
      space_.backend->upload(space_, largest_.memory.get(), &bits, sizeof(bits));
      sum = squares(x, largest_.as<std::uint64_t>());
    }
    return widen(scaled_root(rounded<Real>(&sum), bits));
  };
  return is_single(x.scalar) ? root(float{}) : root(double{});
}

}  // namespace reprosparse::impl
