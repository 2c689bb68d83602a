// The shape of a mesh's elements, so that the physics of an operator can work in physical
// coordinates. See docs/operators.md.
#pragma once

#include <memory>

#include <sumfact/basis_verbs.hpp>
#include <sumfact/detail/kernels/operator/maps.hpp>
#include <sumfact/detail/shared_state.hpp>
#include <sumfact/detail/views.hpp>
#include <sumfact/points.hpp>
#include <sumfact/restriction.hpp>
#include <sumfact/tensor.hpp>
#include <sumfact/tensor_basis.hpp>

namespace sumfact {

/// What `Geometry::locate` returns: the points that lie in the mesh, element by element. Those of
/// one element keep the order of their rows.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
struct Located {
  Points<Scalar, Exec> points;  ///< For verbs and operators at arbitrary points.

  /// (point): which of the given rows each is.
  Kokkos::View<std::int64_t*, typename Exec::memory_space> rows;

  /// (point, dir): the reference coordinates, which `points` shares.
  Kokkos::View<Scalar**, Kokkos::LayoutRight, typename Exec::memory_space> x;

  /// Element e has the points from offsets(e) to offsets(e + 1) - 1.
  Kokkos::View<std::int64_t*, typename Exec::memory_space> offsets;
};

namespace detail {
template <class Scalar, class Exec>
class GeometryImpl;
template <class Scalar, class Exec>
struct SubdomainImpl;

/// A CellList, BoundaryFaces or InteriorFaces.
template <class Scalar, int Dim, class Exec, MeshPart part>
class Subdomain {
 public:
  // Moving copies, so that no list is ever left empty.
  Subdomain(const Subdomain&) = default;
  Subdomain& operator=(const Subdomain&) = default;
  ~Subdomain() = default;

 private:
  friend struct SharedState;

  explicit Subdomain(const std::shared_ptr<const SubdomainImpl<Scalar, Exec>>& impl)
      : impl_(impl) {}

  std::shared_ptr<const SubdomainImpl<Scalar, Exec>> impl_;
};

// These two check a user's list. They throw std::invalid_argument.
template <class Scalar, class Exec>
std::shared_ptr<const SubdomainImpl<Scalar, Exec>> list_cells(
    const Exec& exec, const std::shared_ptr<const GeometryImpl<Scalar, Exec>>& mesh,
    const Integers& list, bool on_host);

template <class Scalar, class Exec>
std::shared_ptr<const SubdomainImpl<Scalar, Exec>> list_faces(
    const Exec& exec, const std::shared_ptr<const GeometryImpl<Scalar, Exec>>& mesh, MeshPart part,
    const Integers& rows, bool on_host, const Tensor<double, 3, 3>& rotation);

/// Does the work of `Geometry::nodes`.
template <class Scalar, class Exec>
void write_nodes(const Exec& exec, const GeometryImpl<Scalar, Exec>& mesh,
                 const BasisImpl<Scalar, Exec>& basis, const RestrictionImpl<Exec>& restriction,
                 const Array<Scalar>& x);

/// Does the work of `Geometry::locate`.
template <class Scalar, class Exec>
Located<Scalar, Exec> locate_points(const Exec& exec, const GeometryImpl<Scalar, Exec>& mesh,
                                    const Array<const Scalar>& xyz, bool on_host);
}  // namespace detail

/// What `Geometry::cells` returns, as the domain of an operator. It is cheap to copy, and keeps its
/// geometry alive.
template <class Scalar, int Dim, class Exec = Kokkos::DefaultExecutionSpace>
using CellList = detail::Subdomain<Scalar, Dim, Exec, detail::MeshPart::cells>;

/// What `Geometry::boundary` returns, as the domain of an operator. It is cheap to copy, keeps its
/// geometry alive, and holds the maps that all operators on it read.
template <class Scalar, int Dim, class Exec = Kokkos::DefaultExecutionSpace>
using BoundaryFaces = detail::Subdomain<Scalar, Dim, Exec, detail::MeshPart::boundary_faces>;

/// What `Geometry::interior` returns, which is otherwise like BoundaryFaces.
template <class Scalar, int Dim, class Exec = Kokkos::DefaultExecutionSpace>
using InteriorFaces = detail::Subdomain<Scalar, Dim, Exec, detail::MeshPart::interior_faces>;

/// The map from the reference element to each element of a mesh, at the quadrature points.
///
/// Each element takes the first of these kinds that fits all its nodes, to the rounding of their
/// coordinates. The geometry also keeps the coordinates.
///
/// | Kind | Scalars kept in 3D |
/// |---|---|
/// | Affine | 22 |
/// | Skewed, with its three axes nearly in one plane | 22 at each point |
/// | Bilinear or trilinear | 24 |
/// | Curved | 13 at each point |
///
/// Where points are nodes or lie on an element's boundary, affine and multilinear elements may also
/// keep each point's position. On a GPU, a mesh in 3D with three nodes on each axis, mostly curved
/// cells and no skewed one keeps 84 more scalars for each cell.
///
/// It is cheap to copy. As with a View, its copies share what `move` changes, and it must be
/// destroyed before Kokkos is finalized.
template <class Scalar, int Dim, class Exec = Kokkos::DefaultExecutionSpace>
class Geometry {
  static_assert(Dim >= 1 && Dim <= 3, "sumfact: a Geometry has a dimension from 1 to 3");

 public:
  /// `shape` is the TensorBasis or DenseBasis in which the mesh is drawn. It must have the
  /// quadrature points of the fields, and may have another degree. `coordinates(elem, dir, node)`
  /// is a View in Kokkos::HostSpace or in memory that `exec` can reach, and is copied.
  ///
  /// Allocates, launches kernels and fences `exec`. Throws std::invalid_argument if the extents or
  /// the dimension do not match, or if the nodes and the rule of `shape` lie on different
  /// intervals. It also throws that, naming the element, if det J is not finite, is zero to the
  /// rounding of the coordinates, is out of the range of `Scalar`, or changes sign among the points
  /// and the corners of an element. A mirrored element, whose det J is negative throughout, is
  /// accepted, and so is det J = 0 in a corner. The corners of a curved element on a dense basis
  /// are not checked.
  template <class Coordinates>
  Geometry(const Exec& exec, const BasisVerbs<Scalar, Exec>& shape,
           const Coordinates& coordinates) {
    set_up(exec, shape, array_of(coordinates), detail::is_on_host<Coordinates>);
  }

  ///@{
  /// Moving copies, so that no geometry is ever left empty.
  Geometry(const Geometry&) = default;
  Geometry& operator=(const Geometry&) = default;
  ~Geometry() = default;
  ///@}

  /// Gives the mesh new coordinates, which are as in the constructor. Its faces, and all operators
  /// on it or on those, follow. Graphs that have captured such an operator must be captured again.
  /// The mesh is the output of this call, so no other thread may use it meanwhile.
  ///
  /// It may allocate, and first waits for all work of Kokkos. It throws what the constructor and
  /// the making of those faces would, and also if an element has turned over. The mesh then keeps
  /// the shape that it had.
  template <class Coordinates>
  void move(const Exec& exec, const Coordinates& coordinates) const {
    move_to(exec, array_of(coordinates), detail::is_on_host<Coordinates>);
  }

  /// Writes the position of each node of a field to x(unknown, dir), for interpolating a function
  /// or finding a boundary. It ignores masks and signs, gives a periodic unknown one of its places,
  /// and leaves an unknown that no element has as it is.
  ///
  /// Allocates and fences `exec`. Throws std::invalid_argument for wrong extents, and unless the
  /// shape and `basis` are tensor bases with nodes on the same interval.
  template <class X>
  void nodes(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
             const Restriction<Exec>& restriction, const X& x) const {
    static_assert(detail::is_vector<X>, "sumfact: x must have rank 2, (unknown, dir)");
    detail::write_nodes(exec, *impl_, *detail::SharedState::of<BasisVerbs<Scalar, Exec>>(basis),
                        *detail::SharedState::of(restriction), detail::array_of<Scalar, Exec>(x));
  }

  /// Finds the element and the reference coordinates of each row of `xyz(row, dir)`, a View on the
  /// host or the device. A point within 1e-10 of an element's size, beyond rounding, is inside, and
  /// belongs to one element. Rows that lie outside, or are not finite, are left out.
  ///
  /// Allocates and fences `exec`. Throws std::invalid_argument for wrong extents, and unless the
  /// shape is a tensor basis that has values at arbitrary points.
  ///
  /// A point costs the logarithm of the elements, and Newton's method in each element whose box
  /// holds it. The boxes follow the coordinate axes, so those of thin elements that lie askew
  /// overlap, and such a mesh takes longer.
  template <class Positions>
  Located<Scalar, Exec> locate(const Exec& exec, const Positions& xyz) const {
    static_assert(detail::is_vector<Positions>, "sumfact: xyz must have rank 2, (row, dir)");
    return detail::locate_points(
        exec, *impl_, detail::array_of<const Scalar, detail::ReaderOf<Exec, Positions>>(xyz),
        detail::is_on_host<Positions>);
  }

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

  /// Some elements, such as those of one material. `list(row)` is a View of int or std::int64_t on
  /// the host or the device, in any order, and is copied. It follows a `move`.
  ///
  /// Allocates and fences `exec`. Throws std::invalid_argument, naming the row, for an element that
  /// is out of range or is listed twice.
  template <class List>
  CellList<Scalar, Dim, Exec> cells(const Exec& exec, const List& list) const {
    static_assert(detail::rank_of<List>() == 1,
                  "sumfact: a list of cells must be a View of rank 1");
    return detail::SharedState::wrap<CellList<Scalar, Dim, Exec>>(
        detail::list_cells(exec, impl_, detail::integers_of<detail::ReaderOf<Exec, List>>(list),
                           detail::is_on_host<List>));
  }

  /// Some sides of elements. Each row of `faces(face, 2)` has an element and its side, which is 2 *
  /// axis, plus 1 at the upper end of that axis. In a simplex it is the opposite vertex. The list
  /// is a View of int or std::int64_t on the host or the device, and is copied.
  ///
  /// Allocates and fences `exec`. Throws std::invalid_argument, naming the row, for an element or
  /// side out of range, or if an element is degenerate or inside out on that side. It also throws
  /// that unless the shape is a tensor basis whose axes have nodes, or comes from
  /// `DenseBasis::on_simplex`.
  ///
  /// The ends of an axis follow from its rule: the weights sum to its length, and their mean point
  /// is its centre. A rule that is not exact for quadratics is refused, unless that gives [-1, 1],
  /// [0, 1], or the span of the nodes or points.
  ///
  /// In 3D it keeps 26 scalars for a face of an affine mesh. Otherwise it keeps 17 at each point,
  /// or 26 in a skewed element. A field takes 4 bytes for each node that it reads.
  template <class Rows>
  BoundaryFaces<Scalar, Dim, Exec> boundary(const Exec& exec, const Rows& faces) const {
    return faces_of<detail::MeshPart::boundary_faces>(exec, faces, identity<Scalar, Dim>());
  }

  /// Sides that meet in pairs. Each row of `pairs(face, 4)` has an element and its side, and then
  /// another. How the two are turned is found from their corners. They may lie apart, if
  /// `rotation` about some centre, or a translation, takes the second side onto the first.
  ///
  /// It throws as `boundary` does, and also unless all axes of a tensor basis have one symmetric
  /// rule, if a side is in two pairs, if the two sides differ in shape or face the same way, or if
  /// `rotation` is none. Measured against each extent of the face, they may differ by the sum of:
  ///
  /// - the rounding of the coordinates;
  /// - what saving them with 8 digits loses, up to 1e-3 of that extent;
  /// - 1e-8 of that extent, or 1e-4 in float.
  ///
  /// In 3D it keeps 45 scalars for a face of an affine mesh. Otherwise it keeps 27 at each point,
  /// or 45 where an element is skewed or only one side is affine.
  template <class Rows>
  InteriorFaces<Scalar, Dim, Exec> interior(
      const Exec& exec, const Rows& pairs,
      const Tensor<Scalar, Dim, Dim>& rotation = identity<Scalar, Dim>()) const {
    return faces_of<detail::MeshPart::interior_faces>(exec, pairs, rotation);
  }

  int num_elements() const;         ///< The first extent of the coordinates.
  int num_affine_elements() const;  ///< Those that are affine to the rounding of their coordinates.
  int num_points() const;           ///< The quadrature points of one element.

 private:
  friend struct detail::SharedState;

  template <class Coordinates>
  static detail::Array<const Scalar> array_of(const Coordinates& coordinates) {
    static_assert(detail::rank_of<Coordinates>() == 3,
                  "sumfact: coordinates must be a View of rank 3, (elem, dir, node)");
    return detail::array_of<const Scalar, detail::ReaderOf<Exec, Coordinates>>(coordinates);
  }

  template <detail::MeshPart part, class Rows>
  detail::Subdomain<Scalar, Dim, Exec, part> faces_of(
      const Exec& exec, const Rows& rows, const Tensor<Scalar, Dim, Dim>& rotation) const {
    static_assert(detail::rank_of<Rows>() == 2,
                  "sumfact: a list of faces must be a View of rank 2");
    Tensor<double, 3, 3> padded = identity<double, 3>();
    for (int k = 0; k < Dim * Dim; ++k) {
      padded[k / Dim][k % Dim] = rotation[k / Dim][k % Dim];
    }
    return detail::SharedState::wrap<detail::Subdomain<Scalar, Dim, Exec, part>>(detail::list_faces(
        exec, impl_, part, detail::integers_of<detail::ReaderOf<Exec, Rows>>(rows),
        detail::is_on_host<Rows>, padded));
  }

  void set_up(const Exec& exec, const BasisVerbs<Scalar, Exec>& shape,
              const detail::Array<const Scalar>& coordinates, bool on_host);
  void move_to(const Exec& exec, const detail::Array<const Scalar>& coordinates,
               bool on_host) const;

  /// Writes positions to an array of rank 3, and the measure to one of rank 2.
  void write_sites(const Exec& exec, const detail::Array<Scalar>& out) const;

  std::shared_ptr<const detail::GeometryImpl<Scalar, Exec>> impl_;
};

}  // namespace sumfact
