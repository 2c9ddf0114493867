// The network of a Teuchos communicator.
#pragma once

#include <Teuchos_Comm.hpp>
#include <cstdint>

#include "reprosparse/detail/ops/distributed.hpp"

namespace reprosparse::tpetra::detail {

using Comm = Teuchos::Comm<int>;
using reprosparse::detail::attempt;
using reprosparse::detail::Network;
using reprosparse::detail::NetworkPointer;

/// The first call for a communicator is collective.
NetworkPointer network_of_comm(const Comm& comm);
/// Of a map, a matrix or anything else with a communicator.
template <class Object>
NetworkPointer network_of(const Object& object) {
  return network_of_comm(*object.getComm());
}
/// Of this rank alone.
NetworkPointer lone_network();

/// The number of the next random column of this global length on a communicator. It is not
/// collective. Each length has its own, since one rank alone may draw a small replicated vector.
std::int64_t& draws_of(const Comm& comm, std::int64_t length);

}  // namespace reprosparse::tpetra::detail
