// The fields of an operator, once they are known to belong together and to their domain.
#pragma once

#include <vector>

#include <sumfact/detail/operator/definition.hpp>

#include "basis/derived.hpp"
#include "restriction/dependents.hpp"

namespace sumfact::detail {

/// An input or an output as the user gave it, which has one vector.
template <class Scalar, class Exec>
struct TermField {
  int position;      ///< Among the user's inputs, or outputs.
  std::string name;  ///< As in "input 1".
  std::shared_ptr<const BasisImpl<Scalar, Exec>> basis;
  std::shared_ptr<const RestrictionImpl<Exec>> restriction;
  int components;  ///< Of its vector.

  // A frozen input has these.
  Array<const Scalar> state;
  std::shared_ptr<const void> state_owner;

  bool is_frozen() const { return state_owner != nullptr; }

  /// Those of its dependents, as a SideMap takes them. A state ignores masks.
  std::span<const SparseRows> dependences() const {
    const auto& dependents = restriction->dependents;
    return !dependents   ? std::span<const SparseRows>()
           : is_frozen() ? std::span(&dependents->resolved, 1)
                         : std::span(dependents->masked);
  }

  Vector<const Scalar> state_vector() const {
    return {state.data, static_cast<int>(state.layout.strides[0]), state.layout.strides[1]};
  }
};

/// What an engine evaluates: some nodes of a field, in a basis of scalar functions. Most fields are
/// one subfield. A field on a VectorBasis has one for each direction, and one on interior faces has
/// those twice, for the two sides.
template <class Scalar, class Exec>
struct Subfield {
  int field;  ///< Among the inputs, or among the outputs.
  std::shared_ptr<const BasisImpl<Scalar, Exec>> basis;
  std::shared_ptr<const RestrictionImpl<Exec>> restriction;  ///< Engines ignore its dependents.
  Quantities quantities;
  FunctionSpace space = FunctionSpace::scalar;  ///< Of its field.
  int direction = 0;
  int side = 0;
  int first_plane = 0;  ///< The Term sets it.

  /// On faces `basis` is a portable one, and this stands for it if the operator is on the HIP path.
  std::shared_ptr<const DeferredBasis<Scalar, Exec>> deferred{};

  /// The basis whose verbs evaluate it. The first call may allocate, compile and fence `exec`.
  const BasisImpl<Scalar, Exec>& verbs(const Exec& exec) const {
    return deferred ? deferred->like(exec, *basis) : *basis;
  }
};

template <class Scalar, class Exec>
struct TermFields {
  std::vector<TermField<Scalar, Exec>> inputs;
  std::vector<TermField<Scalar, Exec>> outputs;

  // Their subfields, in the same order.
  std::vector<Subfield<Scalar, Exec>> in;
  std::vector<Subfield<Scalar, Exec>> out;

  int elements = 0;
  const Dispatcher* dispatcher = nullptr;  ///< That of the basis whose path the operator follows.

  // These two give the inputs for Flow::forward, and else the outputs.
  const std::vector<TermField<Scalar, Exec>>& wholes(Flow flow) const {
    return flow == Flow::forward ? inputs : outputs;
  }
  const std::vector<Subfield<Scalar, Exec>>& subfields(Flow flow) const {
    return flow == Flow::forward ? in : out;
  }

  /// The field that the others are held to. There must be one.
  const TermField<Scalar, Exec>& model() const { return (outputs.empty() ? inputs : outputs)[0]; }
};

/// Throws std::invalid_argument. It fences `exec` only to compare the points of different bases, or
/// to select the nodes of a vector field or of a list of cells, which also allocates. For faces,
/// the subfields are still those of the cells.
template <class Scalar, class Exec>
TermFields<Scalar, Exec> check_fields(const Exec& exec, const Definition<Scalar, Exec>& definition);

}  // namespace sumfact::detail
