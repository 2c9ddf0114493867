#include "impl/ops/spmv/host/shared_rows.hpp"

#include <mutex>

#include "impl/ops/spmv/host/loops.hpp"

namespace reprosparse::impl::host {
namespace {

/// The elements of y that one parallel region computes. Their partial sums fit on the stack.
template <class Scalar>
class Round {
 public:
  Round(const Workers& workers, const SpmvLoops& loops, const SpmvCall& call)
      : workers_(workers), loops_(loops), call_(call) {}

  void add(Index row, Index column) {
    const Range entries{call_.a.offsets[row], call_.a.offsets[row + 1]};
    const Index terms = entries.end - entries.begin;
    const Index piece = branch_terms(terms);
    if (count_ == most_elements) {
      run();
    }
    elements_[count_++] = {
        row, column, entries, piece, {pieces_, pieces_ + divide_up(terms, piece)}};
    pieces_ = elements_[count_ - 1].pieces.end;
    if (pieces_ + chunk_terms > most_pieces) {
      run();
    }
  }

  void run() {
    if (call_.summation == Summation::exact) {
      run_exact();
    } else {
      run_ordered();
    }
    count_ = 0;
    pieces_ = 0;
  }

 private:
  static constexpr int most_elements = 32;
  static constexpr int most_pieces = 2048;

  struct Element {
    Index row;
    Index column;
    Range entries;
    Index piece_size;
    Range pieces;
  };

  /// Calls `body(element's number, piece, entries)`.
  template <class Body>
  void for_each_piece(const Body& body) const {
    workers_.run("ReproSparse::spmv::shared_rows", pieces_, [&](Index piece, int /*worker*/) {
      int e = 0;
      while (piece >= elements_[e].pieces.end) {
        ++e;
      }
      const Element& element = elements_[e];
      const Index begin =
          element.entries.begin + (piece - element.pieces.begin) * element.piece_size;
      body(e, piece, Range{begin, smaller(begin + element.piece_size, element.entries.end)});
    });
  }

  void run_ordered() const {
    Scalar sums[most_pieces];
    for_each_piece([&](int e, Index piece, Range entries) {
      sums[piece] = bit_cast<Scalar>(loops_.ordered_sum(call_, entries, elements_[e].column));
    });
    for (int e = 0; e < count_; ++e) {
      ChunkSum<Scalar> root;
      for (Index piece = elements_[e].pieces.begin; piece < elements_[e].pieces.end; ++piece) {
        root.add(sums[piece]);
      }
      store(elements_[e], root.sum());
    }
  }

  void run_exact() const {
    ExactSum sums[most_elements] = {};
    std::mutex mutex;
    for_each_piece([&](int e, Index /*piece*/, Range entries) {
      const ExactSum sum = loops_.exact_sum(call_, entries, elements_[e].column);
      const std::lock_guard<std::mutex> lock(mutex);
      sums[e].merge(sum);
    });
    for (int e = 0; e < count_; ++e) {
      store(elements_[e], sums[e].template round<Scalar>());
    }
  }

  void store(const Element& element, Scalar sum) const {
    LastStep<Scalar>{call_}(element.row, element.column, sum);
  }

  const Workers& workers_;
  const SpmvLoops& loops_;
  const SpmvCall& call_;
  Element elements_[most_elements] = {};
  int count_ = 0;
  Index pieces_ = 0;
};

}  // namespace

void SharedRows::finish(const Workers& workers, const SpmvLoops& loops,
                        const SpmvCall& call) const {
  const int count = smaller(count_.load(), capacity);
  if (count == 0) {
    return;
  }
  const FloatEnvironment environment;
  visit_scalar(call.y.scalar, [&](auto zero) {
    Round<decltype(zero)> round(workers, loops, call);
    for (int i = 0; i < count; ++i) {
      for (Index column = 0; column < call.y.cols; ++column) {
        round.add(rows_[i], column);
      }
    }
    round.run();
  });
}

}  // namespace reprosparse::impl::host
