// All that kernels know of an operator apart from its physics and its unknowns, and what follows
// from that: whether a kernel can run it, and if not, why.
#pragma once

#include <array>
#include <span>
#include <string>

#include <sumfact/detail/kernels/operator/maps.hpp>
#include <sumfact/detail/kernels/operator/signature.hpp>
#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/operator/basis.hpp>
#include <sumfact/detail/operator/element_data.hpp>
#include <sumfact/detail/operator/tile_plan.hpp>

namespace sumfact::detail {

/// The kernels that can run an operator. docs/operators.md says what each serves.
enum class OperatorKernel { none, simd, columns, faces, tiles, dense, points, team };

/// A fused kernel, and the elements that one of its teams takes.
struct FusedInfo {
  OperatorKernel kernel = OperatorKernel::none;
  int items = 1;

  explicit operator bool() const { return kernel != OperatorKernel::none; }
};

/// How the team kernel of an operator is launched.
struct OperatorTeams {
  static constexpr int most_threads = 256;

  int threads;
  int most_teams;
  int scratch_level;
  int scratch_size;  ///< In scalars.
};

/// It owns nothing that it points to.
template <class Scalar>
struct OperatorForm {
  using Basis = OperatorBasis<Scalar>;

  Signature signature;
  std::array<const Basis*, 2 * most_fields> all_bases;  ///< Of the inputs, and then the outputs.
  int elements;
  ElementData data{};

  /// These belong to the geometry, which changes them when it moves.
  const Maps<Scalar>* mesh_maps = nullptr;
  const int* face_subset = nullptr;  ///< As in Maps.

  TilePlan<Scalar> tiles{};
  bool on_faces = false;
  bool has_vectors = false;

  bool at_arbitrary_points = false;
  Cloud<Scalar> cloud{};
  Index most_points = 0;  ///< Of any element of the cloud.

  std::span<const Basis* const> bases() const {
    return std::span(all_bases).first(signature.in.count + signature.out.count);
  }

  /// They are empty unless it has a geometry.
  Maps<Scalar> maps() const {
    Maps<Scalar> current = mesh_maps == nullptr ? Maps<Scalar>{} : *mesh_maps;
    current.subset = face_subset;
    return current;
  }

  const Basis& in(int field) const { return *all_bases[field]; }
  const Basis& out(int field) const { return *all_bases[signature.in.count + field]; }

  /// Whether the SIMD kernel of hosts can run it.
  bool suits_packs() const;

  /// Whether a team for each element is the faster way to take the cloud's points.
  bool suits_a_team_for_each_element() const;

  /// The team kernel serves one input and one output on one tensor basis, whatever its sizes.
  /// Throws std::invalid_argument in the name of `call` if the element is too large for it.
  void check_fits_team(const char* call) const;
  OperatorTeams teams() const;

  /// Why an operator that is always fused cannot run on the HIP path, if no kernel of that serves.
  Unavailable too_large_for_hip() const;

  /// The kernel with its sizes, for a Description.
  std::string name_of(FusedInfo fused) const;

  /// Why this kernel runs, and if it is a slow one, what would let a faster one run.
  std::string reason_for(OperatorKernel kernel) const;
};

/// The form of an operator with one basis for its one input and one output. Throws
/// std::invalid_argument in the name of `call`, unless the team kernel can run it on `device`.
template <class Scalar>
OperatorForm<Scalar> single_basis_form(const char* call, const OperatorBasis<Scalar>& basis,
                                       const Signature& signature, Index elements, int device);

}  // namespace sumfact::detail
