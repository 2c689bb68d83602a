// Launches a fused kernel of a GPU on either path. Such a kernel has:
//
//   static constexpr int threads;       // Exactly those of a team.
//   static constexpr int scratch_size;  // In scalars.
//   static constexpr int min_teams;     // Its second launch bound, which is 1 unless on NVIDIA.
//   static constexpr bool is_faster_in_a_loop;  // See the HIP path's `run_operator`.
//   void operator()(const Team& team, int team_number, Scalar* scratch) const;
#pragma once

#include <string>

#include <sumfact/detail/kernels/operator/column_plan.hpp>
#include <sumfact/detail/kernels/team.hpp>
#include <sumfact/detail/operator/form.hpp>
#include <sumfact/detail/spaces.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(SUMFACT_VENDOR_HEADER)
#include <sumfact/hip/detail/operator.hpp>
#define SUMFACT_COMPILES_HIP_OPERATORS
#endif

namespace sumfact::detail {

/// One fused kernel and its launcher. It is empty if the kernel does not serve the operator.
template <class Exec, class Physics, class Access>
struct OperatorEngine {
  void (*launch)(const Exec&, const OperatorForm<typename Physics::Scalar>&, const Physics&,
                 const Access&) = nullptr;
  FusedInfo info{};

  explicit operator bool() const { return launch != nullptr; }
};

/// What Kokkos Tools call a fused kernel.
const std::string& operator_label();

/// Whether this file can compile the kernels of GPUs for a space and a path. The tests' emulator
/// runs those of the HIP path on a host.
template <class Exec, Path path>
inline constexpr bool compiles_gpu_kernels =
#if defined(SUMFACT_VENDOR_HEADER)
    path == Path::hip ? Kokkos::is_execution_space<Exec>::value : !is_host<Exec>;
#elif defined(SUMFACT_COMPILES_HIP_OPERATORS)
    !is_host<Exec>;
#else
    !is_host<Exec> && path == Path::portable;
#endif

/// The threads that a space runs in lockstep.
template <class Exec>
inline constexpr int wave_of = is_nvidia<Exec> ? nvidia_style.wave : gpu_style.wave;

/// Whether tables of this size go in a kernel's arguments, where NVIDIA's GPUs read them at no
/// cost. They must leave room for the fields, the physics and what that captures.
template <class Exec, class Physics>
constexpr bool inlines_tables(std::size_t bytes) {
  constexpr std::size_t field_bytes = 64;
  constexpr std::size_t other_bytes = 768;
  return is_nvidia<Exec> && bytes + sizeof(Physics) + other_bytes +
                                    field_bytes * (Physics::In::count + Physics::Out::count) <=
                                max_functor_bytes;
}

// What an SM of NVIDIA's has: on every GPU, on the smallest, and on the one that is built for.
inline constexpr int sm_registers = 64 * 1024;
inline constexpr int least_sm_shared_bytes = 64 * 1024;
#if defined(KOKKOS_ARCH_HOPPER90)
inline constexpr int sm_shared_bytes = 228 * 1024;
#else
inline constexpr int sm_shared_bytes = least_sm_shared_bytes;
#endif

/// Of the teams that are `wanted` on an SM at once, as many as its shared memory holds. Kokkos
/// refuses a launch whose bound asks for more.
constexpr int teams_that_fit(int wanted, int threads, int scratch_bytes, int shared_bytes) {
  constexpr int reserved_team_bytes = 1100;  // CUDA keeps 1 KB of each team's, and Kokkos a little.
  const int team_bytes =
      scratch_bytes + ColumnPlan::kokkos_bytes_per_thread * threads + reserved_team_bytes;
  return larger(1, smaller(wanted, shared_bytes / team_bytes));
}

/// Kokkos passes a functor of any size. A raw launch has only the kernel's arguments.
template <Path path, class Kernel>
inline constexpr bool can_launch = path == Path::portable || sizeof(Kernel) <= max_functor_bytes;

/// Launches a kernel of this file on the stream of `exec`. The library compiles it.
template <class Exec>
void launch_on_hip_path(const Exec& exec, const void* kernel, int teams, int threads,
                        void** arguments);

/// A fused kernel as a Kokkos functor.
template <class Kernel>
struct OperatorFunctor {
  Kernel kernel;
  int first_team;

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    kernel(team, first_team + team.league_rank(),
           assume_shared(team_scratch<typename Kernel::Scalar>(team, 0, Kernel::scratch_size)));
  }
};

/// Launches a team for every `items` elements, in as many grids as that takes.
template <Path path, class Exec, class Kernel>
void launch_fused(const Exec& exec, const Kernel& kernel, int elements, int items) {
  const Index all = divide_up<Index>(elements, items);
  for (Index done = 0; done < all; done += max_grid_blocks) {
    auto first = static_cast<int>(done);
    const auto teams = static_cast<int>(smaller(all - done, max_grid_blocks));
    if constexpr (path == Path::portable) {
      launch_league<Kernel::threads, (is_nvidia<Exec> ? Kernel::min_teams : 0)>(
          exec, operator_label(),
          LeagueSizes{teams, Kernel::threads, 0,
                      Kernel::scratch_size * sizeof(typename Kernel::Scalar)},
          OperatorFunctor<Kernel>{kernel, first});
    } else {
#if defined(SUMFACT_COMPILES_HIP_OPERATORS)
      void* arguments[] = {const_cast<Kernel*>(&kernel), &first};
      launch_on_hip_path(exec, hip::detail::address_of(hip::detail::run_operator<Kernel>), teams,
                         Kernel::threads, arguments);
#endif
    }
  }
}

/// The engine of a kernel that has `info(form)`, and a constructor like the launcher's arguments.
template <Path path, class Exec, class Kernel, class Physics, class Access>
struct KernelEngine {
  using Form = OperatorForm<typename Physics::Scalar>;

  static void launch(const Exec& exec, const Form& form, const Physics& physics,
                     const Access& access) {
    const Kernel kernel(form, physics, access);
    launch_fused<path>(exec, kernel, form.elements, kernel.elements_of_a_team());
  }

  static OperatorEngine<Exec, Physics, Access> offer([[maybe_unused]] const Form& form) {
    if constexpr (can_launch<path, Kernel>) {
      if (const FusedInfo info = Kernel::info(form)) {
        return {launch, info};
      }
    }
    return {};
  }
};

}  // namespace sumfact::detail
