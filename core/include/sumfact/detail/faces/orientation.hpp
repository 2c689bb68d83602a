// A face is evaluated as an element that has been *reoriented*: its axes are reordered and reversed
// so that the face is the lower end of the last one, and so that both sides number its points
// alike. The last axis then gets a single point, on the face. What is left is a tensor basis like
// any other, and the orientation is only an order of the nodes.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/kernels/operator/face.hpp>
#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

/// Reoriented axis a is the element's axis `axes[a]`, which runs backwards if `reversed[a]`.
struct FaceOrientation {
  std::array<int, max_dim> axes{0, 1, 2};
  std::array<bool, max_dim> reversed{};

  auto operator<=>(const FaceOrientation&) const = default;
};

/// The orientation that a FaceSide has the number of.
FaceOrientation orientation_of(int dim, FaceSide side);

/// The functions of an axis at one of its ends, as a basis with that single point.
Basis1D at_end(const Basis1D& axis, bool upper);

/// Says why a basis has no values on its faces, or on `interior` ones, if it has none.
std::string obstacle_to_faces(std::span<const Basis1D> axes, bool interior);

struct ReorientedBasis {
  std::vector<Basis1D> axes;
  std::vector<int> nodes;  ///< For each of its nodes, that of the element.
  DenseData dense{};       ///< A simplex has these in place of axes.
};

/// Without `gradients`, it leaves out the nodes whose functions vanish on the face.
ReorientedBasis reorient_basis(std::span<const Basis1D> axes, const FaceOrientation& orientation,
                               bool gradients);

/// Whether two reoriented bases have the same tables, but for rounding.
bool have_like_tables(const ReorientedBasis& a, const ReorientedBasis& b);

}  // namespace sumfact::detail
