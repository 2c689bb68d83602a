// The properties of a GPU that the launch table and the plans of kernels depend on.
#pragma once

#include <string_view>

#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::hip::detail {

enum class Vendor { amd, nvidia };

/// The hardware limits of a family of GPUs. The terms are AMD's: a wave is NVIDIA's warp, and LDS
/// is shared memory.
struct Architecture {
  Vendor vendor;
  int wave;        ///< The threads that run in lockstep.
  int block_lds;   ///< The bytes of static LDS that a block may have.
  int wave_lds;    ///< The bytes of LDS that a wave may take without lowering occupancy too far.
  int bank_bytes;  ///< The bytes that the banks of LDS serve in one cycle.
  bool has_mfma;   ///< Whether it has an FP64 matrix instruction.

  /// The same limits, in the form that the kernels shared with the portable path are planned for.
  constexpr sumfact::detail::TeamBudget budget() const { return {wave, wave_lds, block_lds}; }

  bool operator==(const Architecture&) const = default;
};

/// Looks up a GPU by its compiler's name for it, such as "gfx90a:xnack-" or "sm_90". A name that is
/// neither NVIDIA's nor of the gfx9 family is taken for RDNA.
constexpr Architecture architecture_of(std::string_view name) {
  constexpr int kib = 1024;
  constexpr int narrow_wave = 32;  // The threads of a wave on NVIDIA and on RDNA.
  constexpr int wide_wave = 64;    // The threads of a wave on the gfx9 family.
  constexpr int usual_banks = sumfact::detail::usual_bank_bytes;
  if (name.starts_with("sm_")) {
    constexpr int static_limit = sumfact::detail::usual_shared_bytes;
    constexpr int warp_share = 12 * kib;  // This leaves a dozen warps or more resident on an SM.
    return {Vendor::nvidia, narrow_wave, static_limit,
            warp_share,     usual_banks, !name.starts_with("sm_7")};
  }

  // On AMD, three waves on each of a compute unit's four SIMDs keep enough loads in flight. So a
  // wave may take that share of the unit's LDS.
  constexpr int simd_waves = 3;
  constexpr int unit_simds = 4;
  constexpr int waves = simd_waves * unit_simds;
  constexpr int block_limit = 64 * kib;  // Every AMD GPU allows a block this much LDS.
  if (name.starts_with("gfx95")) {
    // These have more LDS in a compute unit than the rest of the family, and twice the banks.
    constexpr int unit_lds = 160 * kib;
    constexpr int wide_banks = 256;
    return {Vendor::amd,      wide_wave,  block_limit,
            unit_lds / waves, wide_banks, name.starts_with("gfx950")};
  }
  if (name.starts_with("gfx9")) {
    constexpr int unit_lds = 64 * kib;
    const bool has_mfma = name.starts_with("gfx90a") || name.starts_with("gfx942");
    return {Vendor::amd, wide_wave, block_limit, unit_lds / waves, usual_banks, has_mfma};
  }
  // On RDNA, four SIMDs share this much LDS. Its waves are half as wide, so it takes twice as many
  // to keep the same loads in flight.
  constexpr int rdna_lds = 128 * kib;
  return {Vendor::amd, narrow_wave, block_limit, rdna_lds / (2 * waves), usual_banks, false};
}

}  // namespace sumfact::hip::detail
