// A face is evaluated as an element that has been *turned*: its axes are reordered and reversed so
// that the face is the lower end of the last one, and so that both sides number its points alike.
// The last axis then gets a single point, on the face. What is left is a tensor basis like any
// other, and the turn is only an order of the nodes.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

/// Turned axis a is the element's axis `axes[a]`, which runs backwards if `reversed[a]`.
struct Turn {
  std::array<int, max_dim> axes{0, 1, 2};
  std::array<bool, max_dim> reversed{};

  auto operator<=>(const Turn&) const = default;

  /// 1 if it is a rotation, and -1 if it mirrors.
  int determinant() const;
};

/// The turn that keeps the other axes of a side as they are. `side` is 2 * axis, plus 1 at its
/// upper end.
Turn turn_to_side(int dim, int side);

/// Says why a basis has no values on its faces, or on `interior` ones, if it has none.
std::string obstacle_to_faces(std::span<const Basis1D> axes, bool interior);

struct TurnedBasis {
  std::vector<Basis1D> axes;
  std::vector<int> nodes;  ///< For each of its nodes, that of the element.
};

/// Without `gradients`, it leaves out the nodes whose functions vanish on the face.
TurnedBasis turn_basis(std::span<const Basis1D> axes, const Turn& turn, bool gradients);

/// Whether two turned bases have the same tables, but for rounding.
bool have_like_tables(const TurnedBasis& a, const TurnedBasis& b);

/// Finds how the two sides of interior faces meet, from their corners.
template <class Scalar>
class CornerMatcher {
 public:
  /// `coordinates` are (element, dir, node) in a basis with these axes, and must outlive this.
  CornerMatcher(std::span<const Basis1D> axes, std::span<const Scalar> coordinates);

  struct Match {
    Turn turn;
    double miss;  ///< The most by which corners differ beyond their rounding, over the size of the
                  ///< face.
  };

  /// The turn of the second element that best lays its side on the first's, after a translation.
  Match match(Index first, const Turn& first_turn, Index second, int second_side) const;

 private:
  /// The corners of a face less their centre, by their number in the element. Others are left at
  /// zero.
  struct Corners {
    double of[1 << max_dim][max_dim];
    double rounding;
  };

  Corners corners_of(Index element, const Turn& turn) const;

  /// The number in the element of corner `k` of a turned face. Bit d of a number is the end of axis
  /// d.
  int corner_of(const Turn& turn, int k) const;

  int dim_;
  std::span<const Scalar> coordinates_;
  std::vector<std::vector<double>> functions_;  // (corner, node): their values there.
};

}  // namespace sumfact::detail
