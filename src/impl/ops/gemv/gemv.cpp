// A dense matrix times a vector.
//
// Modes N and C are SpMV on full rows. Each launch sums the chunks of all rows into the workspace,
// and the next one sums those, so a matrix of any shape fills the device. Modes T and H are a dot
// for each column.
#include "impl/launch/launch.hpp"
#include "impl/ops/reductions/sums.hpp"
#include "impl/ops/vectors/coefficients.hpp"

namespace reprosparse {
namespace impl {
namespace {

using detail::GemvOperands;

/// From here on, a lane group or a team for each dot fills the device.
Index least_separate_dots(Space space) {
  return larger(64, space.backend->concurrency(space) / 128);
}

/// y = alpha * sum + beta * y, for one of x's columns.
template <class Scalar>
struct GemvUpdate {
  Coefficients<Scalar> alpha;
  Coefficients<Scalar> beta;
  Index vector;
  Strided<Scalar> y;

  REPROSPARSE_INLINE void operator()(Index row, Scalar sum) const {
    const Update<Scalar> update(alpha[vector], beta[vector]);
    update.reads_sum() ? update(sum, y(row, 0)) : update.without_sum(y(row, 0));
  }
};

/// A body of `sum_rows`, whose row r is piece r / rows of A's row r % rows.
template <class Value>
struct Pieces {
  static constexpr const char* label = "ReproSparse::gemv";
  using Scalar = Value;

  Dense a;
  /// Absent where A holds sums of pieces.
  Dense x;
  bool conjugate;
  Index piece_terms;
  /// Where the sums go, unless each row is one piece.
  Scalar* piece_sums;
  GemvUpdate<Scalar> last_step;

  REPROSPARSE_INLINE Range entries(Index r) const {
    const Index begin = piece_sums == nullptr ? 0 : r / a.rows * piece_terms;
    return {begin, smaller(begin + piece_terms, a.cols)};
  }

  REPROSPARSE_INLINE auto terms(Index r, Index /*vector*/) const {
    const Index i = piece_sums == nullptr ? r : r % a.rows;
    const Scalar* const row = a.cols == 0 ? nullptr : &Strided<const Scalar>(a)(i, 0);
    // With no branch around the loads, a GPU starts those of several terms at once.
    const bool has_x = x.data != nullptr;
    const Scalar* const vector = has_x ? static_cast<const Scalar*>(x.data) : row;
    return [row, stride = a.col_stride, vector, x_stride = x.row_stride, has_x,
            flips = conjugate](Index k) {
      const Scalar entry = row[k * stride];
      const Scalar product = multiply(conjugate_if(flips, entry), vector[k * x_stride]);
      return has_x ? product : entry;
    };
  }

  REPROSPARSE_INLINE void store(Index r, Index /*vector*/, Scalar sum) const {
    if (piece_sums == nullptr) {
      last_step(r, sum);
    } else {
      piece_sums[r] = sum;
    }
  }
};

/// For pieces of at most a chunk. Adjacent threads read adjacent rows.
template <class Scalar>
struct ThreadPerPiece {
  static constexpr const char* label = Pieces<Scalar>::label;
  Pieces<Scalar> pieces;

  REPROSPARSE_INLINE void operator()(Index r) const {
    const Range range = pieces.entries(r);
    pieces.store(r, 0, short_sum<Scalar>(range.begin, range.end, pieces.terms(r, 0)));
  }
};

template <class Scalar>
struct FinishDots {
  static constexpr const char* label = "ReproSparse::gemv::finish";
  const LongAccumulator* sums;
  Index first;
  GemvUpdate<Scalar> last_step;

  REPROSPARSE_INLINE void operator()(Index j) const {
    last_step(first + j, rounded<Scalar>(sums + j * ScalarTraits<Scalar>::parts));
  }
};

/// The sums of pieces that one row needs, on all levels together.
Index sums_per_row(Index terms) {
  return terms <= chunk_terms ? 0 : 2 * divide_up<Index>(terms, chunk_terms);
}

template <class Scalar>
void sum_levels(Space space, Pieces<Scalar> pieces, Scalar* room) {
  for (bool is_last = false; !is_last;) {
    const Dense a = pieces.a;
    const Index count = larger<Index>(divide_up(a.cols, pieces.piece_terms), 1);
    is_last = count == 1;
    pieces.piece_sums = is_last ? nullptr : room;
    if (a.row_stride <= a.col_stride && pieces.piece_terms == chunk_terms) {
      for_each(space, a.rows * count, ThreadPerPiece<Scalar>{pieces}, a.rows * a.cols);
    } else {
      sum_rows<Summation::ordered>(space, {a.rows * count, a.rows * a.cols}, pieces);
    }
    pieces.a = {room, a.rows, count, 1, a.rows, a.scalar};
    pieces.x = {nullptr, 0, 0, 0, 0, a.scalar};
    room += is_last ? 0 : a.rows * count;
  }
}

/// As many rows at a time as the workspace has room for. If that is none, each row is one piece.
template <class Scalar>
void multiply_rows(Space space, Pieces<Scalar> all, const Buffer& room) {
  const Index needed = sums_per_row(all.a.cols);
  const Index fitting =
      needed == 0 ? all.a.rows : static_cast<Index>(room.bytes / sizeof(Scalar)) / needed;
  const Index batch = fitting == 0 ? all.a.rows : fitting;
  all.piece_terms = fitting == 0 ? all.a.cols : chunk_terms;
  for (Index first = 0; first < all.a.rows; first += batch) {
    Pieces<Scalar> part = all;
    part.a =
        transpose_of(columns_of(transpose_of(all.a), first, smaller(batch, all.a.rows - first)));
    part.last_step.y.data = &all.last_step.y(first, 0);
    sum_levels(space, part, room.as<Scalar>());
  }
}

/// `all.a` is the transpose of the caller's matrix.
template <class Scalar>
void multiply_columns(Space space, Pieces<Scalar> all, const Buffer& room) {
  const Dense& t = all.a;
  if (t.rows >= least_separate_dots(space) &&
      (t.col_stride < t.row_stride || t.cols <= chunk_terms)) {
    all.piece_terms = t.cols;
    return sum_rows<Summation::exact>(space, {t.rows, t.rows * t.cols}, all);
  }
  in_batches(space, room, t.rows, ScalarTraits<Scalar>::parts * sizeof(LongAccumulator),
             [&](Index first, Index count, LongAccumulator* sums) {
               add_products(space, columns_of(transpose_of(t), first, count), all.x, all.conjugate,
                            sums);
               for_each(space, count, FinishDots<Scalar>{sums, first, all.last_step});
             });
}

void check_operands(const GemvOperands& in, const Dense& op_a, Mode mode) {
  check_scalar("x", in.x.scalar, in.a.scalar);
  check_scalar("y", in.y.scalar, in.a.scalar);
  check_product_sizes(mode, op_a.rows, op_a.cols, in.x, in.y);
  const Region y = region_of("y", in.y);
  check_apart(y, region_of("A", in.a));
  check_coefficient("alpha", in.alpha, y);
  check_coefficient("beta", in.beta, y);
}

}  // namespace
}  // namespace impl

void detail::gemv(Space space, const GemvOperands& in, Mode mode, const Scratch* scratch) {
  const bool transposes = impl::transposes(mode);
  const Dense a = transposes ? impl::transpose_of(in.a) : in.a;
  impl::check_operands(in, a, mode);
  const std::size_t row_bytes = transposes
                                    ? impl::parts_of(a.scalar) * sizeof(impl::LongAccumulator)
                                    : impl::sums_per_row(a.cols) * impl::size_of(a.scalar);
  const impl::Buffer room = impl::borrow_scratch(space, scratch, a.rows * row_bytes);
  impl::visit_scalar(a.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    using Factors = impl::Coefficients<Scalar>;
    for (impl::Index j = 0; j < in.x.cols; ++j) {
      const impl::Pieces<Scalar> all{a,
                                     impl::columns_of(in.x, j, 1),
                                     impl::conjugates(mode),
                                     0,
                                     nullptr,
                                     {Factors(in.alpha), Factors(in.beta), j,
                                      impl::Strided<Scalar>(impl::columns_of(in.y, j, 1))}};
      transposes ? impl::multiply_columns(space, all, room) : impl::multiply_rows(space, all, room);
    }
  });
}

}  // namespace reprosparse
