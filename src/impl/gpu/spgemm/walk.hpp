// Walks a lane group through the products of one row of C, in the contract's order.
//
// A step is up to one product a lane, all from one entry of A. The lanes first look up the rows of
// B for a group's worth of entries, and then run several steps' loads ahead of their use.
#pragma once

#include <cstdint>

#include "impl/backend.hpp"
#include "impl/gpu/collectives.hpp"
#include "impl/gpu/tuning.hpp"

namespace reprosparse::impl::gpu {

/// The entries of B that one entry of A meets.
struct alignas(16) Span {
  Index begin;
  int length;
};

/// The patterns of A and B.
struct Factors {
  Indices a_offsets;
  Indices a_columns;
  Indices b_offsets;
  NarrowColumns b_columns;

  Factors(const Pattern& a, const Pattern& b)
      : a_offsets(a.offsets), a_columns(a.columns), b_offsets(b.offsets), b_columns(b.columns) {}

  REPROSPARSE_DEVICE Span span(Index a_entry) const {
    const Index row = a_columns[a_entry];
    const Index begin = b_offsets[row];
    return {begin, static_cast<int>(b_offsets[row + 1] - begin)};
  }
};

/// The value type of a walk over the patterns alone.
struct NoValue {};

/// A visitor has:
///   span(a_entry), factor(a_entry)   which entries of B to visit, and A's value
///   load(b_entry, product)           starts the loads for a product, numbered from the last
///   `advance` advance(products)                that many are done locate(loaded) finds its slot;
///   steps may overlap here add(slot, factor, loaded)        called by all lanes, step by step;
///   idle ones have `no_slot` gave_up()                        the same in all lanes; ends the walk
template <class Value, int Width>
struct Walk {
  Span spans[Width];
  Value factors[Width];

  template <class Group, class Visitor>
  REPROSPARSE_DEVICE void operator()(const Group& group, Index begin, Index end, Visitor& visitor) {
    for (Index first = begin; first < end && !visitor.gave_up(); first += Width) {
      Span span{0, 0};
      Value factor{};
      if (const Index entry = first + group.lane(); entry < end) {
        factor = visitor.factor(entry);
        span = visitor.span(entry);
      }
      const std::uint64_t filled = group.ballot(span.length > 0);
      if (span.length > 0) {
        spans[count_before(group, filled)] = span;
        factors[count_before(group, filled)] = factor;
      }
      group.sync();
      visit_spans(group, count_bits(filled), visitor);
      group.sync();  // All are done with the spans before the next ones replace them.
    }
  }

 private:
  template <class Group, class Visitor>
  REPROSPARSE_DEVICE void visit_spans(const Group& group, int count, Visitor& visitor) const {
    constexpr int steps = tuning::steps_ahead;
    int entry = 0;
    int done = 0;
    unsigned product = 0;
    while (entry < count) {
      decltype(visitor.load(0, 0)) loaded[steps] = {};
      int entries[steps];
      bool busy[steps];
      REPROSPARSE_UNROLL
      for (int s = 0; s < steps; ++s) {
        entries[s] = smaller(entry, count - 1);
        const Span span = spans[entries[s]];
        const int left = entry < count ? span.length - done : 0;
        busy[s] = group.lane() < left;
        if (busy[s]) {
          loaded[s] = visitor.load(span.begin + static_cast<unsigned>(done + group.lane()),
                                   product + group.lane());
        }
        product += smaller(left, Width);
        entry += left > Width ? 0 : 1;
        done = left > Width ? done + Width : 0;
      }
      int slots[steps];
      REPROSPARSE_UNROLL
      for (int s = 0; s < steps; ++s) {
        slots[s] = busy[s] ? visitor.locate(loaded[s]) : -1;
      }
      REPROSPARSE_UNROLL
      for (int s = 0; s < steps; ++s) {
        visitor.add(slots[s], factors[entries[s]], loaded[s]);
      }
      if (entry < count && visitor.gave_up()) {
        return;
      }
    }
    visitor.advance(product);
  }
};

/// Defaults for a visitor that walks whole rows of B, has no values and never gives up.
struct PatternVisitor {
  const Factors& factors;

  REPROSPARSE_DEVICE Span span(Index a_entry) const { return factors.span(a_entry); }
  REPROSPARSE_DEVICE NoValue factor(Index /*a_entry*/) const { return {}; }
  template <class Loaded>
  REPROSPARSE_DEVICE void add(int /*slot*/, NoValue /*factor*/, const Loaded& /*loaded*/) const {}
  REPROSPARSE_DEVICE void advance(unsigned /*products*/) const {}
  REPROSPARSE_DEVICE bool gave_up() const { return false; }
};

template <class Scalar>
struct Values {
  const Scalar* a;
  const Scalar* b;
  Scalar* c;
  bool b_has_duplicates;
};

/// An entry of B on its way: its value, and its column or the slot that was recorded for it.
template <class Scalar>
struct LoadedEntry {
  Scalar value;
  int key;
};

}  // namespace reprosparse::impl::gpu
