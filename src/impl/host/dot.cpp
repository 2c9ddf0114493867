#include <cstring>
#include <mutex>

#include "impl/host/loops.hpp"

namespace reprosparse::impl::host {

void HostBackend::dot(Space space, const Dense& x, const Dense& y, std::int64_t* words) const {
  const SpmvLoops& loops = *loops_for(x.scalar).spmv;
  ExactSum all{};
  std::mutex mutex;
  Workers(space, x.rows).run_ranges("ReproSparse::dot", x.rows, [&](Range range, int /*worker*/) {
    const ExactSum sum = loops.dot(x, y, range);
    const std::lock_guard<std::mutex> lock(mutex);
    all.merge(sum);
  });
  static_assert(sizeof(all) == detail::exact_sum_words * sizeof(std::int64_t));
  std::memcpy(words, &all, sizeof(all));
}

}  // namespace reprosparse::impl::host
