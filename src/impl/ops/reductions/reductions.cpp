// The checks of the reductions, and those that are rounded on the host.
#include "reprosparse/detail/ops/reductions.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "impl/numerics/float_environment.hpp"
#include "impl/numerics/norm.hpp"
#include "impl/ops/reductions/on_device.hpp"
#include "impl/runtime/owned.hpp"

namespace reprosparse::detail {
namespace {

using impl::Index;
using impl::LongAccumulator;

static_assert(exact_sum_words == 2 * LongAccumulator::size);

template <class Real>
Real round_part(const std::int64_t* words, std::ptrdiff_t part) {
  LongAccumulator sum{};
  std::copy_n(words + part * LongAccumulator::size, LongAccumulator::size, sum.words);
  return sum.round<Real>();
}

template <class T>
Number number_of(const T& value) {
  Number number;
  std::memcpy(number.bytes, &value, sizeof(value));
  return number;
}

void check_vectors(Reduction kind, const Dense& x, const Dense& y) {
  if (kind == Reduction::dot) {
    impl::check_scalar("y", y.scalar, x.scalar);
    if (x.rows != y.rows || (x.cols != y.cols && y.cols != 1)) {
      impl::fail("sizes do not match: x is ", impl::shape_text(x.rows, x.cols), " and y is ",
                 impl::shape_text(y.rows, y.cols));
    }
  }
}

void check_one_column(const Dense& x) {
  if (x.cols != 1) {
    impl::fail("x is ", impl::shape_text(x.rows, x.cols),
               ", but this call returns one result: dot(exec, x, y, results) and "
               "norm2(exec, x, results) give one for each column, as do sum and the other norms");
  }
}

std::vector<Number> results_on_host(Space space, Reduction kind, const Dense& x, const Dense& y) {
  std::vector<Number> found(x.cols);
  if (kind == Reduction::norm_inf) {
    const impl::Buffer maxima =
        impl::zeroed_counters(space, "ReproSparse::norm_inf::maxima", x.cols);
    impl::raise_moduli(space, x, maxima.as<std::uint64_t>());
    const auto bits = impl::download<std::uint64_t>(space, maxima.memory.get(), x.cols);
    std::transform(bits.begin(), bits.end(), found.begin(), [&](std::uint64_t largest) {
      return impl::is_single(x.scalar) ? number_of(static_cast<std::uint32_t>(largest))
                                       : number_of(largest);
    });
    return found;
  }
  std::vector<std::int64_t> all_words(x.cols * exact_sum_words);
  partial_sums(space, kind, x, y, all_words.data());
  for (Index j = 0; j < x.cols; ++j) {
    std::int64_t* const words = &all_words[j * exact_sum_words];
    if (kind != Reduction::norm2) {
      found[j] = round_exact_sum(words, x.scalar);
      continue;
    }
    const Dense column = impl::columns_of(x, j, 1);
    const std::int64_t largest = needs_scaling(words, x.scalar) ? largest_part(space, column) : 0;
    if (largest != 0) {
      partial_sums(space, kind, column, column, words, largest);
    }
    found[j] = root_of_exact_sum(words, x.scalar, largest);
  }
  return found;
}

}  // namespace

Scratch allocate_scratch(Space space, Lifetime lifetime) {
  return {
      space.backend,
      space.backend->allocate(space, "ReproSparse::workspace", Scratch::bytes, lifetime).memory};
}

void reduce(Space space, Reduction kind, const Dense& x, const Dense& y, const Results& results,
            const Scratch* scratch) {
  const Dense& out = results.values;
  check_vectors(kind, x, y);
  impl::check_results(kind, x, out);
  if (scratch != nullptr && results.is_on_device) {
    impl::check_writable("the View of results", out);
    impl::check_apart(impl::region_of("the View of results", out), impl::region_of("x", x));
    impl::check_apart(impl::region_of("the View of results", out), impl::region_of("y", y));
    return impl::reduce_on_device(space, kind, x, y, out, *scratch);
  }
  const std::vector<Number> found = results_on_host(space, kind, x, y);
  const std::size_t bytes = impl::size_of(out.scalar);
  for (Index j = 0; j < x.cols; ++j) {
    void* const place = impl::columns_of(impl::transpose_of(out), j, 1).data;
    if (results.is_on_device) {
      space.backend->upload(space, place, found[j].bytes, bytes);
    } else {
      std::memcpy(place, found[j].bytes, bytes);
    }
  }
}

Number reduce(Space space, Reduction kind, const Dense& x, const Dense& y) {
  check_vectors(kind, x, y);
  check_one_column(x);
  return results_on_host(space, kind, x, y).front();
}

void partial_sums(Space space, Reduction kind, const Dense& x, const Dense& y, std::int64_t* words,
                  std::int64_t largest) {
  check_vectors(kind, x, y);
  const Index parts = kind == Reduction::norm2 ? 1 : impl::parts_of(x.scalar);
  const impl::Buffer sums = impl::zeroed_counters(space, "ReproSparse::exact_sums",
                                                  x.cols * parts * LongAccumulator::size);
  if (kind == Reduction::norm2) {
    const impl::Buffer scales = impl::allocate<Index>(space, "ReproSparse::norm2::largest",
                                                      largest != 0 ? x.cols : 0, Lifetime::call);
    impl::fill_indices(space, {scales.memory.get(), true}, largest != 0 ? x.cols : 0, largest);
    impl::add_squares(space, x, largest != 0 ? scales.as<std::uint64_t>() : nullptr,
                      sums.as<LongAccumulator>());
  } else {
    impl::add_terms(space, kind, x, y, sums.as<LongAccumulator>());
  }
  const auto found = impl::download<LongAccumulator>(space, sums.memory.get(), x.cols * parts);
  for (Index j = 0; j < x.cols; ++j) {
    LongAccumulator pair[2] = {};
    for (Index part = 0; part < parts; ++part) {
      LongAccumulator& sum = pair[kind == Reduction::norm1 ? 0 : part];
      sum.merge(found[j * parts + part]);
      sum.carry();  // Callers can now add many such sums word by word.
    }
    std::memcpy(words + j * exact_sum_words, pair, sizeof(pair));
  }
}

void partial_dot(Space space, const Dense& x, const Dense& y, std::int64_t* words) {
  check_vectors(Reduction::dot, x, y);
  check_one_column(x);
  partial_sums(space, Reduction::dot, x, y, words);
}

Number round_exact_sum(const std::int64_t* words, ScalarKind scalar) {
  return impl::visit_scalar(scalar, [&](auto zero) {
    using Real = impl::RealOf<decltype(zero)>;
    return number_of(impl::Complex<Real>{round_part<Real>(words, 0), round_part<Real>(words, 1)});
  });
}

bool needs_scaling(const std::int64_t* words, ScalarKind scalar) {
  return impl::visit_scalar(scalar, [&](auto zero) {
    return impl::needs_scaling(round_part<impl::RealOf<decltype(zero)>>(words, 0));
  });
}

std::int64_t largest_part(Space space, const Dense& x) {
  const impl::Buffer largest = impl::zeroed_counters(space, "ReproSparse::norm2::largest", 1);
  impl::raise_parts(space, x, nullptr, largest.as<std::uint64_t>());
  return impl::read(space, largest.as<std::int64_t>());
}

Number root_of_exact_sum(const std::int64_t* words, ScalarKind scalar, std::int64_t largest) {
  const impl::FloatEnvironment environment;
  return impl::visit_scalar(scalar, [&](auto zero) {
    using Real = impl::RealOf<decltype(zero)>;
    // Volatile, so that the root is taken while the environment stands.
    const volatile Real root = impl::scaled_root(round_part<Real>(words, 0), largest);
    return number_of(Real{root});
  });
}

}  // namespace reprosparse::detail
