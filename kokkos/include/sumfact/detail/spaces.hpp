// All that differs between Kokkos's backends, and between its versions from 3.4 to 5.2.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/architecture.hpp>
#include <sumfact/detail/kernels/atomic.hpp>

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
#define SUMFACT_WITH_DEVICE(apply, what) apply(what, SUMFACT_DEVICE_SPACE)
#else
#define SUMFACT_WITH_DEVICE(apply, what)
#endif

#if defined(KOKKOS_ENABLE_SERIAL) &&                                    \
    (defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS) || \
     defined(KOKKOS_ENABLE_HPX))
#define SUMFACT_WITH_SERIAL(apply, what) apply(what, Kokkos::Serial)
#else
#define SUMFACT_WITH_SERIAL(apply, what)
#endif

/// Expands `apply(what, Space)` for each enabled execution space.
#define SUMFACT_FOR_EACH_SPACE(apply, what) \
  SUMFACT_WITH_DEVICE(apply, what)          \
  SUMFACT_WITH_SERIAL(apply, what) apply(what, Kokkos::DefaultHostExecutionSpace)

/// Expands `apply(Scalar, Space)` for each scalar type and each enabled execution space.
#define SUMFACT_FOR_EACH_SCALAR_AND_SPACE(apply) \
  SUMFACT_FOR_EACH_SPACE(apply, float)           \
  SUMFACT_FOR_EACH_SPACE(apply, double)

#define SUMFACT_INSTANTIATE_ON(Class, Space) \
  template class Class<float, Space>;        \
  template class Class<double, Space>;

/// Instantiates a class template whose parameters are a scalar type and an execution space.
#define SUMFACT_INSTANTIATE_CLASS(Class) SUMFACT_FOR_EACH_SPACE(SUMFACT_INSTANTIATE_ON, Class)

template <class Exec>
inline constexpr bool is_host = std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;

/// The GPU that Kokkos is built for, by a name that has its row of the hardware table.
inline constexpr std::string_view compiled_gpu =
#if defined(KOKKOS_ENABLE_CUDA)
#if defined(KOKKOS_ARCH_HOPPER90) || defined(KOKKOS_ARCH_BLACKWELL100)
    "sm_90";
#elif defined(KOKKOS_ARCH_AMPERE80)
    "sm_80";
#elif defined(KOKKOS_ARCH_AMPERE) || defined(KOKKOS_ARCH_ADA89) || defined(KOKKOS_ARCH_BLACKWELL)
    "sm_86";
#elif defined(KOKKOS_ARCH_VOLTA70)
    "sm_70";
#else
    "sm_75";
#endif
#elif defined(KOKKOS_ARCH_AMD_GFX950)
    "gfx950";
#elif defined(KOKKOS_ARCH_NAVI) || defined(KOKKOS_ARCH_AMD_GFX1030) || \
    defined(KOKKOS_ARCH_AMD_GFX1100) || defined(KOKKOS_ARCH_AMD_GFX1201)
    "gfx1100";
#else
    "gfx942";
#endif

/// What the kernels of a space are planned for. A host's matters only to the tests' emulator, and
/// other backends, such as SYCL, get the modest limits of gfx942.
template <class Exec>
struct GpuOf {
  static constexpr Architecture architecture =
      architecture_of(is_host<Exec> ? "gfx942" : compiled_gpu);
};

template <class Exec>
inline constexpr bool is_nvidia = GpuOf<Exec>::architecture.is_nvidia();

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

/// A number that two instances share only if their kernels run one after another.
template <class Exec>
std::uintptr_t queue_of(const Exec& exec) {
  const auto stream = reinterpret_cast<std::uintptr_t>(stream_of(exec));
  return stream != 0 ? stream : Kokkos::Tools::Experimental::device_id(exec);
}

/// The bytes of memory that an instance's device has in all.
template <class Exec>
double memory_of([[maybe_unused]] const Exec& exec) {
  if constexpr (!is_host<Exec>) {
#if defined(KOKKOS_ENABLE_CUDA)
    return static_cast<double>(exec.cuda_device_prop().totalGlobalMem);
#elif defined(KOKKOS_ENABLE_HIP)
    return static_cast<double>(exec.hip_device_prop().totalGlobalMem);
#endif
  }
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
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

template <class Key>
inline std::mutex launch_mutex;

/// Makes threads take turns at launching a kernel, where Kokkos would let them race.
///
/// On a GPU, Kokkos keeps the attributes of each kernel in a map with no lock, which the first
/// launch on a device fills. On a host, versions before 4 give all teams and reductions one buffer
/// of scratch memory, with no lock either.
template <class Exec, class Kernel>
[[nodiscard]] std::unique_lock<std::mutex> lock_launch() {
  if constexpr (!is_host<Exec>) {
    return std::unique_lock(launch_mutex<Kernel>);
  } else if constexpr (KOKKOS_VERSION < 40000) {
    return std::unique_lock(launch_mutex<void>);
  } else {
    return {};
  }
}

/// The same for reductions and scans, which on a GPU all share one buffer of their instance.
template <class Exec>
[[nodiscard]] std::unique_lock<std::mutex> lock_reduction() {
  return lock_launch<Exec, void>();
}

/// Kokkos makes atomics on wide types, such as a complex number, with an array of locks. Each
/// source file has a pointer to it of its own, which Kokkos sets when that file first launches a
/// kernel. A raw launch must see to that itself. This is a macro because the function is one of
/// each file.
#if defined(KOKKOS_ENABLE_CUDA) && KOKKOS_VERSION >= 40200
#define SUMFACT_PREPARE_WIDE_ATOMICS() desul::ensure_cuda_lock_arrays_on_device()
#elif defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40200
#define SUMFACT_PREPARE_WIDE_ATOMICS() desul::ensure_hip_lock_arrays_on_device()
#elif defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
// Earlier versions each have another name for it, so they are made to launch an empty kernel once.
namespace {
struct NoWork {
  KOKKOS_FUNCTION void operator()(int /*index*/) const {}
};

[[maybe_unused]] inline void launch_once() {
  [[maybe_unused]] static const bool done =
      (Kokkos::parallel_for("sumfact::locks", Kokkos::RangePolicy<SUMFACT_DEVICE_SPACE>(0, 1),
                            NoWork{}),
       true);
}
}  // namespace
#define SUMFACT_PREPARE_WIDE_ATOMICS() launch_once()
#else
#define SUMFACT_PREPARE_WIDE_ATOMICS() static_cast<void>(0)
#endif

/// The sizes of a launch of teams.
struct LeagueSizes {
  int teams;
  int threads;
  int scratch_level = 0;
  std::size_t scratch_bytes = 0;  ///< For each team.
};

/// Launches a team kernel. `MaxThreads` and `MinTeams` are its launch bounds.
template <int MaxThreads, int MinTeams = 0, class Exec, class Kernel>
void launch_league(const Exec& exec, const std::string& label, const LeagueSizes& sizes,
                   const Kernel& kernel) {
  Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<MaxThreads, MinTeams>> policy(exec, sizes.teams,
                                                                              sizes.threads);
  // Before Kokkos 3.7.02, get_shmem rounds a request up to 8 bytes.
  const auto bytes = static_cast<int>((sizes.scratch_bytes + 7) / 8 * 8);
  policy.set_scratch_size(sizes.scratch_level, Kokkos::PerTeam(bytes));
  // The hint keeps the functor in the kernel's arguments. Through constant memory, a launch would
  // block the host and break stream capture.
  namespace experimental = Kokkos::Experimental;
  const auto lock = lock_launch<Exec, Kernel>();
  Kokkos::parallel_for(
      label, experimental::require(policy, experimental::WorkItemProperty::HintLightWeight),
      kernel);
}

/// Launches a kernel on each index below `size`, likewise with its functor in the arguments.
/// `MaxThreads` bounds a block unless it is 0.
template <int MaxThreads = 0, class Exec, class Kernel>
void launch_range(const Exec& exec, const std::string& label, Index size, const Kernel& kernel) {
  namespace experimental = Kokkos::Experimental;
  const Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, Kokkos::LaunchBounds<MaxThreads, 0>>
      policy(exec, 0, size);
  const auto lock = lock_launch<Exec, Kernel>();
  Kokkos::parallel_for(
      label, experimental::require(policy, experimental::WorkItemProperty::HintLightWeight),
      kernel);
}

/// Takes `size` scalars from a level of a team's scratch memory.
template <class Scalar, class Team>
KOKKOS_FORCEINLINE_FUNCTION Scalar* team_scratch(const Team& team, int level, int size) {
  return static_cast<Scalar*>(team.team_scratch(level).get_shmem(size * sizeof(Scalar)));
}

/// Adds to a scalar in global memory that other threads of the device may add to.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void atomic_sum(Scalar* target, Scalar value) {
#if defined(SUMFACT_HAS_AMD_ATOMIC_ADD)
  add_in_hardware(target, value);
#else
  Kokkos::atomic_add(target, value);
#endif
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
