// Deals an SpMV's rows to the workers, with or without a plan.
#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "impl/ops/spmv/host/block_rows.hpp"
#include "impl/ops/spmv/host/loops.hpp"

namespace reprosparse::impl::host {
namespace {

constexpr const char* rows_label = "ReproSparse::spmv::rows";

Workers workers_for(Space space, const SpmvCall& call) {
  return {space, work_of(call.a) * call.y.cols};
}

void run_blocks(Space space, const SpmvCall& call) {
  const Workers workers(space, work_of(call.a) * call.blocks.entries() * call.y.cols);
  const Index tasks = workers.tasks(tasks_per_worker);
  workers.run("ReproSparse::spmv::block_rows", tasks, [call, tasks](Index task, int /*worker*/) {
    multiply_block_rows(call, rows_of(call.a, tasks, task));
  });
}

/// Adds these rows' terms of the call's dot, while y is still in the cache.
void add_to_dot(const SpmvCall& call, Range rows) {
  visit_scalar(call.y.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    add_exactly_to<ScalarTraits<Scalar>::parts>(
        call.dot.sums, rows,
        [w = Strided<const Scalar>(call.dot.w), y = Strided<const Scalar>(call.y)](Index row) {
          return multiply(conjugate_if(true, w(row, 0)), y(row, 0));
        });
  });
}

class EncodedKernel final : public SpmvKernel {
 public:
  EncodedKernel(Space space, const Pattern& a, const SpmvSetup& setup)
      : may_share_rows_(setup.longest_row > piece_terms) {
    const Workers workers(space, work_of(a));
    const Encoding encoding{size_of(setup.scalar), a.nnz >= least_windowed_entries};
    const Index per_worker = divide_up(work_of(a), workers.count() * segment_work);
    count_ = per_worker * workers.count();
    segments_ = allocate<Segment>(space, "ReproSparse::spmv::segments", count_ + 1, Lifetime::plan);
    auto* segments = segments_.as<Segment>();
    // Each segment is written where it is sure to fit, and then moved next to the one before.
    std::vector<std::size_t> starts(count_ + 1);
    segments[0] = {0, 0};
    for (Index s = 0; s < count_; ++s) {
      segments[s + 1].row = rows_of(a, count_, s).end;
      starts[s + 1] = starts[s] + room_for_code(a, rows_in(s), encoding);
    }
    constexpr const char* label = "ReproSparse::spmv::code";
    const Buffer draft = space.backend->allocate(space, label, starts.back(), Lifetime::call);
    workers.run("ReproSparse::spmv::encode", count_, [&](Index s, int /*worker*/) {
      segments[s + 1].code =
          encode_rows(a, rows_in(s), encoding, draft.as<std::byte>() + starts[s]);
    });
    for (Index s = 0; s < count_; ++s) {
      segments[s + 1].code += segments[s].code;
    }
    const std::size_t bytes = segments[count_].code;
    code_ = space.backend->allocate(space, label, bytes + code_padding, Lifetime::plan);
    std::memset(code_.as<std::byte>() + bytes, 0, code_padding);
    workers.run(label, count_, [&](Index s, int /*worker*/) {
      std::copy_n(draft.as<std::byte>() + starts[s], code_of(s + 1) - code_of(s), code_of(s));
    });
  }

  void apply(Space space, const SpmvCall& call) override {
    const SpmvLoops& loops = spmv_loops(call.y.scalar);
    const Workers workers = workers_for(space, call);
    if (workers.count() > count_ && call.dot.sums == nullptr) {
      return run_spmv({space}, call);
    }
    SharedRows shared(call.a, workers);
    workers.run(rows_label, count_, [this, call, &loops, &shared](Index s, int /*worker*/) {
      loops.spmv(call, rows_in(s), code_of(s), shared);
      if (call.dot.sums != nullptr) {
        add_to_dot(call, rows_in(s));
      }
    });
    shared.finish(workers, loops, call);
  }

  bool takes_dot() const override { return !may_share_rows_; }

  std::size_t memory_bytes() const override { return segments_.bytes + code_.bytes; }

 private:
  /// Where a task starts.
  struct Segment {
    Index row;
    std::size_t code;
  };

  Range rows_in(Index s) const {
    return {segments_.as<Segment>()[s].row, segments_.as<Segment>()[s + 1].row};
  }
  std::byte* code_of(Index s) const {
    return code_.as<std::byte>() + segments_.as<Segment>()[s].code;
  }

  bool may_share_rows_;
  Index count_ = 0;
  Buffer segments_;
  Buffer code_;
};

}  // namespace

void run_spmv(const Launcher& launcher, const SpmvCall& call) {
  if (call.blocks.exist()) {
    return run_blocks(launcher.space, call);
  }
  const SpmvLoops& loops = spmv_loops(call.y.scalar);
  const Workers workers = workers_for(launcher.space, call);
  const Index tasks = workers.tasks(tasks_per_worker);
  SharedRows shared(call.a, workers);
  workers.run(rows_label, tasks, [call, tasks, &loops, &shared](Index task, int /*worker*/) {
    loops.spmv(call, rows_of(call.a, tasks, task), nullptr, shared);
  });
  shared.finish(workers, loops, call);
}

std::unique_ptr<SpmvKernel> plan_spmv(const Launcher& launcher, const Pattern& a,
                                      const SpmvSetup& setup) {
  current_instruction_set();  // Reports a wrong REPROSPARSE_CPU_ISA before the first product.
  if (setup.blocks.exist() || a.nnz < least_encoded_entries || a.cols > largest_int32) {
    return nullptr;
  }
  return std::make_unique<EncodedKernel>(launcher.space, a, setup);
}

}  // namespace reprosparse::impl::host
