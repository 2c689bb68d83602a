// An operator as a user's file hands it to the library, with the user's types erased.
#pragma once

#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

#include <sumfact/detail/operator/access.hpp>
#include <sumfact/detail/operator/form.hpp>
#include <sumfact/detail/operator/physics_kernels.hpp>
#include <sumfact/detail/points/point_set.hpp>

namespace sumfact::detail {

template <class Scalar, class Exec>
class GeometryImpl;
template <class Scalar, class Exec>
struct FaceList;

/// The engines of an operator, fastest first. `portable` is a GPU's kernel through Kokkos, or SIMD
/// packs on a host.
enum class EngineKind { hip, portable, team, unfused };

inline constexpr int num_fused_kinds = index_of(EngineKind::unfused);

/// An operator with one basis and one restriction promises to call its physics once in an apply,
/// and to need no work space. So it is always fused, by the slow team kernel if need be.
enum class Fusion { where_faster, always };

/// A Field, which does not name its execution space in its type.
template <class Scalar>
struct AnyField {
  const std::type_info* space;
  std::shared_ptr<const void> basis;        ///< A BasisImpl of that space.
  std::shared_ptr<const void> restriction;  ///< Likewise a RestrictionImpl.
  bool is_in_div = false;

  // A frozen input has the rest.
  Array<const Scalar> state{};
  std::shared_ptr<const void> state_owner{};
  bool host_reaches_state = false;
  bool device_reaches_state = false;
};

/// The kernels that hold a user's physics.
template <class Scalar, class Exec>
class CompiledPhysics : public RowPhysics<Scalar> {
 public:
  virtual ~CompiledPhysics() = default;

  /// The Views that the user has named after the physics.
  virtual std::vector<NamedView> named_views() const = 0;

  /// Those Views, as arrays to prefetch. Throws std::invalid_argument.
  virtual ElementData element_data(Index elements) const = 0;

  /// Finds the compiled kernel of a fused kind that serves the form, if there is one.
  virtual FusedInfo prepare(EngineKind kind, const OperatorForm<Scalar>& form) = 0;

  /// Launches the kernel that `prepare` has found, on one element or more.
  virtual void launch(EngineKind kind, const Exec& exec, const OperatorForm<Scalar>& form,
                      const Accesses<Scalar>& vectors) const = 0;

  /// For a GPU. A host has `apply_to_rows` in its place.
  virtual void apply_to_planes(const Exec& exec, const std::string& label,
                               const Planes<Scalar>& planes, const Maps<Scalar>& maps,
                               const Probes<Scalar>& probes) const = 0;
};

/// The arguments of `make_operator`, which have not been checked yet.
template <class Scalar, class Exec>
struct Definition {
  Signature signature;  ///< Of the fields' own types, on one side.
  Fusion fusion;
  std::vector<AnyField<Scalar>> fields;  ///< The inputs, and then the outputs.
  std::shared_ptr<CompiledPhysics<Scalar, Exec>> physics;

  // It has at most one of these domains.
  std::shared_ptr<const GeometryImpl<Scalar, Exec>> geometry{};
  std::shared_ptr<const FaceList<Scalar, Exec>> faces{};
  std::shared_ptr<const PointSet<Scalar, Exec>> points{};
};

}  // namespace sumfact::detail
