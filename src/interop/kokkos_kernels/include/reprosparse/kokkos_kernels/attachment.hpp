// Ties an object's life to a Kokkos Kernels SpGEMM handle.
//
// The handle has no slot for a third party, but it has a public View that Kokkos Kernels never
// uses. That View is given an allocation record whose deleter destroys the object.
#pragma once

#include <Kokkos_Core.hpp>
#include <memory>

namespace reprosparse::kokkos_kernels::detail {

template <class T>
struct AttachmentOwner {
  std::unique_ptr<T> object;
  void destroy_shared_allocation() { object.reset(); }
};

/// The handle's `T`, made on first use. A handle takes one type only.
template <class T, class SpgemmHandle>
T& attachment(SpgemmHandle& handle) {
  auto& slot = handle.persistent_c_xadj;
  using Slot = std::remove_reference_t<decltype(slot)>;
  if (slot.data() == nullptr) {
    using Record = Kokkos::Impl::SharedAllocationRecord<Kokkos::HostSpace, AttachmentOwner<T>>;
    auto object = std::make_unique<T>();
    // An empty View, so nothing reads through this address.
    const Slot borrowed(reinterpret_cast<int*>(object.get()), 0);
    Record* record = Record::allocate(Kokkos::HostSpace(), "ReproSparse::kokkos_kernels::plans", 1);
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

}  // namespace reprosparse::kokkos_kernels::detail
