// Ties an object's life to a handle of Kokkos Kernels, which has no slot for a third party.
#pragma once

#include <Kokkos_Core.hpp>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>

namespace reprosparse::kokkos_kernels::detail {

template <class T>
struct AttachmentOwner {
  std::unique_ptr<T> object;
  void destroy_shared_allocation() { object.reset(); }
};

/// The `T` in a View that the handle keeps but the hooks do not need, made on first use. The View
/// is given an allocation record whose deleter destroys the object. A slot takes one type only.
template <class T, class Slot>
T& attachment(Slot& slot) {
  constexpr const char* label = "ReproSparse::plans";
  if (slot.data() == nullptr || slot.label() != label) {
    using Record = Kokkos::Impl::SharedAllocationRecord<Kokkos::HostSpace, AttachmentOwner<T>>;
    auto object = std::make_unique<T>();
    // An empty View, so nothing reads through this address.
    const Slot borrowed(reinterpret_cast<typename Slot::pointer_type>(object.get()), 0);
    Record* record = Record::allocate(Kokkos::HostSpace(), label, 1);
    record->m_destroy.object = std::move(object);
    Kokkos::Impl::SharedAllocationTracker tracker;
    tracker.assign_allocated_record_to_uninitialized(record);
#if KOKKOS_VERSION < 40700 || defined(KOKKOS_ENABLE_IMPL_VIEW_LEGACY)
    slot = Slot(tracker, borrowed.impl_map());
#else
    slot = Slot(typename Slot::data_handle_type(tracker, borrowed.data()), borrowed.mapping());
#endif
  }
  return *reinterpret_cast<T*>(slot.data());
}

/// For the handles whose Views cannot be set. It shares one of them, and takes the handle for gone
/// once nothing else does. The object then goes at a later call, or at `Kokkos::finalize`.
class Companions {
 public:
  template <class T, class View>
  static T& of(const View& view) {
    static Companions& all = instance();
    const std::lock_guard lock(all.mutex_);
    auto& entries = all.entries_;
    const bool is_new = entries.count(view.data()) == 0;
    if (is_new || entries.size() <= always_swept) {
      for (auto entry = entries.begin(); entry != entries.end();) {
        entry = entry->second.is_orphan() ? entries.erase(entry) : std::next(entry);
      }
    }
    if (is_new) {
      entries[view.data()] = {std::make_shared<T>(), [view] { return view.use_count() == 1; }};
    }
    return *static_cast<T*>(entries[view.data()].object.get());
  }

 private:
  /// With more handles than this, a search for those that are gone would slow each solve.
  static constexpr std::size_t always_swept = 32;

  struct Entry {
    std::shared_ptr<void> object;
    std::function<bool()> is_orphan;
  };

  static Companions& instance() {
    static Companions all;
    return all;
  }

  Companions() {
    Kokkos::push_finalize_hook([this] { entries_.clear(); });
  }

  std::mutex mutex_;
  std::map<const void*, Entry> entries_;
};

}  // namespace reprosparse::kokkos_kernels::detail
