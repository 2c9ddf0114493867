// The entry-wise kernels. Each is SpMV's last step, with a term of its own for the sum.
#include "impl/launch/launch.hpp"
#include "impl/numerics/quotient.hpp"
#include "impl/ops/vectors/coefficients.hpp"

namespace reprosparse {
namespace impl {
namespace {

using detail::EntryTerm;
using detail::UpdateOperands;

constexpr bool reads_d(EntryTerm term) {
  return term == EntryTerm::d_times_x || term == EntryTerm::x_over_d;
}

template <class Scalar, EntryTerm Term>
struct UpdateEntries {
  static constexpr const char* label = "ReproSparse::update";
  static constexpr bool has_d = reads_d(Term);

  struct Loaded {
    Scalar x;
    Scalar d;
    Scalar y;
  };

  struct Column {
    Update<Scalar> update;
    Strided<const Scalar> x;
    Strided<const Scalar> d;
    Strided<const Scalar> y;
    Strided<Scalar> z;
    Index j;

    REPROSPARSE_INLINE Loaded load(Index i) const {
      return {update.reads_sum() ? x(i, j) : Scalar{},
              has_d && update.reads_sum() ? d(i, j) : Scalar{},
              update.reads_y() ? y(i, j) : Scalar{}};
    }

    REPROSPARSE_INLINE void store(Index i, Loaded in) const {
      update.reads_sum() ? update(term(in), in.y) : update.without_sum(in.y);
      z(i, j) = in.y;
    }
  };

  static REPROSPARSE_INLINE Scalar term(const Loaded& in) {
    if constexpr (Term == EntryTerm::x) {
      return in.x;
    } else if constexpr (Term == EntryTerm::d_times_x) {
      return multiply(in.d, in.x);
    } else if constexpr (Term == EntryTerm::x_over_d) {
      return divide(in.x, in.d);
    } else {
      return divide(one<Scalar>(), in.x);
    }
  }

  Coefficients<Scalar> alpha;
  Coefficients<Scalar> beta;
  UpdateOperands in;

  REPROSPARSE_INLINE Column column(Index j) const {
    using In = Strided<const Scalar>;
    return {{alpha[j], beta[j]}, In(in.x), In(in.d), In(in.y), Strided<Scalar>(in.z), j};
  }
};

template <EntryTerm Term>
void run(Space space, const UpdateOperands& in) {
  visit_scalar(in.z.scalar, [&](auto zero) {
    using Factors = Coefficients<decltype(zero)>;
    transform(space, in.z.rows, in.z.cols,
              UpdateEntries<decltype(zero), Term>{Factors(in.alpha), Factors(in.beta), in});
  });
}

/// Multivectors whose rows follow each other with no gap are taken as one long column.
UpdateOperands flattened(UpdateOperands in) {
  const bool has_one_factor = !differs_by_column(in.alpha) && !differs_by_column(in.beta);
  const auto has_packed_rows = [&](const Dense& x) {
    return x.col_stride == 1 && x.row_stride == in.z.cols;
  };
  if (has_one_factor && has_packed_rows(in.x) && has_packed_rows(in.d) && has_packed_rows(in.y) &&
      has_packed_rows(in.z)) {
    for (Dense* x : {&in.x, &in.d, &in.y, &in.z}) {
      *x = {x->data, x->rows * x->cols, 1, 1, 0, x->scalar};
    }
  }
  return in;
}

}  // namespace
}  // namespace impl

void detail::update(Space space, UpdateOperands in) {
  in.d = impl::reads_d(in.term) ? in.d : in.x;
  const char* const name = impl::same_elements(in.y, in.z) ? "y" : "z";
  const impl::Region out = impl::region_of(name, in.z);
  impl::check_writable(name, in.z);
  impl::check_entrywise_input("x", in.x, out, false);
  impl::check_entrywise_input("d", in.d, out, true);
  impl::check_entrywise_input("y", in.y, out, false);
  impl::check_coefficient("alpha", in.alpha, out);
  impl::check_coefficient("beta", in.beta, out);
  in.d.col_stride = in.d.cols == 1 ? 0 : in.d.col_stride;
  in = impl::flattened(in);
  switch (in.term) {
    case EntryTerm::x:
      return impl::run<EntryTerm::x>(space, in);
    case EntryTerm::d_times_x:
      return impl::run<EntryTerm::d_times_x>(space, in);
    case EntryTerm::x_over_d:
      return impl::run<EntryTerm::x_over_d>(space, in);
    case EntryTerm::one_over_x:
      return impl::run<EntryTerm::one_over_x>(space, in);
  }
}

}  // namespace reprosparse
