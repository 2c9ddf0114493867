#include "traffic.hpp"

#include <mpi.h>

#include <utility>

namespace {

reprosparse::perf::Traffic traffic;

std::int64_t bytes(int count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  return std::int64_t{count} * size;
}

void count_message(int count, MPI_Datatype type) {
  ++traffic.messages;
  traffic.message_bytes += bytes(count, type);
}

}  // namespace

reprosparse::perf::Traffic reprosparse::perf::take_traffic() { return std::exchange(traffic, {}); }

int MPI_Send(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  count_message(count, datatype);
  return PMPI_Send(buf, count, datatype, dest, tag, comm);
}

int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request* request) {
  count_message(count, datatype);
  return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  ++traffic.allreduces;
  traffic.allreduce_bytes += bytes(count, datatype);
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}
