// All that differs between PETSc on hosts, on NVIDIA's GPUs and on AMD's.
#pragma once

#include <petscmat.h>

#include <sumfact/detail/spaces.hpp>

#include "errors.hpp"

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#include <petscdevice.h>
#define SUMFACT_PETSC_ON_GPU
#endif

namespace sumfact::detail {

static_assert(std::is_same_v<PetscScalar, double>, "sumfact: PETSc must have real doubles");

#if defined(KOKKOS_ENABLE_CUDA)
inline constexpr VecType vector_type = VECCUDA;
inline constexpr MatType matrix_type = MATAIJCUSPARSE;
using GpuStream = cudaStream_t;
#elif defined(KOKKOS_ENABLE_HIP)
inline constexpr VecType vector_type = VECHIP;
inline constexpr MatType matrix_type = MATAIJHIPSPARSE;
using GpuStream = hipStream_t;
#else
inline constexpr VecType vector_type = VECSTANDARD;
inline constexpr MatType matrix_type = MATAIJ;
#endif

/// The GPU that PETSc has chosen for this rank, or 0.
inline int device_of_petsc() {
  PetscInt number = 0;
#if defined(SUMFACT_PETSC_ON_GPU)
  PetscDeviceContext context = nullptr;
  PetscDevice device = nullptr;
  check(PetscDeviceContextGetCurrentContext(&context));
  check(PetscDeviceContextGetDevice(context, &device));
  check(PetscDeviceGetDeviceId(device, &number));
#endif
  return static_cast<int>(number);
}

/// On PETSc's own stream, kernels need no fence to take turns with its work on Vecs.
inline petsc::Exec instance_of_petsc() {
#if defined(SUMFACT_PETSC_ON_GPU)
  if (device_of_petsc() != device_of(petsc::Exec())) {
    refuse("petsc::Mesh", "expected PETSc and Kokkos on one GPU, got devices ", device_of_petsc(),
           " and ", device_of(petsc::Exec()), ". petsc::run sees to that");
  }
  PetscDeviceContext context = nullptr;
  void* stream = nullptr;
  check(PetscDeviceContextGetCurrentContext(&context));
  check(PetscDeviceContextGetStreamHandle(context, &stream));
  return petsc::Exec(*static_cast<GpuStream*>(stream));
#else
  return {};
#endif
}

/// What PetscSF calls the memory of Kokkos's Views.
inline constexpr PetscMemType memory_type =
#if defined(KOKKOS_ENABLE_CUDA)
    PETSC_MEMTYPE_CUDA;
#elif defined(KOKKOS_ENABLE_HIP)
    PETSC_MEMTYPE_HIP;
#else
    PETSC_MEMTYPE_HOST;
#endif

}  // namespace sumfact::detail
