// All that differs between Kokkos's backends, and between its versions from 3.4 to 5.2.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

#include <Kokkos_Core.hpp>

namespace sumfact::detail {

#if defined(KOKKOS_ENABLE_CUDA)
#define SUMFACT_DEVICE_SPACE Kokkos::Cuda
#elif defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40000
#define SUMFACT_DEVICE_SPACE Kokkos::HIP
#elif defined(KOKKOS_ENABLE_HIP)
#define SUMFACT_DEVICE_SPACE Kokkos::Experimental::HIP
#elif defined(KOKKOS_ENABLE_SYCL) || defined(KOKKOS_ENABLE_OPENMPTARGET) || \
    defined(KOKKOS_ENABLE_OPENACC)
#define SUMFACT_DEVICE_SPACE Kokkos::DefaultExecutionSpace
#endif

// Kokkos enables at most one device space, one threaded host space, and Serial.
#if defined(SUMFACT_DEVICE_SPACE)
#define SUMFACT_WITH_DEVICE(apply) apply(SUMFACT_DEVICE_SPACE)
#else
#define SUMFACT_WITH_DEVICE(apply)
#endif

#if defined(KOKKOS_ENABLE_SERIAL) &&                                    \
    (defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS) || \
     defined(KOKKOS_ENABLE_HPX))
#define SUMFACT_WITH_SERIAL(apply) apply(Kokkos::Serial)
#else
#define SUMFACT_WITH_SERIAL(apply)
#endif

/// Expands `apply(Space)` for each enabled execution space.
#define SUMFACT_FOR_EACH_SPACE(apply) \
  SUMFACT_WITH_DEVICE(apply) SUMFACT_WITH_SERIAL(apply) apply(Kokkos::DefaultHostExecutionSpace)

template <class Exec>
inline constexpr bool is_host = std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;

template <class Exec>
inline constexpr bool is_nvidia =
#if defined(KOKKOS_ENABLE_CUDA)
    !is_host<Exec>;
#else
    false;
#endif

/// The GPU that an instance runs on, or 0.
template <class Exec>
int device_of([[maybe_unused]] const Exec& exec) {
  if constexpr (!is_host<Exec>) {
#if defined(KOKKOS_ENABLE_CUDA)
    return exec.cuda_device();
#elif defined(KOKKOS_ENABLE_HIP)
    return exec.hip_device();
#endif
  }
  return 0;
}

/// An instance's stream, or null.
template <class Exec>
void* stream_of([[maybe_unused]] const Exec& exec) {
  if constexpr (!is_host<Exec>) {
#if defined(KOKKOS_ENABLE_CUDA)
    return exec.cuda_stream();
#elif defined(KOKKOS_ENABLE_HIP)
    return exec.hip_stream();
#endif
  }
  return nullptr;
}

template <class Exec>
void fence(const Exec& exec, [[maybe_unused]] const std::string& label) {
#if KOKKOS_VERSION >= 30500
  exec.fence(label);
#else
  exec.fence();
#endif
}

/// Uninitialized, in the memory of the instance's device.
template <class T, class Exec>
Kokkos::View<T*, typename Exec::memory_space> allocate([[maybe_unused]] const Exec& exec,
                                                       const std::string& label, std::size_t size) {
  using View = Kokkos::View<T*, typename Exec::memory_space>;
#if KOKKOS_VERSION >= 30700
  return View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), size);
#else
  return View(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
#endif
}

/// A league of teams, launched with the functor in the kernel's arguments. Through constant memory,
/// a launch would block the host and break stream capture.
template <class Exec, class Bounds>
auto light_policy(const Exec& exec, int teams, int threads, int scratch_level, int scratch_bytes) {
  Kokkos::TeamPolicy<Exec, Bounds> policy(exec, teams, threads);
  // Before Kokkos 3.7.02, get_shmem rounds a request up to 8 bytes.
  policy.set_scratch_size(scratch_level, Kokkos::PerTeam((scratch_bytes + 7) / 8 * 8));
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

template <class Scalar, class Team>
KOKKOS_FORCEINLINE_FUNCTION Scalar* team_scratch(const Team& team, int level, int size) {
  return static_cast<Scalar*>(team.team_scratch(level).get_shmem(size * sizeof(Scalar)));
}

/// Level-0 scratch reaches a kernel as a generic pointer. Told where it points, a GPU's compiler
/// uses the instructions for shared memory, which are faster than the generic ones.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* assume_shared(T* pointer) {
#if defined(__CUDA_ARCH__)
  __builtin_assume(__isShared(pointer));
#elif defined(__HIP_DEVICE_COMPILE__)
  pointer = (T*)(__attribute__((address_space(3))) T*)pointer;
#endif
  return pointer;
}

}  // namespace sumfact::detail
