// A Lagrange space on a Mesh. It has all that `make_operator` takes, and the Vecs that the result
// acts on.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include <petscvec.h>

#include <sumfact/operator.hpp>
#include <sumfact/petsc/mesh.hpp>

namespace sumfact::detail {
class PlexSpace;
}  // namespace sumfact::detail

namespace sumfact::petsc {

/// Whether neighbouring cells share the unknowns on their faces.
enum class Continuity {
  continuous,     ///< They do.
  discontinuous,  ///< Each cell has its own, as in discontinuous Galerkin methods.
};

/// A Dirichlet condition. Its values are those that a Vec holds at these entries.
struct Fixed {
  Label faces;                    ///< Where it holds.
  std::vector<int> components{};  ///< Those that are fixed there, or all if it is empty.
};

/// What a Space is, beside its mesh.
struct SpaceOptions {
  int degree = 0;                                  ///< From 1 to 30, or to 8 on simplices.
  int components = 1;                              ///< Of each unknown.
  Continuity continuity = Continuity::continuous;  ///< A discontinuous space has nothing fixed.
  std::vector<Fixed> fixed{};                      ///< The Dirichlet conditions.

  /// The Gauss points on an axis, or 0 for degree + 2. On a simplex, the rule is exact to the
  /// degree 2 points - 2. The fields of one operator must have equally many.
  int points = 0;

  Options basis{};  ///< The path of its basis, and so of its operators.
};

/// All of a Space that does not depend on its dimension. It is immutable and cheap to copy, and
/// must be destroyed before PETSc is finalized.
///
/// Its Vecs have a block of components for each unknown, the fixed entries included. Spaces on one
/// mesh that have the same degree, components and continuity take the same Vecs. Their fields are
/// still their own, since those have the Dirichlet conditions.
class AnySpace {
 public:
  ///@{
  /// Moving copies, so that no space is ever left empty.
  AnySpace(const AnySpace&) = default;
  AnySpace& operator=(const AnySpace&) = default;
  ~AnySpace() = default;
  ///@}

  /// The field for `inputs` and `outputs`, whose type at a point is `T`. `Listed` are Sizes, as in
  /// `sumfact::field`, and on simplices play no part. It is not collective.
  template <class T, class... Listed>
  Field<T, Listed..., detail::OrDense> field() const {
    return sumfact::field<T, Listed..., detail::OrDense>(basis(), restriction());
  }

  /// A new Vec of zeros, in the memory of `Exec`.
  Handle<Vec> vector() const;

  /// The integrals and maxima that an operator has as its outputs, over all ranks, with the entries
  /// of one after those of another. `x` is its input on this space, if it has one, and is read at
  /// the fixed entries too. Throws Error for any other operator.
  std::vector<double> totals(const Operator<double>& integrals, Vec x = nullptr) const;

  /// The instance on which PETSc works. This and the members below are not collective.
  const Exec& exec() const;

  const Mesh& mesh() const;                       ///< The one that it was made on.
  const SpaceOptions& options() const;            ///< Those that it was made with.
  const BasisVerbs<double, Exec>& basis() const;  ///< A TensorBasis, or on simplices a DenseBasis.

  /// From this rank's unknowns and its ghosts to its cells and their neighbours. The fixed entries
  /// are constrained. Point data have a row for each of its elements.
  const Restriction<>& restriction() const;

  /// The size of a Vec: all components of the unknowns of all ranks.
  std::int64_t size() const;

 protected:
  /// Writes the components for one position.
  using Sampled = std::function<void(const double* x, double* values)>;

  /// Throws Error.
  AnySpace(const Mesh& mesh, int dim, const SpaceOptions& options);

  /// Writes the fixed entries of a Vec, or else all.
  void sample(const Sampled& function, int components, bool only_fixed, Vec x) const;

  /// The cells or faces of this rank that have a label.
  std::shared_ptr<const detail::SubdomainImpl<double, Exec>> domain(detail::MeshPart part,
                                                                    const Label& label) const;

 private:
  friend struct detail::SharedState;

  explicit AnySpace(const std::shared_ptr<const detail::PlexSpace>& impl) : impl_(impl) {}

  std::shared_ptr<const detail::PlexSpace> impl_;
};

/// A Lagrange space, whose nodes are those of Lobatto on every edge. Over all ranks, its domains
/// have each cell and each face once.
template <int Dim>
class Space : public AnySpace {
 public:
  /// Throws Error unless the mesh has this dimension and the options are valid, and for a label
  /// that the mesh does not have.
  Space(const Mesh& on, const SpaceOptions& wanted) : AnySpace(on, Dim, wanted) {}

  /// The domain of an operator on all cells, or on those of one material. Throws Error for a label
  /// that no cell has.
  CellList<double, Dim> cells(const Label& label = everywhere) const {
    return detail::SharedState::wrap<CellList<double, Dim>>(domain(detail::MeshPart::cells, label));
  }

  /// Likewise on the whole boundary, or on a part of it. A label with faces inside the mesh is
  /// refused, since nothing says which way their normals would point.
  BoundaryFaces<double, Dim> boundary(const Label& label = everywhere) const {
    return detail::SharedState::wrap<BoundaryFaces<double, Dim>>(
        domain(detail::MeshPart::boundary_faces, label));
  }

  /// Likewise on the faces between two cells, whether those belong to one rank or to two. Which of
  /// them is the first side depends on the partition.
  InteriorFaces<double, Dim> interior(const Label& label = everywhere) const {
    return detail::SharedState::wrap<InteriorFaces<double, Dim>>(
        domain(detail::MeshPart::interior_faces, label));
  }

  /// A new Vec with the values of a function at the nodes. That runs on the host, takes a
  /// `Tensor<double, Dim>`, and returns a Tensor with the space's components, or one double.
  template <class Function>
  Handle<Vec> interpolate(const Function& function) const {
    Handle<Vec> x = vector();
    sample_with(function, false, x);
    return x;
  }

  /// Sets the fixed entries of `x` to the values of such a function, and leaves the others.
  template <class Function>
  void fix(Vec x, const Function& function) const {
    sample_with(function, true, x);
  }

 private:
  template <class Function>
  void sample_with(const Function& function, bool only_fixed, Vec x) const {
    using Result = std::remove_cvref_t<std::invoke_result_t<Function, const Tensor<double, Dim>&>>;
    using Values = std::conditional_t<std::is_arithmetic_v<Result>, double, Result>;
    constexpr int components = detail::EntriesOf<Values>::count;
    const auto write = [&](const double* position, double* values) {
      Tensor<double, Dim> at;
      for (int i = 0; i < Dim; ++i) {
        at[i] = position[i];
      }
      const Values found = function(at);
      for (int c = 0; c < components; ++c) {
        if constexpr (std::is_arithmetic_v<Result>) {
          values[c] = found;
        } else {
          values[c] = found[c];
        }
      }
    };
    sample(write, components, only_fixed, x);
  }
};

}  // namespace sumfact::petsc
