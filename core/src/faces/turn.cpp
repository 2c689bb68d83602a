#include <sumfact/detail/faces/turn.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <sumfact/detail/basis/interval.hpp>
#include <sumfact/detail/basis/same_points.hpp>
#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

/// The functions of an axis at one of its ends, as a basis with that single point.
Basis1D at_end(const Basis1D& axis, bool upper) {
  const Interval interval = interval_of(axis).value_or(Interval{});
  return lagrange_on(axis.nodes(), {{upper ? interval.upper : interval.lower}, {1}});
}

bool has_symmetric_rule(const Basis1D& axis, Interval interval) {
  std::vector<double> mirrored(axis.points().rbegin(), axis.points().rend());
  std::for_each(mirrored.begin(), mirrored.end(),
                [=](double& x) { x = interval.lower + interval.upper - x; });
  return std::equal(mirrored.begin(), mirrored.end(), axis.points().begin(),
                    [=](double a, double b) { return coincide(a, b, interval); }) &&
         agree<double>(axis.weights(), {axis.weights().rbegin(), axis.weights().rend()});
}

}  // namespace

int Turn::determinant() const {
  const int swaps = int{axes[0] > axes[1]} + int{axes[0] > axes[2]} + int{axes[1] > axes[2]};
  return (swaps + std::count(reversed.begin(), reversed.end(), true)) % 2 == 0 ? 1 : -1;
}

Turn turn_to_side(int dim, int side) {
  Turn turn;
  std::rotate(turn.axes.begin() + side / 2, turn.axes.begin() + side / 2 + 1,
              turn.axes.begin() + dim);
  turn.reversed[dim - 1] = side % 2 == 1;
  return turn;
}

std::string obstacle_to_faces(std::span<const Basis1D> axes, bool interior) {
  if (axes.empty()) {
    return "it is no tensor basis";
  }
  for (std::size_t d = 0; d < axes.size(); ++d) {
    if (axes[d].nodes().empty()) {
      return text("axis ", d, " has no nodes");
    }
    const std::optional<Interval> interval = interval_of(axes[d]);
    if (!interval) {
      return text("the weights of axis ", d,
                  " are not those of a plain integral over an interval that holds its nodes and "
                  "points, so its ends are unknown");
    }
    if (interior && !(has_symmetric_rule(axes[d], *interval) &&
                      agree<double>(axes[d].points(), axes[0].points()) &&
                      agree<double>(axes[d].weights(), axes[0].weights()))) {
      return text("interior faces need one symmetric rule on all axes, and axis ", d,
                  " has another");
    }
  }
  return "";
}

TurnedBasis turn_basis(std::span<const Basis1D> axes, const Turn& turn, bool gradients) {
  TurnedBasis turned{{}, {0}};
  for (std::size_t a = 0; a < axes.size(); ++a) {
    const bool is_last = a + 1 == axes.size();
    const bool reversed = turn.reversed[a];
    const Basis1D axis = is_last ? at_end(axes[turn.axes[a]], reversed) : axes[turn.axes[a]];
    std::vector<int> kept(axis.num_nodes());
    std::iota(kept.begin(), kept.end(), 0);
    if (reversed) {
      std::reverse(kept.begin(), kept.end());
    }
    if (is_last && !gradients) {
      std::erase_if(kept, [&](int node) { return axis.interp(0, node) == 0; });
    }

    std::vector<double> values;
    std::vector<double> slopes;
    for (int k = 0; k < axis.num_points(); ++k) {
      const int point = reversed ? axis.num_points() - 1 - k : k;
      for (const int node : kept) {
        values.push_back(axis.interp(point, node));
        slopes.push_back(!gradients ? 0
                         : reversed ? -axis.grad(point, node)
                                    : axis.grad(point, node));
      }
    }
    // Only a symmetric rule is ever reversed, so the points and weights stay.
    turned.axes.push_back(Basis1D::from_tables(
        values, slopes,
        is_last ? Quadrature{{0}, {1}} : Quadrature{axis.points(), axis.weights()}));

    int stride = 1;
    for (const Basis1D& below : axes.first(turn.axes[a])) {
      stride *= below.num_nodes();
    }
    std::vector<int> wider;
    for (const int node : kept) {
      for (const int lower : turned.nodes) {
        wider.push_back(lower + node * stride);
      }
    }
    turned.nodes = std::move(wider);
  }
  return turned;
}

bool have_like_tables(const TurnedBasis& a, const TurnedBasis& b) {
  return std::equal(
      a.axes.begin(), a.axes.end(), b.axes.begin(), [](const Basis1D& x, const Basis1D& y) {
        return agree<double>(x.points(), y.points()) && agree<double>(x.weights(), y.weights()) &&
               agree<double>(table_of(x, Factor::interp), table_of(y, Factor::interp)) &&
               agree<double>(table_of(x, Factor::grad), table_of(y, Factor::grad));
      });
}

template <class Scalar>
CornerMatcher<Scalar>::CornerMatcher(std::span<const Basis1D> axes,
                                     std::span<const Scalar> coordinates)
    : dim_(static_cast<int>(axes.size())), coordinates_(coordinates) {
  for (int corner = 0; corner < 1 << dim_; ++corner) {
    std::vector<double> products{1};
    for (int d = 0; d < dim_; ++d) {
      std::vector<double> wider;
      for (const double value : table_of(at_end(axes[d], (corner >> d & 1) != 0), Factor::interp)) {
        std::transform(products.begin(), products.end(), std::back_inserter(wider),
                       [=](double x) { return x * value; });
      }
      products = std::move(wider);
    }
    functions_.push_back(products);
  }
}

template <class Scalar>
int CornerMatcher<Scalar>::corner_of(const Turn& turn, int k) const {
  int corner = 0;
  for (int a = 0; a < dim_; ++a) {
    corner |= ((k >> a & 1) ^ int{turn.reversed[a]}) << turn.axes[a];
  }
  return corner;
}

template <class Scalar>
auto CornerMatcher<Scalar>::corners_of(Index element, const Turn& turn) const -> Corners {
  const Index nodes = std::ssize(functions_[0]);
  const int count = 1 << (dim_ - 1);
  Corners corners{};
  for (int i = 0; i < dim_; ++i) {
    const auto x = coordinates_.subspan((element * dim_ + i) * nodes, nodes);
    double centre = 0;
    for (int k = 0; k < count; ++k) {
      const int corner = corner_of(turn, k);
      double magnitude = 0;
      for (Index node = 0; node < nodes; ++node) {
        corners.of[corner][i] += functions_[corner][node] * x[node];
        magnitude += std::abs(functions_[corner][node] * x[node]);
      }
      centre += corners.of[corner][i] / count;
      // A corner and the centre each have the rounding of the coordinates, and of the sum.
      corners.rounding =
          std::max(corners.rounding, 4 * std::numeric_limits<Scalar>::epsilon() * magnitude);
    }
    for (int k = 0; k < count; ++k) {
      corners.of[corner_of(turn, k)][i] -= centre;
    }
  }
  return corners;
}

template <class Scalar>
auto CornerMatcher<Scalar>::match(Index first, const Turn& first_turn, Index second,
                                  int second_side) const -> Match {
  const Turn unturned = turn_to_side(dim_, second_side);
  const Corners a = corners_of(first, first_turn);
  const Corners b = corners_of(second, unturned);
  const int count = 1 << (dim_ - 1);
  Match best{unturned, std::numeric_limits<double>::infinity()};
  double size = 0;
  // Either axis of the side may be reversed, and in 3D they may be swapped.
  for (int way = 0; way < (dim_ == 3 ? 2 : 1) * count; ++way) {
    Match tried{unturned, 0};
    if (way >= count) {
      std::swap(tried.turn.axes[0], tried.turn.axes[1]);
    }
    for (int axis = 0; axis + 1 < dim_; ++axis) {
      tried.turn.reversed[axis] = (way >> axis & 1) != 0;
    }
    for (int k = 0; k < count; ++k) {
      const double* const own = a.of[corner_of(first_turn, k)];
      const double* const other = b.of[corner_of(tried.turn, k)];
      size = std::max(size, 2 * std::hypot(own[0], own[1], own[2]));
      tried.miss =
          std::max(tried.miss, std::hypot(own[0] - other[0], own[1] - other[1], own[2] - other[2]));
    }
    best = tried.miss < best.miss ? tried : best;
  }
  const double rounding = a.rounding + b.rounding;
  return {best.turn, best.miss <= rounding ? 0 : (best.miss - rounding) / size};
}

template class CornerMatcher<float>;
template class CornerMatcher<double>;

}  // namespace sumfact::detail
