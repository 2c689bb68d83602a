// The shape of a mesh's elements, so that the physics of an operator can work in physical
// coordinates. See docs/operators.md.
#pragma once

#include <memory>

#include <sumfact/basis_verbs.hpp>
#include <sumfact/detail/shared_state.hpp>
#include <sumfact/detail/views.hpp>

namespace sumfact {

namespace detail {
template <class Scalar, class Exec>
class GeometryImpl;
}  // namespace detail

/// The map from the reference element to each element of a mesh, at the quadrature points. It keeps
/// one Jacobian for an affine element, and one at each point of any other.
///
/// It is immutable and cheap to copy, and like a View must be destroyed before Kokkos is finalized.
template <class Scalar, int Dim, class Exec = Kokkos::DefaultExecutionSpace>
class Geometry {
  static_assert(Dim >= 1 && Dim <= 3, "sumfact: a Geometry has a dimension from 1 to 3");

 public:
  /// `shape` is the TensorBasis or DenseBasis in which the mesh is drawn. It must have the
  /// quadrature points of the fields, and may have another degree. `coordinates(elem, dir, node)`
  /// is a View in Kokkos::HostSpace or in memory that `exec` can reach, and is copied.
  ///
  /// Allocates, launches kernels and fences `exec`. Throws std::invalid_argument if the extents or
  /// the dimension do not match. It also throws that, naming the element, if det J is not finite,
  /// is zero to the rounding of the coordinates, or changes sign among the points of an element. A
  /// mirrored element, whose det J is negative throughout, is accepted.
  template <class Coordinates>
  Geometry(const Exec& exec, const BasisVerbs<Scalar, Exec>& shape,
           const Coordinates& coordinates) {
    static_assert(detail::rank_of<Coordinates>() == 3,
                  "sumfact: coordinates must be a View of rank 3, (elem, dir, node)");
    measure_elements(
        exec, shape,
        detail::array_of<const Scalar, detail::ReaderOf<Exec, Coordinates>>(coordinates),
        detail::is_on_host<Coordinates>);
  }

  // Moving copies, so that no geometry is ever left empty.
  Geometry(const Geometry&) = default;
  Geometry& operator=(const Geometry&) = default;
  ~Geometry() = default;

  /// Writes the position of each point to x(elem, dir, point). Like a verb it is asynchronous,
  /// takes any layout, and throws std::invalid_argument for wrong extents.
  template <class X>
  void positions(const Exec& exec, const X& x) const {
    static_assert(detail::rank_of<X>() == 3, "sumfact: x must have rank 3, (elem, dir, point)");
    write_sites(exec, detail::array_of<Scalar, Exec>(x));
  }

  /// Likewise writes the quadrature weight times |det J| to dx(elem, point).
  template <class Dx>
  void measure(const Exec& exec, const Dx& dx) const {
    static_assert(detail::rank_of<Dx>() == 2, "sumfact: dx must have rank 2, (elem, point)");
    write_sites(exec, detail::array_of<Scalar, Exec>(dx));
  }

  int num_elements() const;
  int num_affine_elements() const;  ///< Those that are affine to the rounding of their coordinates.
  int num_points() const;           ///< The quadrature points of one element.

 private:
  friend struct detail::SharedState;

  void measure_elements(const Exec& exec, const BasisVerbs<Scalar, Exec>& shape,
                        const detail::Array<const Scalar>& coordinates, bool on_host);

  /// Writes positions to an array of rank 3, and the measure to one of rank 2.
  void write_sites(const Exec& exec, const detail::Array<Scalar>& out) const;

  std::shared_ptr<const detail::GeometryImpl<Scalar, Exec>> impl_;
};

}  // namespace sumfact
