// An operator as a user's file hands it to the library, with the user's types erased.
#pragma once

#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

#include <sumfact/detail/message.hpp>
#include <sumfact/detail/operator/access.hpp>
#include <sumfact/detail/operator/form.hpp>
#include <sumfact/detail/operator/physics_kernels.hpp>
#include <sumfact/detail/points/point_set.hpp>

namespace sumfact::detail {

template <class Scalar, class Exec>
class GeometryImpl;
template <class Scalar, class Exec>
struct SubdomainImpl;

/// How often an apply may call the physics at a point. SUMFACT_VERIFY would call it again.
enum class PhysicsCalls { any, one };

/// A Field, which does not name its execution space in its type.
template <class Scalar>
struct AnyField {
  const std::type_info* space;
  std::shared_ptr<const void> basis;        ///< A BasisImpl of that space.
  std::shared_ptr<const void> restriction;  ///< Likewise a RestrictionImpl.
  bool is_in_div = false;
  int position = 0;  ///< Among the user's inputs, or outputs.

  // A frozen input has the rest.
  Array<const Scalar> state{};
  std::shared_ptr<const void> state_owner{};
  bool host_reaches_state = false;
  bool device_reaches_state = false;
};

/// Point data, an integral or a maximum.
template <class Scalar>
struct AnyPointArgument {
  ArgumentKind kind;
  bool is_input;
  int position;  ///< Among the user's inputs, or outputs.
  int entries;
  bool is_direct;  ///< As in arguments.hpp.

  // Point data have the rest. An output's View is not const.
  Array<const Scalar> view{};
  PointField<const Scalar> array{};
  std::shared_ptr<const void> owner{};

  std::string name() const { return text(is_input ? "input " : "output ", position); }
};

/// The kernels that hold a user's physics. The terms of an operator on faces all share one.
template <class Scalar, class Exec>
class CompiledPhysics : public RowPhysics<Scalar> {
 public:
  virtual ~CompiledPhysics() = default;

  /// Finds the fused kernel of a GPU that a path has for the form on a kind of mesh, if there
  /// is one.
  virtual Offer prepare(Path path, const OperatorForm<Scalar>& form, MeshKind mesh) const = 0;

  /// Launches the kernel that `prepare` has found, on one element or more.
  virtual void launch(const Offer& offer, const Exec& exec, const OperatorForm<Scalar>& form,
                      const Accesses<Scalar>& vectors) const = 0;

  /// For a GPU. A host has `apply_to_rows` in its place.
  virtual void apply_to_planes(const Exec& exec, const std::string& label,
                               const Planes<Scalar>& planes, const Maps<Scalar>& maps,
                               const Probes<Scalar>& probes,
                               std::span<const DirectTarget<Scalar>> direct) const = 0;
};

/// The gather and the scatter of `apply_operator`, which take the place of restrictions.
template <class Scalar, class Exec>
class NodeFunctors : public PackAccess<Scalar> {
 public:
  /// For the unfused engine. It gathers or scatters a tile with one lane, in a kernel of its own.
  virtual void launch(const Exec& exec, const std::string& label, Flow flow,
                      const NodePacks<Scalar>& packs) const = 0;

 protected:
  ~NodeFunctors() = default;
};

/// The arguments of `make_operator` or `apply_operator`, which have not been checked yet.
template <class Scalar, class Exec>
struct Definition {
  Signature signature{};                   ///< Of the fields' own types, on one side.
  std::vector<AnyField<Scalar>> fields{};  ///< The inputs, and then the outputs.
  std::vector<AnyPointArgument<Scalar>> point_arguments{};  ///< Likewise.
  bool is_linearized = false;
  std::shared_ptr<const CompiledPhysics<Scalar, Exec>> physics{};
  std::vector<NamedView> named_views{};
  PhysicsCalls calls = PhysicsCalls::any;
  const NodeFunctors<Scalar, Exec>* functors = nullptr;  ///< Null if it has fields.

  // It has at most one of these domains.
  std::shared_ptr<const GeometryImpl<Scalar, Exec>> geometry{};
  std::shared_ptr<const SubdomainImpl<Scalar, Exec>> subdomain{};
  std::shared_ptr<const PointSet<Scalar, Exec>> points{};

  const char* call() const { return functors == nullptr ? "make_operator" : "apply_operator"; }
};

}  // namespace sumfact::detail
