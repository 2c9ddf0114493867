#include "impl/distributed/items.hpp"

#include <cstdint>
#include <functional>

#include "impl/launch/launch.hpp"
#include "impl/runtime/owned.hpp"

namespace reprosparse::impl {
namespace {

template <class Word>
struct MoveItems {
  static constexpr const char* label = "ReproSparse::distributed::move_items";
  Word* out;
  Indices places;
  ItemSources in;
  Indices order;
  Index words;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const Index source = order.or_identity(i);
    const Word* const from =
        source < in.own_count
            ? static_cast<const Word*>(in.own) + source * words
            : static_cast<const Word*>(in.arrived) + (source - in.own_count) * words;
    Word* const to = out + places.or_identity(i) * words;
    to[0] = from[0];
    for (Index w = 1; w < words; ++w) {
      to[w] = from[w];
    }
  }
};

/// On a host, for items of one word and one narrow list. It gathered a transposed prolongator
/// over twice as fast as `MoveItems`, on an EPYC.
template <class Word>
void move_words(Space space, const MoveItems<Word>& move, Index count) {
  constexpr Index ahead = 128;
  host::Workers(space, count).run_ranges(move.label, count, [&](Range range, int /*worker*/) {
    const auto* const order = static_cast<const std::int32_t*>(move.order.data);
    const auto* const places = static_cast<const std::int32_t*>(move.places.data);
    const auto* const own = static_cast<const Word*>(move.in.own);
    const auto* const arrived = static_cast<const Word*>(move.in.arrived);
    const Index own_count = move.in.own_count;
    Word* const out = move.out;
    const auto source = [&](Index k) {
      return k < own_count ? own + k : arrived + (k - own_count);
    };
    if (order != nullptr) {
      for (Index i = range.begin; i < range.end; ++i) {
        __builtin_prefetch(source(order[smaller(i + ahead, count - 1)]));
        out[i] = *source(order[i]);
      }
    } else {
      for (Index i = range.begin; i < range.end; ++i) {
        __builtin_prefetch(out + places[smaller(i + ahead, count - 1)], 1);
        out[places[i]] = *source(i);
      }
    }
  });
}

}  // namespace

void move_items(Space space, void* out, Indices places, const ItemSources& in, Indices order,
                Index count, std::size_t bytes) {
  if (count == 0 || bytes == 0) {
    return;
  }
  const bool is_plain = places.data == nullptr && order.data == nullptr && count <= in.own_count;
  if (is_plain && space.backend->is_host()) {
    return space.backend->upload(space, out, in.own, count * bytes);
  }
  const auto move = [&](auto word) {
    using Word = decltype(word);
    const auto words = static_cast<Index>(bytes / sizeof(Word));
    if (space.backend->is_host() && words == 1 && !places.wide && !order.wide &&
        (places.data == nullptr) != (order.data == nullptr)) {
      return move_words(space, MoveItems<Word>{static_cast<Word*>(out), places, in, order, 1},
                        count);
    }
    for_each(space, is_plain ? count * words : count,
             MoveItems<Word>{static_cast<Word*>(out), places, is_plain ? ItemSources{in.own} : in,
                             order, is_plain ? 1 : words},
             count * words);
  };
  const auto bits = [](const void* address) { return reinterpret_cast<std::uintptr_t>(address); };
  (bytes | bits(out) | bits(in.own) | bits(in.arrived)) % 8 == 0 ? move(std::uint64_t{})
                                                                 : move(std::uint32_t{});
}

void look_up(Space space, Indices out, Index count, Indices table, Indices in) {
  if (table.data != nullptr) {
    gather_indices(space, out, count, table, in);
  } else if (out.data != in.data) {
    gather_indices(space, out, count, in);
  }
}

bool may_overlap(const Dense& x, const Dense& y) {
  const auto end = [](const Dense& v) { return item_at(v.data, span_of(v), size_of(v.scalar)); };
  return std::less<>()(x.data, end(y)) && std::less<>()(y.data, end(x));
}

}  // namespace reprosparse::impl
