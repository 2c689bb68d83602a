// A vector basis in terms of scalar ones, whose kernels then serve it.
#pragma once

#include <variant>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/basis/upload.hpp>
#include <sumfact/detail/check/reference.hpp>

namespace sumfact::detail {

/// A verb of a vector basis is a sum of steps, each of which is a verb of a scalar basis.
struct VectorStep {
  int basis;  ///< Among those of the VectorTables.
  Op op;      ///< It is `interp`, or `grad` for a step that gives all directions at once.
  int first_node;
  int direction;  ///< Of the result.
};

struct VectorTables {
  ElementSizes sizes;

  /// The first `dim` of these are the directions of the field, which operators take as subfields:
  /// the curl or divergence of the field follows from their gradients. Further ones serve the verbs
  /// alone.
  std::vector<std::variant<std::vector<Basis1D>, DenseData>> bases;

  std::vector<NodeRange> direction_nodes;
  std::vector<VectorStep> value_steps;
  std::vector<VectorStep> derivative_steps;
};

/// A vector basis whose directions are tensor bases, as the HIP path takes it.
template <class Scalar>
struct VectorAxes {
  FunctionSpace space;
  std::vector<std::vector<Basis1D>> directions;
  Upload<Scalar> upload;
};

// These take the arguments of VectorBasis, and throw std::invalid_argument.

VectorTables vector_tables(int dim, Conformity conformity, const Basis1D& closed,
                           const Basis1D& open);

VectorTables vector_tables(int dim, Conformity conformity, const std::vector<double>& interp,
                           const std::vector<double>& derivative,
                           const std::vector<double>& weights);

}  // namespace sumfact::detail
