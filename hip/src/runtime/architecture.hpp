// What the launch tables need to know of a GPU.
#pragma once

#include <string_view>

#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::hip::detail {

enum class Vendor { amd, nvidia };

struct Architecture {
  Vendor vendor;
  int wave;
  int block_lds;   ///< The bytes of static LDS that a block may have.
  int wave_lds;    ///< The bytes that a wave may hold and still leave room for enough others.
  int bank_bytes;  ///< What LDS serves in one cycle.
  bool has_mfma;   ///< Whether it has the FP64 16 x 16 x 4 matrix instruction.

  /// For the kernels that both paths share.
  constexpr sumfact::detail::TeamBudget budget() const { return {wave, wave_lds, block_lds}; }

  bool operator==(const Architecture&) const = default;
};

/// From a name such as "gfx90a:xnack-" or "sm_90".
constexpr Architecture architecture_of(std::string_view name) {
  constexpr int kib = 1024;
  // Three waves on each of a compute unit's four SIMDs keep enough loads in flight.
  constexpr int waves = 3 * 4;
  if (name.starts_with("sm_")) {
    return {Vendor::nvidia, 32, 48 * kib, 12 * kib, 128, false};
  }
  if (name.starts_with("gfx95")) {
    return {Vendor::amd, 64, 64 * kib, 160 * kib / waves, 256, name.starts_with("gfx950")};
  }
  if (name.starts_with("gfx9")) {
    const bool has_mfma = name.starts_with("gfx90a") || name.starts_with("gfx942");
    return {Vendor::amd, 64, 64 * kib, 64 * kib / waves, 128, has_mfma};
  }
  // RDNA. Four SIMDs share 128 KiB, and waves half as wide are needed twice as often.
  return {Vendor::amd, 32, 64 * kib, 128 * kib / (2 * waves), 128, false};
}

}  // namespace sumfact::hip::detail
