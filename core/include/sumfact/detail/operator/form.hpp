// All that kernels know of an operator apart from its physics and its unknowns, and what follows
// from that: whether a kernel can run it, and if not, why.
#pragma once

#include <array>
#include <memory>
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
enum class OperatorKernel { none, simd, columns, faces, points, tiles, dense };

/// An evaluator's obstacle if other Sizes might serve. Any other obstacle says more.
inline constexpr char sizes_are_not_listed[] = "its fields do not each list their sizes";

/// What one path offers for an operator: a fused kernel or none, and why not those before it.
struct Offer {
  OperatorKernel kernel = OperatorKernel::none;
  int items = 1;                  ///< The elements of a team.
  void (*launcher)() = nullptr;   ///< On a GPU. Only the file of the physics knows its true type.
  const char* manner = "";        ///< How its threads share the work, if not in the usual way.
  MeshKind mesh = MeshKind::any;  ///< The only kind that its kernel serves.
  const char* obstacles[index_of(OperatorKernel::dense) + 1] = {};  ///< By OperatorKernel.

  explicit operator bool() const { return kernel != OperatorKernel::none; }

  void decline(OperatorKernel which, const char* why) {
    const char*& noted = obstacles[index_of(which)];
    noted = noted == nullptr || noted == sizes_are_not_listed ? why : noted;
  }
};

/// It does not own its bases, its maps or its points.
template <class Scalar>
struct OperatorForm {
  using Basis = OperatorBasis<Scalar>;

  Signature signature;
  std::array<const Basis*, 2 * most_fields> all_bases;  ///< Of the inputs, and then the outputs.
  int elements;
  ElementData data{};

  /// These belong to the geometry, which changes them when it moves.
  const Maps<Scalar>* mesh_maps = nullptr;
  const int* subset = nullptr;  ///< As in Maps.

  bool at_arbitrary_points = false;
  Cloud<Scalar> cloud{};
  Index most_points = 0;  ///< Of any element of the cloud.

  std::span<const Basis* const> bases() const {
    return std::span(all_bases).first(signature.in.count + signature.out.count);
  }

  /// They are empty unless it has a geometry.
  Maps<Scalar> maps() const {
    Maps<Scalar> current = mesh_maps == nullptr ? Maps<Scalar>{} : *mesh_maps;
    current.subset = subset;
    return current;
  }

  /// A basis that has the quadrature points of all. The form must have a field.
  const Basis& model() const { return *bases().back(); }

  /// The quadrature points of an element.
  int points() const { return bases().empty() ? mesh_maps->points : model().sizes.points; }

  const Basis& in(int field) const { return *all_bases[field]; }
  const Basis& out(int field) const { return *all_bases[signature.in.count + field]; }

  // These say why an evaluator cannot serve these bases or points, whatever sizes it is compiled
  // for. They give null if it can.
  const char* obstacle_to_columns() const;
  const char* obstacle_to_points() const;

  /// What a host offers.
  Offer offer_packs() const;

  /// The first call makes the plan, and must not be made by two threads at once.
  const TilePlan<Scalar>& tiles() const;

  /// The kernel with its sizes, for a Description.
  std::string name_of(const Offer& offer) const;

  /// Why this kernel runs, and if it is a slow one, why each faster one has declined.
  std::string reason_for(const Offer& offer) const;

  mutable std::shared_ptr<const TilePlan<Scalar>> tile_plan{};  ///< For `tiles` alone.
};

}  // namespace sumfact::detail
