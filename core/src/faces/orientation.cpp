#include <sumfact/detail/faces/orientation.hpp>

#include <algorithm>
#include <numeric>

#include <sumfact/detail/basis/interval.hpp>
#include <sumfact/detail/basis/same_points.hpp>
#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

bool has_symmetric_rule(const Basis1D& axis, Interval interval) {
  std::vector<double> mirrored(axis.points().rbegin(), axis.points().rend());
  std::for_each(mirrored.begin(), mirrored.end(),
                [=](double& x) { x = interval.lower + interval.upper - x; });
  return std::equal(mirrored.begin(), mirrored.end(), axis.points().begin(),
                    [=](double a, double b) { return coincide(a, b, interval); }) &&
         agree<double>(axis.weights(), {axis.weights().rbegin(), axis.weights().rend()});
}

}  // namespace

FaceOrientation orientation_of(int dim, FaceSide side) {
  FaceOrientation orientation;
  for (int a = 0; a < dim; ++a) {
    orientation.axes[a] = side.axis(dim, a);
    orientation.reversed[a] = side.is_reversed(dim, a);
  }
  return orientation;
}

Basis1D at_end(const Basis1D& axis, bool upper) {
  const Interval interval = interval_of(axis).value_or(Interval{});
  return lagrange_on(axis.nodes(), {{upper ? interval.upper : interval.lower}, {1}});
}

std::string obstacle_to_faces(std::span<const Basis1D> axes, bool interior) {
  if (axes.empty()) {
    return "it is no tensor basis, and does not come from DenseBasis::on_simplex";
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

ReorientedBasis reorient_basis(std::span<const Basis1D> axes, const FaceOrientation& orientation,
                               bool gradients) {
  ReorientedBasis reoriented{{}, {0}};
  for (std::size_t a = 0; a < axes.size(); ++a) {
    const bool is_last = a + 1 == axes.size();
    const bool reversed = orientation.reversed[a];
    const Basis1D axis =
        is_last ? at_end(axes[orientation.axes[a]], reversed) : axes[orientation.axes[a]];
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
    reoriented.axes.push_back(Basis1D::from_tables(
        values, slopes,
        is_last ? Quadrature{{0}, {1}} : Quadrature{axis.points(), axis.weights()}));

    int stride = 1;
    for (const Basis1D& below : axes.first(orientation.axes[a])) {
      stride *= below.num_nodes();
    }
    std::vector<int> wider;
    for (const int node : kept) {
      for (const int lower : reoriented.nodes) {
        wider.push_back(lower + node * stride);
      }
    }
    reoriented.nodes = std::move(wider);
  }
  return reoriented;
}

bool have_like_tables(const ReorientedBasis& a, const ReorientedBasis& b) {
  return std::equal(
      a.axes.begin(), a.axes.end(), b.axes.begin(), [](const Basis1D& x, const Basis1D& y) {
        return agree<double>(x.points(), y.points()) && agree<double>(x.weights(), y.weights()) &&
               agree<double>(table_of(x, Factor::interp), table_of(y, Factor::interp)) &&
               agree<double>(table_of(x, Factor::grad), table_of(y, Factor::grad));
      });
}

}  // namespace sumfact::detail
