// The inverse of the mass operator of a discontinuous space, as explicit time steps need it. See
// docs/physics.md.
#pragma once

#include <memory>

#include <sumfact/geometry.hpp>
#include <sumfact/restriction.hpp>
#include <sumfact/tensor_basis.hpp>

namespace sumfact {

namespace detail {
template <class Scalar, class Exec>
class InverseMassImpl;
}  // namespace detail

/// Inverts, to rounding, the operator on `mesh` whose physics is `v = u` on Values. It follows a
/// `move`, is cheap to copy, and like a View must be destroyed before Kokkos is finalized.
///
/// With as many points as nodes, or on a mesh of affine elements, an apply is one fused kernel. Any
/// other takes a fixed number of iterations, which `describe` gives. They follow from the largest
/// factor r by which |det J| varies in an element: in double there are 5 for r = 1.1, 11 for 2, and
/// 92 for 100.
///
/// It keeps a scalar for each element of an affine mesh, or else for each point. If it iterates, it
/// keeps two for each point and two for each unknown.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class InverseMass {
 public:
  /// `basis` has the points of the mesh. The restriction may have signs.
  ///
  /// Allocates, fences `exec`, and may compile kernels. Throws std::invalid_argument for a shared,
  /// constrained or dependent unknown, for fewer points than nodes on an axis, and for what
  /// `make_operator` would refuse. If it must iterate, it also throws that for an element in which
  /// |det J| varies by a factor of more than 10^6. After a move to such a shape, `apply` throws it.
  template <int Dim>
  InverseMass(const Exec& exec, const Geometry<Scalar, Dim, Exec>& mesh,
              const TensorBasis<Scalar, Exec>& basis, const Restriction<Exec>& restriction) {
    set_up(exec, detail::SharedState::of(mesh), basis, restriction);
  }

  ///@{
  /// Moving copies, so that no inverse is ever left empty.
  InverseMass(const InverseMass&) = default;
  InverseMass& operator=(const InverseMass&) = default;
  ~InverseMass() = default;
  ///@}

  /// `x` and `y` are Views (unknown, comp) with any number of components, or (unknown). An unknown
  /// that no element has gets zero. It is queued, serves threads and throws as `Operator::apply`
  /// does. It allocates and fences only for work space: on a further instance if it iterates, or
  /// where it is unfused.
  template <class X, class Y>
  void apply(const Exec& exec, const X& x, const Y& y, Update update = Update::overwrite) const {
    static_assert(detail::is_vector<X> && detail::is_vector<Y>,
                  "sumfact: x and y must be Views of rank 2, (unknown, comp), or rank 1");
    run(exec, detail::array_of<const Scalar, Exec>(x), detail::array_of<Scalar, Exec>(y), update);
  }

  /// Says which kernel runs, and how often for the mesh as it is now. It launches nothing.
  Description describe() const;

 private:
  friend struct detail::SharedState;

  void set_up(const Exec& exec,
              const std::shared_ptr<const detail::GeometryImpl<Scalar, Exec>>& mesh,
              const TensorBasis<Scalar, Exec>& basis, const Restriction<Exec>& restriction);
  void run(const Exec& exec, const detail::Array<const Scalar>& x, const detail::Array<Scalar>& y,
           Update update) const;

  std::shared_ptr<const detail::InverseMassImpl<Scalar, Exec>> impl_;
};

}  // namespace sumfact
