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
    for_each(space, is_plain ? count * words : count,
             MoveItems<Word>{static_cast<Word*>(out), places, is_plain ? ItemSources{in.own} : in,
                             order, is_plain ? 1 : words},
             count * words);
  };
  const auto bits = [](const void* address) { return reinterpret_cast<std::uintptr_t>(address); };
  (bytes | bits(out) | bits(in.own) | bits(in.arrived)) % 8 == 0 ? move(std::uint64_t{})
                                                                 : move(std::uint32_t{});
}

bool may_overlap(const Dense& x, const Dense& y) {
  const auto end = [](const Dense& v) { return item_at(v.data, span_of(v), size_of(v.scalar)); };
  return std::less<>()(x.data, end(y)) && std::less<>()(y.data, end(x));
}

}  // namespace reprosparse::impl
