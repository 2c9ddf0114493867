// What a back end provides. The code in core/ checks the arguments, handles the empty cases and
// reduces every operation of the API to these calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "impl/operands.hpp"
#include "impl/steps.hpp"
#include "impl/tallies.hpp"
#include "reprosparse/detail/core.hpp"

namespace reprosparse::impl {

using detail::Lifetime;

/// Uninitialised memory of a back end, aligned to at least 16 bytes.
struct Buffer {
  std::shared_ptr<void> memory;
  std::size_t bytes = 0;

  template <class T>
  T* as() const {
    return static_cast<T*>(memory.get());
  }
};

/// An index array that the library owns.
struct IndexBuffer {
  Buffer buffer;
  bool wide = false;

  Indices view() const { return {buffer.memory.get(), wide}; }
};

/// y = alpha * A * x + beta * y, where alpha is not 0 and neither A's arrays nor y are empty.
/// With no plan, A's offsets may start above 0; on a device, they may also end before `a.nnz`.
struct SpmvCall {
  Pattern a;
  const void* values = nullptr;
  /// If present, entry k's value is `values[value_order[k]]`.
  Indices value_order;
  bool conjugate = false;
  Summation summation = Summation::ordered;
  Number alpha;
  Number beta;
  Dense x;
  Dense y;
};

struct SpmvSetup {
  ScalarKind scalar = ScalarKind::real64;
  SpmvOptions options;
  Index longest_row = 0;
};

/// A back end's analysis of one pattern. A call brings that pattern, though maybe in other arrays.
class SpmvKernel {
 public:
  virtual ~SpmvKernel() = default;
  /// Neither allocates nor fences.
  virtual void apply(Space space, const SpmvCall& call) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

/// C = A * B. Neither factor is empty, B's rows are sorted, and B has fewer than 2^31 columns.
/// C's offsets are those of the kernel.
struct SpgemmCall {
  ScalarKind scalar = ScalarKind::real64;
  Pattern a;
  Pattern b;
  Pattern c;
  const void* a_values = nullptr;
  const void* b_values = nullptr;
  void* c_values = nullptr;
  /// If the setup `smooths`.
  Smoother smoother = {};
};

struct SpgemmSetup {
  ScalarKind scalar = ScalarKind::real64;
  bool b_has_duplicates = false;
  Index longest_a_row = 0;
  Index longest_b_row = 0;
  Lifetime lifetime = Lifetime::plan;
  /// The left factor is not A, but the Jacobi smoother of A.
  bool smooths = false;
};

/// A back end's symbolic phase. `fill` and `refresh` allocate all they need before they write.
class SpgemmKernel {
 public:
  virtual ~SpgemmKernel() = default;
  virtual Index nnz() const = 0;
  virtual Indices offsets() const = 0;
  /// Writes C's columns and values.
  virtual void fill(Space space, const SpgemmCall& call) = 0;
  /// Writes C's values, given its columns. It may keep up to `budget` bytes to go faster next time.
  virtual void refresh(Space space, const SpgemmCall& call, std::size_t budget) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

/// Keys in rising order, and for each the position that it came from.
struct Sorted {
  IndexBuffer keys;
  IndexBuffer order;
};

/// Writes the offsets and columns of `out`, the transpose of a pattern that has entries. Each of
/// its rows lists the entries by rising original row, then in stored order.
struct TransposeCall {
  Pattern a;
  Pattern out;
  /// If present, the values are moved too.
  const void* values = nullptr;
  void* out_values = nullptr;
  ScalarKind scalar = ScalarKind::real64;
  bool conjugate = false;
};

/// What `reprosparse info` tells about a back end.
struct BackendInfo {
  /// The device's name, or the CPU instruction set in use.
  std::string device;
  /// Such as "sm_90" or "gfx90a:xnack-"; empty on a host.
  std::string architecture;
  /// Lanes of a warp or wavefront; 0 on a host.
  int lanes = 0;
  bool independent_threads = false;
  /// Threads that a host instance runs; 0 on a GPU.
  int threads = 0;
};

/// Stateless; the instance travels in `Space`. Work is queued on that instance in call order.
class Backend {
 public:
  virtual ~Backend() = default;

  /// "serial", "openmp", "cuda" or "hip".
  virtual const char* name() const = 0;
  virtual BackendInfo info(Space space) const = 0;
  /// Whether each call has done its work when it returns, so that no result costs a fence.
  virtual bool is_synchronous() const = 0;

  /// Throws `OutOfMemory`. A buffer of `Lifetime::call` must go before the call returns; work that
  /// is already queued can still use it.
  virtual Buffer allocate(Space space, const char* label, std::size_t bytes,
                          Lifetime lifetime) const = 0;
  /// Copies between the host and the back end, either way, and waits for it.
  virtual void copy(Space space, void* to, const void* from, std::size_t bytes) const = 0;
  virtual void fence(Space space) const = 0;

  /// Calls `step(i)` for every i below `count`, in any order.
  virtual void for_each(Space space, Index count, const Step& step) const = 0;
  /// Calls `tally(i, totals)` for every i below `count`, joins the totals and waits for them.
  virtual Totals total(Space space, Index count, const Tally& tally) const = 0;
  /// Replaces `count` numbers by their exclusive prefix sums. The array has one more element,
  /// which gets the total. Returns that total.
  virtual Index prefix_sums(Space space, Indices numbers, Index count) const = 0;
  /// A stable sort of `count` > 0 keys in [0, bound).
  virtual Sorted sort(Space space, Indices keys, Index count, Index bound,
                      Lifetime lifetime) const = 0;
  /// Unless it moves the values, returns the entry that each of the transpose's comes from.
  virtual IndexBuffer transpose(Space space, const TransposeCall& call,
                                Lifetime lifetime) const = 0;

  virtual void spmv(Space space, const SpmvCall& call) const = 0;
  virtual std::unique_ptr<SpmvKernel> plan_spmv(Space space, const Pattern& a,
                                                const SpmvSetup& setup) const = 0;
  virtual std::unique_ptr<SpgemmKernel> plan_spgemm(Space space, const Pattern& a, const Pattern& b,
                                                    const SpgemmSetup& setup) const = 0;
  /// Whether `plan_spgemm` takes a setup that `smooths`, for factors with rows this long.
  virtual bool forms_smoother(Index longest_a_row, Index longest_b_row) const = 0;
  /// Sets two `LongAccumulator`s on the host, for the real and the imaginary part, to the sum of
  /// conj(x[i]) * y[i]. The vectors are not empty.
  virtual void dot(Space space, const Dense& x, const Dense& y, std::int64_t* words) const = 0;
};

/// The default instance of each back end that was built: serial, openmp, then the GPU.
/// Kokkos must be initialised.
std::vector<Space> default_spaces();

/// `count` elements of `size` bytes. A total that would wrap around is out of memory too.
inline Buffer allocate(Space space, const char* label, Index count, std::size_t size,
                       Lifetime lifetime) {
  constexpr std::size_t most_bytes = std::numeric_limits<std::ptrdiff_t>::max();
  if (static_cast<std::size_t>(count) > most_bytes / size) {
    throw OutOfMemory(label, most_bytes);
  }
  return space.backend->allocate(space, label, static_cast<std::size_t>(count) * size, lifetime);
}

template <class T>
Buffer allocate(Space space, const char* label, Index count, Lifetime lifetime) {
  return allocate(space, label, count, sizeof(T), lifetime);
}

/// `count` indices, just wide enough for values up to `largest`.
inline IndexBuffer allocate_indices(Space space, const char* label, Index count, Index largest,
                                    Lifetime lifetime) {
  const bool wide = largest > largest_int32;
  return {allocate(space, label, count, wide ? 8 : 4, lifetime), wide};
}

template <class T>
T read(Space space, const T* address) {
  T value{};
  space.backend->copy(space, &value, address, sizeof(T));
  return value;
}

inline Index read(Space space, Indices array, Index i) {
  return array.wide ? read(space, static_cast<const std::int64_t*>(array.data) + i)
                    : read(space, static_cast<const std::int32_t*>(array.data) + i);
}

}  // namespace reprosparse::impl
