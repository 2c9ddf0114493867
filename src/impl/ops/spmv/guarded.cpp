// A plan whose arrays are checked on each call.
//
// A device compares weighted sums of the indices, as checks/pattern_hash.hpp forms them, with those
// that it keeps. Unlike a hash, that needs no thread to wait for another. The product is queued
// behind the check at once, which saves 7 us, and stores nothing if the check has vetoed it.
#include <memory>

#include "impl/checks/checked_pattern.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/spmv/host/scatter.hpp"

namespace reprosparse::impl {
namespace {

struct GuardedArray {
  Indices indices;
  Index count;

  REPROSPARSE_INLINE Index lanes() const {
    return divide_up<Index>(count, strip_entries) * strip_lanes;
  }

  REPROSPARSE_INLINE std::uint64_t share(Index lane) const {
    const Index first = lane / strip_lanes * strip_entries + lane % strip_lanes;
    Index own[lane_entries];
    REPROSPARSE_UNROLL
    for (int i = 0; i < lane_entries; ++i) {
      own[i] = indices[smaller(first + Index{i} * strip_lanes, count - 1)];
    }
    return share_of_lane(first, own);
  }
};

struct CheckIndices {
  static constexpr const char* label = "ReproSparse::spmv::check_indices";
  GuardedArray offsets;
  GuardedArray columns;
  std::uint64_t* shares;
  /// Without these, it records the shares.
  int* veto = nullptr;
  int* alarm = nullptr;

  Index lanes() const { return offsets.lanes() + columns.lanes(); }

  REPROSPARSE_INLINE void operator()(Index lane) const {
    const bool has_offsets = lane < offsets.lanes();
    const std::uint64_t kept = veto != nullptr ? shares[lane] : 0;
    const std::uint64_t share =
        (has_offsets ? offsets : columns).share(has_offsets ? lane : lane - offsets.lanes());
    if (veto == nullptr) {
      shares[lane] = share;
    } else if (share != kept) {
      *veto = *alarm = 1;
    }
  }
};

class GuardedPlan final : public detail::GuardedSpmv {
 public:
  GuardedPlan(Space space, const Matrix& a, const SpmvOptions& options)
      : plan_(detail::plan_spmv(space, a, {}, options)),
        // Under REPROSPARSE_CHECK, the plan itself would take a change for an error.
        alarm_(checks_every_call() ? nullptr : space.backend->alarm(space)) {
    if (!alarm_) {
      hash_ = detail::summarise(space, a).hash;
      return;
    }
    const CheckedPattern checked(space, name_of_blocks(a), matrix_of_blocks(a), Depth::offsets,
                                 Lifetime::call);
    check_ = {{a.offsets, a.offsets.size},
              {Indices(a.columns).from(checked.first_entry()), checked.pattern().nnz},
              nullptr};
    shares_ = allocate<std::uint64_t>(space, "ReproSparse::spmv::guard", check_.lanes() + 1,
                                      Lifetime::plan);
    check_.shares = shares_.as<std::uint64_t>();
    fill_indices(space, {check_.shares + check_.lanes(), true}, 1, 0);
    for_each(space, check_.lanes(), check_);
    check_.veto = reinterpret_cast<int*>(check_.shares + check_.lanes());
    check_.alarm = alarm_->flag();
  }

  bool try_apply(Space space, detail::SpmvOperands in) override {
    if (!alarm_) {
      if (detail::summarise(space, in.a).hash != hash_) {
        return false;
      }
      plan_->apply(space, in);
      return true;
    }
    for_each(space, check_.lanes(), check_);
    alarm_->mark(space);
    in.veto = check_.veto;
    plan_->apply(space, in);
    return !alarm_->is_raised_by_mark();
  }

  std::size_t memory_bytes() const override { return plan_->memory_bytes() + shares_.bytes; }

 private:
  std::unique_ptr<detail::SpmvState> plan_;
  std::unique_ptr<Alarm> alarm_;
  /// Where there is no alarm.
  std::uint64_t hash_ = 0;
  Buffer shares_;
  CheckIndices check_{};
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<GuardedSpmv> plan_guarded_spmv(Space space, const Matrix& a,
                                               const SpmvOptions& options) {
  if (space.backend->is_host()) {
    if (auto scatter = impl::host::plan_scatter(space, a, options)) {
      return scatter;
    }
  }
  return std::make_unique<impl::GuardedPlan>(space, a, options);
}

}  // namespace reprosparse::detail
