// Launches a fused kernel of a GPU on either path. Such a kernel has:
//
//   static constexpr int threads;       // Exactly those of a team.
//   static constexpr int fixed_scratch_size;  // In scalars. If it is 0, it has `scratch_size()`.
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

/// The most bytes that a kernel may take as an argument. From CUDA 12.1 on, NVIDIA's GPUs take
/// 32 KB, which the tables of high degrees need.
template <class Exec>
inline constexpr std::size_t most_kernel_bytes = is_nvidia<Exec> ? 32000 : max_functor_bytes;

/// Whether tables of this size go in a kernel's arguments, where NVIDIA's GPUs read them at no
/// cost. They must leave room for the fields, the physics and what that captures.
template <class Exec, class Physics>
constexpr bool inlines_tables(std::size_t bytes) {
  constexpr std::size_t field_bytes = 64;
  constexpr std::size_t other_bytes = 768;
  return is_nvidia<Exec> &&
         bytes + sizeof(Physics) + other_bytes +
                 field_bytes * (Physics::In::subfields + Physics::Out::subfields) <=
             most_kernel_bytes<Exec>;
}

// What an SM of NVIDIA's has: on every GPU, on the smallest, and on the one that is built for.
inline constexpr int sm_registers = 64 * 1024;
inline constexpr int least_sm_shared_bytes = 64 * 1024;
#if defined(KOKKOS_ARCH_HOPPER90)
inline constexpr int sm_shared_bytes = 228 * 1024;
#else
inline constexpr int sm_shared_bytes = least_sm_shared_bytes;
#endif

/// The most shared memory that a team can have. Kokkos never asks CUDA for more than it usually
/// gives, and CUDA keeps 1 KB of an SM's for each block.
template <Path path, class Exec>
inline constexpr int most_team_bytes = path == Path::portable ? usual_shared_bytes
                                       : is_nvidia<Exec>      ? sm_shared_bytes - 1024
                                                              : 64 * 1024;

/// Starts to fetch what the physics will read of a team's elements. It arrives while the team
/// gathers and interpolates.
template <class Physics, TeamLike Team>
KOKKOS_FORCEINLINE_FUNCTION void fetch_ahead(const Team& team,
                                             const typename Physics::Domain& domain,
                                             const ElementData& data, int element, int count) {
  if (team.team_rank() == 0) {
    fetch_elements(data, element, count);
  }
  if constexpr (can_fetch_ranges && (Physics::gradients || Physics::vectors)) {
    if (team.team_rank() < count) {
      domain.fetch(element + team.team_rank());
    }
  }
}

/// Of the teams that are `wanted` on an SM at once, as many as its shared memory holds. Kokkos
/// refuses a launch whose bound asks for more.
constexpr int teams_that_fit(int wanted, int threads, int scratch_bytes, int shared_bytes) {
  constexpr int reserved_team_bytes = 1100;  // CUDA keeps 1 KB of each team's, and Kokkos a little.
  const int team_bytes =
      scratch_bytes + ColumnPlan::kokkos_bytes_per_thread * threads + reserved_team_bytes;
  return larger(1, smaller(wanted, shared_bytes / team_bytes));
}

/// Kokkos passes a functor of any size. A raw launch has only the kernel's arguments.
template <Path path, class Exec, class Kernel>
inline constexpr bool can_launch = path == Path::portable ||
                                   sizeof(Kernel) <= most_kernel_bytes<Exec>;

/// In scalars.
template <class Kernel>
KOKKOS_FORCEINLINE_FUNCTION int scratch_size_of([[maybe_unused]] const Kernel& kernel) {
  if constexpr (Kernel::fixed_scratch_size > 0) {
    return Kernel::fixed_scratch_size;
  } else {
    return kernel.scratch_size();
  }
}

/// Launches a kernel of this file on the stream of `exec`. The library compiles it.
template <class Exec>
void launch_on_hip_path(const Exec& exec, const void* kernel, const LeagueSizes& sizes,
                        void** arguments);

/// A fused kernel as a Kokkos functor.
template <class Kernel>
struct OperatorFunctor {
  Kernel kernel;
  int first_team;

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    kernel(team, first_team + team.league_rank(),
           assume_shared(team_scratch<typename Kernel::Scalar>(team, 0, scratch_size_of(kernel))));
  }
};

/// Launches a team for every `items` elements, in as many grids as that takes.
template <Path path, class Exec, class Kernel>
void launch_fused(const Exec& exec, const Kernel& kernel, int elements, int items) {
  const Index all = divide_up<Index>(elements, items);
  for (Index done = 0; done < all; done += max_grid_blocks) {
    auto first = static_cast<int>(done);
    LeagueSizes sizes{static_cast<int>(smaller(all - done, max_grid_blocks)), Kernel::threads, 0,
                      scratch_size_of(kernel) * sizeof(typename Kernel::Scalar)};
    if constexpr (path == Path::portable) {
      // Kokkos refuses a number of resident teams that the scratch memory does not allow. Where
      // that is not known yet, a bound on the size of a team limits the registers just as well.
      constexpr bool is_fixed = Kernel::fixed_scratch_size > 0;
      launch_league<Kernel::threads*(is_fixed ? 1 : Kernel::min_teams),
                    (is_nvidia<Exec> && is_fixed ? Kernel::min_teams : 0)>(
          exec, operator_label(), sizes, OperatorFunctor<Kernel>{kernel, first});
    } else {
#if defined(SUMFACT_COMPILES_HIP_OPERATORS)
      sizes.scratch_bytes = hip::detail::has_static_lds<Kernel> ? 0 : sizes.scratch_bytes;
      void* arguments[] = {const_cast<Kernel*>(&kernel), &first};
      launch_on_hip_path(exec, hip::detail::address_of(hip::detail::run_operator<Kernel>), sizes,
                         arguments);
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
    if constexpr (can_launch<path, Exec, Kernel>) {
      if (const FusedInfo info = Kernel::info(form)) {
        if constexpr (path == Path::hip) {
          SUMFACT_PREPARE_WIDE_ATOMICS();  // It may copy and wait, which an apply must not.
        }
        return {launch, info};
      }
    }
    return {};
  }
};

}  // namespace sumfact::detail
