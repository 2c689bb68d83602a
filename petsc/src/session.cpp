#include <sumfact/petsc/session.hpp>

#include <iostream>
#include <vector>

#include "device.hpp"

namespace sumfact::petsc {

int run(int argc, char** argv, const std::function<int()>& program) {
  if (PetscInitialize(&argc, &argv, nullptr, nullptr) != 0) {
    return 1;
  }
  int status = 1;
  try {
    std::string device = detail::text("--kokkos-device-id=", detail::device_of_petsc());
    std::vector<char*> arguments(argv, argv + argc);
    arguments.insert(arguments.end(), {device.data(), nullptr});
    int count = argc + (detail::is_host<Exec> ? 0 : 1);
    const Kokkos::ScopeGuard kokkos(count, arguments.data());
    status = program();
  } catch (const Error& fault) {
    if (detail::rank_in(PETSC_COMM_WORLD) == 0) {
      std::cerr << fault.what() << '\n';
    }
  } catch (const std::exception& fault) {
    std::cerr << detail::text("On rank ", detail::rank_in(PETSC_COMM_WORLD), ": ", fault.what(),
                              '\n');
    MPI_Abort(PETSC_COMM_WORLD, 1);
  }
  return PetscFinalize() == 0 ? status : 1;
}

}  // namespace sumfact::petsc
