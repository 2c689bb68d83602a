// The launcher: it runs a FusedKernel as Kokkos teams, or by a raw launch on the HIP path.
#pragma once

#include <string>

#include <sumfact/detail/operator/fused_kernel.hpp>
#include <sumfact/detail/spaces.hpp>

// The tests' emulator runs the HIP path on a host, and names its header in SUMFACT_VENDOR_HEADER.
#if defined(SUMFACT_VENDOR_HEADER) ||                               \
    ((defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)) && \
     !defined(SUMFACT_WITHOUT_HIP_PATH))
#include <sumfact/hip/detail/operator.hpp>
#define SUMFACT_COMPILES_HIP_OPERATORS
#endif

namespace sumfact::detail {

/// What Kokkos Tools call a fused kernel.
const std::string& operator_label();

/// Launches a kernel of this file on the stream of `exec`. The library compiles it.
template <class Exec>
void launch_on_hip_path(const Exec& exec, const void* kernel, const LeagueSizes& sizes,
                        void** arguments);

/// The local memory of a thread of such a kernel.
template <class Exec>
int spilled_on_hip_path(const void* kernel);

/// In scalars.
template <class Kernel>
KOKKOS_FORCEINLINE_FUNCTION int scratch_size_of([[maybe_unused]] const Kernel& kernel) {
  if constexpr (Kernel::fixed_scratch_size > 0) {
    return Kernel::fixed_scratch_size;
  } else {
    return kernel.scratch_size();
  }
}

/// A fused kernel as a Kokkos functor. Its name has the bytes of its scratch memory, if those are
/// fixed, since a compiled kernel tells them in no other way.
template <class Kernel, int Bytes = Kernel::fixed_scratch_size * sizeof(typename Kernel::Scalar)>
struct OperatorFunctor {
  Kernel kernel;
  int first_team;

  template <TeamLike Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    kernel(team, first_team + team.league_rank(),
           assume_shared(team_scratch<typename Kernel::Scalar>(team, 0, scratch_size_of(kernel))));
  }
};

/// Launches a team for every few elements of the form, in as many grids as that takes.
template <Path path, class Evaluator, class Exec, class Access>
void launch_fused(const Exec& exec, const typename Evaluator::Form& form,
                  const typename Evaluator::Physics& physics, const Access& access) {
  using Kernel = FusedKernel<Evaluator, Access>;
  Kernel kernel(form, physics, access);
  const Index all = divide_up<Index>(form.elements, kernel.items());
  for (Index done = 0; done < all; done += max_grid_blocks) {
    auto first = static_cast<int>(done);
    LeagueSizes sizes{static_cast<int>(smaller(all - done, max_grid_blocks)), Kernel::threads, 0,
                      scratch_size_of(kernel) * sizeof(typename Kernel::Scalar)};
    if constexpr (path == Path::portable) {
      // Kokkos refuses a number of resident teams that the scratch memory does not allow. Where
      // that is not known yet, a bound on the size of a team limits the registers just as well.
      constexpr bool is_fixed = Kernel::fixed_scratch_size > 0;
      constexpr int most_threads = is_fixed ? Kernel::threads : Kernel::threads * Kernel::min_teams;
      launch_league<most_threads, (is_nvidia<Exec> && is_fixed ? Kernel::min_teams : 0)>(
          exec, operator_label(), sizes, OperatorFunctor<Kernel>{kernel, first});
    } else {
#if defined(SUMFACT_COMPILES_HIP_OPERATORS)
      sizes.scratch_bytes = hip::detail::has_static_lds<Kernel> ? 0 : sizes.scratch_bytes;
      void* arguments[] = {&kernel, &first};
      launch_on_hip_path(exec, hip::detail::address_of(hip::detail::run_operator<Kernel>), sizes,
                         arguments);
#endif
    }
  }
}

}  // namespace sumfact::detail
