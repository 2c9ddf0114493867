// The transpose, as a stable sort of the entries by column.
#include "impl/ops/transpose/transpose.hpp"

#include <functional>
#include <optional>

#include "impl/checks/matrix_operation.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/reorder/buckets.hpp"
#include "reprosparse/detail/ops/assembly.hpp"

namespace reprosparse {
namespace impl {
namespace {

/// A caller's result must stay untouched if this cannot allocate.
[[maybe_unused]] IndexBuffer transpose_by_sorting(Space space, const TransposeCall& call,
                                                  Lifetime lifetime) {
  const Pattern& a = call.a;
  const IndexBuffer guide = row_guide(space, a);
  const Sorted by_column = sort(space, a.columns, a.nnz, a.cols, lifetime);
  offsets_of_rows(space, call.out, by_column.keys.view());
  rows_of_entries(space, call.out.columns, a, guide.view(), by_column.order.view());
  if (call.values == nullptr) {
    return by_column.order;
  }
  gather_values(space, call.scalar, call.out_values, a.nnz, call.values, by_column.order.view(),
                call.conjugate);
  return {};
}

/// What is left of a transpose once its result has been allocated. It returns what
/// `host::run_transpose` does.
using Remainder = std::function<IndexBuffer(const TransposeCall&)>;

[[maybe_unused]] Remainder start_transpose(const host::Launcher& launcher, const Pattern& /*a*/,
                                           Lifetime lifetime) {
  return [=](const TransposeCall& call) { return host::run_transpose(launcher, call, lifetime); };
}

template <class Launcher>
Remainder start_transpose(const Launcher& launcher, const Pattern& /*a*/, Lifetime lifetime) {
  return [=](const TransposeCall& call) {
    return transpose_by_sorting(launcher.space, call, lifetime);
  };
}

/// For `gpu::SortBuckets`. It moves the values, or without them lists where they lie.
template <class Scalar>
struct StoreTransposed {
  Indices columns;
  Indices order;
  const Scalar* values;
  Scalar* out_values;
  bool conjugate;

  REPROSPARSE_INLINE Scalar load(Index k) const { return values != nullptr ? values[k] : Scalar{}; }
  REPROSPARSE_INLINE void operator()(const gpu::SortedEntry& entry, Scalar value) const {
    columns.set(entry.place, entry.minor_key);
    if (values != nullptr) {
      out_values[entry.place] = canonical(conjugate_if(conjugate, value));
    } else {
      order.set(entry.place, entry.position);
    }
  }
};

template <class Gpu>
IndexBuffer sort_buckets(Space space, const gpu::Buckets<Gpu>& buckets, const TransposeCall& call,
                         Lifetime lifetime) {
  IndexBuffer order;
  const auto store = [&](auto zero) {
    using Scalar = decltype(zero);
    buckets.sort(StoreTransposed<Scalar>{call.out.columns, order.view(),
                                         static_cast<const Scalar*>(call.values),
                                         static_cast<Scalar*>(call.out_values), call.conjugate},
                 call.out.offsets);
  };
  if (call.values == nullptr) {
    order = allocate_indices(space, "ReproSparse::sort::order", call.a.nnz, call.a.nnz, lifetime);
    store(float{});
  } else {
    visit_scalar(call.scalar, store);
  }
  return order;
}

/// The device fills the buckets while the host allocates the result, which takes about as long.
template <class Gpu>
Remainder start_transpose(const gpu::Launcher<Gpu>& launcher, const Pattern& a, Lifetime lifetime) {
  const Space space = launcher.space;
  const IndexBuffer guide = row_guide(space, a, gpu::EntryTile::entries);
  return [=, buckets = gpu::Buckets<Gpu>::of(space, {a.cols, a.rows, a.nnz}, a.columns,
                                             gpu::RowMinors<Gpu>{a, guide.view()})](
             const TransposeCall& call) {
    return buckets ? sort_buckets(space, *buckets, call, lifetime)
                   : transpose_by_sorting(space, call, lifetime);
  };
}

/// `a` must have entries.
Remainder start_transpose(Space space, const Pattern& a, Lifetime lifetime) {
  return with_launcher(space,
                       [&](auto launcher) { return start_transpose(launcher, a, lifetime); });
}

/// Over the values of the result, whose block k is the transpose of A's block `order[k]`.
template <class Scalar>
struct TransposeBlocks {
  static constexpr const char* label = "ReproSparse::transpose::blocks";
  Scalar* out;
  const Scalar* in;
  Indices order;
  /// The result's.
  BlockSize block;
  bool conjugate;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const Index k = i / block.entries();
    const auto place = static_cast<int>(i - k * block.entries());
    const int source = place % block.cols * block.rows + place / block.cols;
    out[i] = canonical(conjugate_if(conjugate, in[order[k] * block.entries() + source]));
  }
};

/// A plan keeps the transposed pattern. A single call without blocks goes straight into its result.
class Transpose {
 public:
  using In = detail::TransposeOperands;

  static OperandList list(const In& in) { return {in.a.scalar, {{"A", in.a, "A (in blocks)"}}}; }

  Transpose(Space space, const In& /*in*/, const Inputs& inputs, Mode mode, Lifetime lifetime)
      : shape_{inputs[0].pattern.cols, inputs[0].pattern.rows, inputs[0].pattern.nnz},
        block_(inputs[0].block.under(mode)),
        conjugate_(conjugates(mode)) {
    if (!transposes(mode)) {
      fail("a transpose takes Mode::transpose or Mode::conjugate_transpose");
    }
    if (lifetime == Lifetime::plan || shape_.nnz == 0 || block_.entries() > 1) {
      pattern_ = transposed(space, inputs[0].pattern, lifetime);
    } else {
      remainder_ = start_transpose(space, inputs[0].pattern, lifetime);
    }
  }

  Shape shape() const { return shape_; }
  BlockSize block() const { return block_; }
  std::size_t memory_bytes() const { return pattern_ ? pattern_->bytes() : 0; }
  void write_offsets(Space space, Indices offsets) const {
    gather_indices(space, offsets, shape_.rows + 1, pattern_.value().offsets.view());
  }

  void compute(Space space, Pass pass, const In& in, const Inputs& inputs,
               const Factor& out) const {
    const Factor& a = inputs[0];
    if (!pattern_) {
      remainder_({a.pattern, out.pattern, a.values, out.values, in.a.scalar, conjugate_});
      return;
    }
    if (pass == Pass::fill) {
      pattern_->write(space, out.pattern);
    }
    const Indices order = pattern_->order.view();
    if (block_.entries() == 1) {
      return gather_values(space, in.a.scalar, out.values, shape_.nnz, a.values, order, conjugate_);
    }
    visit_scalar(in.a.scalar, [&](auto zero) {
      using Scalar = decltype(zero);
      for_each(
          space, shape_.nnz * block_.entries(),
          TransposeBlocks<Scalar>{static_cast<Scalar*>(out.values),
                                  static_cast<const Scalar*>(a.values), order, block_, conjugate_});
    });
  }

 private:
  Shape shape_;
  BlockSize block_;
  bool conjugate_;
  std::optional<DerivedPattern> pattern_;
  Remainder remainder_;
};

}  // namespace

DerivedPattern transposed(Space space, const Pattern& a, Lifetime lifetime) {
  const Remainder remainder = a.nnz > 0 ? start_transpose(space, a, lifetime) : nullptr;
  DerivedPattern result = DerivedPattern::with_shape(space, {a.cols, a.rows, a.nnz}, lifetime);
  if (remainder) {
    result.order = remainder({a, result.view()});
  }
  return result;
}

void write_transpose(Space space, const TransposeCall& call) {
  start_transpose(space, call.a, Lifetime::call)(call);
}

}  // namespace impl

detail::ResultPointer<detail::TransposeOperands> detail::plan_result(Space space,
                                                                     const TransposeOperands& in,
                                                                     Mode mode, Owner owner,
                                                                     Lifetime lifetime) {
  return std::make_unique<impl::MatrixOperation<impl::Transpose, TransposeOperands>>(
      space, in, mode, std::move(owner), lifetime);
}

}  // namespace reprosparse
