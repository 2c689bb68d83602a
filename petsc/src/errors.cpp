#include "errors.hpp"

#include <utility>

namespace sumfact {
namespace detail {
namespace {

thread_local std::exception_ptr callback_fault;

using Kept = std::shared_ptr<void>;

}  // namespace

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

std::int64_t over_ranks(MPI_Comm comm, std::int64_t own, MPI_Op join) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_INT64_T, join, comm);
  return own;
}

std::int64_t sum_before(MPI_Comm comm, std::int64_t own) {
  std::int64_t with_own = 0;
  MPI_Scan(&own, &with_own, 1, MPI_INT64_T, MPI_SUM, comm);
  return with_own - own;
}

void broadcast(MPI_Comm comm, int root, std::string& message) {
  auto length = static_cast<int>(message.size());
  MPI_Bcast(&length, 1, MPI_INT, root, comm);
  message.resize(length);
  MPI_Bcast(message.data(), length, MPI_CHAR, root, comm);
}

void together(MPI_Comm comm, const std::function<void()>& work) {
  std::string message;
  int failed = size_of(comm);
  try {
    work();
  } catch (const std::exception& fault) {
    message = fault.what();
    failed = rank_in(comm);
  }
  failed = static_cast<int>(over_ranks(comm, failed, MPI_MIN));
  if (failed < size_of(comm)) {
    broadcast(comm, failed, message);
    throw petsc::Error(message);
  }
}

PetscErrorCode in_callback(const std::function<void()>& body) {
  try {
    body();
    return static_cast<PetscErrorCode>(0);
  } catch (const std::exception& fault) {
    callback_fault = std::current_exception();
    return PetscError(PETSC_COMM_SELF, __LINE__, "sumfact", __FILE__, PETSC_ERR_LIB,
                      PETSC_ERROR_INITIAL, "%s", fault.what());
  }
}

void* keep_with(void* object, const char* name, std::shared_ptr<void> value) {
  void* const place = value.get();
  Handle<PetscContainer> container;
  check(PetscContainerCreate(PETSC_COMM_SELF, container.out()));
  check(PetscContainerSetPointer(container, new Kept(std::move(value))));
#if PETSC_VERSION_GE(3, 23, 0)
  check(PetscContainerSetCtxDestroy(container, [](auto kept) {
    delete *reinterpret_cast<Kept**>(kept);
    return PETSC_SUCCESS;
  }));
#else
  check(PetscContainerSetUserDestroy(container, [](void* kept) {
    delete static_cast<Kept*>(kept);
    return static_cast<PetscErrorCode>(0);
  }));
#endif
  check(PetscObjectCompose(static_cast<PetscObject>(object), name,
                           reinterpret_cast<PetscObject>(PetscContainer{container})));
  return place;
}

}  // namespace detail

void petsc::check(PetscErrorCode code) {
  if (code == 0) {
    return;
  }
  if (const auto fault = std::exchange(detail::callback_fault, nullptr);
      fault && code == PETSC_ERR_LIB) {
    std::rethrow_exception(fault);
  }
  const char* kind = nullptr;
#if PETSC_VERSION_GE(3, 25, 0)
  const char* cause = nullptr;
#else
  char* cause = nullptr;
#endif
  static_cast<void>(PetscErrorMessage(code, &kind, &cause));
  const char* const message = cause != nullptr && *cause != 0 ? cause : kind;
  throw std::runtime_error(
      detail::text("PETSc: ", message == nullptr ? "an unknown error" : message));
}

}  // namespace sumfact
