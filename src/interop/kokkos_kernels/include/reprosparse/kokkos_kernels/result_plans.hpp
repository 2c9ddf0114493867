// What a handle keeps between the phases of an operation that makes a matrix from two others.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>

#include "reprosparse/kokkos_kernels/operands.hpp"
#include "reprosparse/kokkos_kernels/pattern_watch.hpp"

namespace reprosparse::kokkos_kernels::detail {

struct Phase {
  /// For the error that a result does not have the size that the symbolic phase found.
  const char* call;
  const char* advice;
  /// Kokkos Kernels' SpGEMM wants the same patterns on each call. Its SpAdd lets them change while
  /// C's offsets hold.
  bool has_fixed_patterns = true;
};

/// The symbolic phase builds a `Plan`. A numeric phase may need one of the `Others` in its place.
template <class Plan, class... Others>
class ResultPlans {
 public:
  /// Writes the result's offsets, fences, and returns its entries.
  template <class Exec, class A, class B, class Offsets>
  std::int64_t symbolic(const Exec& exec, const A& a, const B& b, const Offsets& c_offsets) {
    const auto offsets = first(c_offsets, a.rows + 1);
    if (holds<Plan>(a) && a_.matches(exec, a) && b_.matches(exec, b)) {
      std::get<Plan>(plan_).write_offsets(exec, offsets);
    } else {
      Plan plan(exec, a, b);
      plan.write_offsets(exec, offsets);
      keep(std::move(plan), exec, a, b);
    }
    written_columns_ = nullptr;
    exec.fence("ReproSparse::kokkos_kernels::symbolic");
    return std::get<Plan>(plan_).nnz();
  }

  /// Runs a `Wanted` on the operands, among which are A and B. Returns whether it wrote C's values
  /// alone, since C has the columns that it wrote last.
  template <class Wanted, class Exec, class A, class B, class C, class... Operands>
  bool numeric(const Phase& phase, const Exec& exec, const A& a, const B& b, const C& c,
               std::uint64_t nnz, const Operands&... operands) {
    if (!holds<Wanted>(a) || is_stale(phase, a_, exec, a) || is_stale(phase, b_, exec, b)) {
      Wanted plan(exec, a, b);
      if (static_cast<std::uint64_t>(plan.nnz()) != nnz) {
        throw Error(std::string(phase.call) + ": the result has " + std::to_string(plan.nnz()) +
                    " entries, but the symbolic phase found " + std::to_string(nnz) + "; " +
                    phase.advice);
      }
      keep(std::move(plan), exec, a, b);
    }
    // Unmanaged columns might have been freed and allocated anew at the same address.
    if (phase.has_fixed_patterns && c.columns.use_count() > 0 &&
        c.columns.data() == written_columns_) {
      std::get<Wanted>(plan_).numeric(exec, operands..., c);
      return true;
    }
    std::get<Wanted>(plan_).numeric_into(exec, operands..., c);
    written_columns_ = c.columns.data();
    return false;
  }

 private:
  template <class A>
  static int block_of(const A& a) {
    return reprosparse::detail::BlockSize<A>::of(a).first;
  }

  template <class Wanted, class A>
  bool holds(const A& a) const {
    return std::holds_alternative<Wanted>(plan_) && block_of(a) == block_;
  }

  /// Where the patterns are fixed, the plan itself checks other arrays.
  template <class Exec, class A>
  static bool is_stale(const Phase& phase, const PatternWatch& watch, const Exec& exec,
                       const A& a) {
    return (!phase.has_fixed_patterns || watch.has_arrays_of(a)) && !watch.matches(exec, a);
  }

  template <class Wanted, class Exec, class A, class B>
  void keep(Wanted plan, const Exec& exec, const A& a, const B& b) {
    const PatternWatch of_a(exec, a);
    b_ = of_a.has_arrays_of(b) ? of_a : PatternWatch(exec, b);
    a_ = of_a;
    plan_ = std::move(plan);
    block_ = block_of(a);
    written_columns_ = nullptr;
  }

  std::variant<std::monostate, Plan, Others...> plan_;
  int block_ = 1;
  PatternWatch a_;
  PatternWatch b_;
  /// The plan still shares them.
  const void* written_columns_ = nullptr;
};

}  // namespace reprosparse::kokkos_kernels::detail
