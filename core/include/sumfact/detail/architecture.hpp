// The hardware table. Verbs and operators are planned from it, on both paths.
#pragma once

#include <string_view>

#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

enum class Vendor { amd, nvidia };

/// The limits of a family of GPUs. The terms are AMD's: a wave is NVIDIA's warp, LDS is its shared
/// memory, and a compute unit its SM. Sizes of memory are in bytes.
struct Architecture {
  Vendor vendor;
  int wave;            ///< The threads that run in lockstep.
  int block_lds;       ///< The static LDS that a block may have.
  int largest_lds;     ///< The LDS that a block may have if its launch asks for it.
  int unit_lds;        ///< The LDS that all blocks on a compute unit share.
  int wave_lds;        ///< The LDS that a wave may take without lowering occupancy too far.
  int bank_bytes;      ///< What the banks of LDS serve in one cycle.
  int unit_blocks;     ///< The most blocks that are resident on a compute unit.
  int unit_registers;  ///< Of 32 bits, for all lanes of a compute unit.
  int argument_bytes;  ///< The most that a kernel in a user's file may take as its argument.
  bool has_mfma;       ///< Whether it has an FP64 matrix instruction.

  /// Whether its atomic addition is lost on fine-grained memory.
  bool needs_coarse_memory = false;

  constexpr bool is_nvidia() const { return vendor == Vendor::nvidia; }
  constexpr TeamBudget budget() const { return {wave, wave_lds, block_lds}; }

  /// Whether the kernels of verbs that were planned for one also suit the other.
  constexpr bool has_the_verbs_of(const Architecture& other) const {
    return vendor == other.vendor && wave_lds == other.wave_lds && has_mfma == other.has_mfma;
  }
};

/// `unit_kib` is the shared memory of an SM, of which CUDA keeps 1 KB for each block. The share of
/// a warp leaves a dozen or more resident, and from CUDA 12.1 on a kernel takes 32 KB of arguments.
constexpr Architecture nvidia_architecture(int unit_kib, int unit_blocks, bool has_mfma) {
  return {.vendor = Vendor::nvidia,
          .wave = 32,
          .block_lds = usual_shared_bytes,
          .largest_lds = (unit_kib - 1) * 1024,
          .unit_lds = unit_kib * 1024,
          .wave_lds = 12 * 1024,
          .bank_bytes = 128,
          .unit_blocks = unit_blocks,
          .unit_registers = 64 * 1024,
          .argument_bytes = 32000,
          .has_mfma = has_mfma};
}

/// `unit_kib` is the LDS of four SIMDs. Three waves of 64 on each keep enough loads in flight, and
/// it takes twice as many waves of 32.
constexpr Architecture amd_architecture(int wave, int unit_kib, int bank_bytes, bool has_mfma,
                                        bool needs_coarse_memory = false) {
  return {.vendor = Vendor::amd,
          .wave = wave,
          .block_lds = 64 * 1024,
          .largest_lds = 64 * 1024,
          .unit_lds = unit_kib * 1024,
          .wave_lds = unit_kib * 1024 / (4 * 3 * 64 / wave),
          .bank_bytes = bank_bytes,
          .unit_blocks = 32,
          .unit_registers = 128 * 1024,
          .argument_bytes = max_functor_bytes,
          .has_mfma = has_mfma,
          .needs_coarse_memory = needs_coarse_memory};
}

/// Looks up a GPU by its compiler's name for it, such as "gfx90a:xnack-" or "sm_90".
constexpr Architecture architecture_of(std::string_view name) {
  constexpr struct {
    std::string_view prefix;
    Architecture limits;
  } families[] = {{"sm_70", nvidia_architecture(96, 32, false)},
                  {"sm_80", nvidia_architecture(164, 32, true)},
                  {"sm_8", nvidia_architecture(100, 16, true)},
                  {"sm_9", nvidia_architecture(228, 32, true)},
                  {"sm_10", nvidia_architecture(228, 32, true)},
                  {"sm_1", nvidia_architecture(100, 16, true)},
                  {"sm_", nvidia_architecture(64, 16, false)},
                  {"gfx90a", amd_architecture(64, 64, 128, true, true)},
                  {"gfx942", amd_architecture(64, 64, 128, true)},
                  {"gfx950", amd_architecture(64, 160, 256, true)},
                  {"gfx95", amd_architecture(64, 160, 256, false)},
                  {"gfx9", amd_architecture(64, 64, 128, false)}};
  for (const auto& family : families) {
    if (name.starts_with(family.prefix)) {
      return family.limits;
    }
  }
  return amd_architecture(32, 128, 128, false);  // Any other is taken for RDNA.
}

}  // namespace sumfact::detail
