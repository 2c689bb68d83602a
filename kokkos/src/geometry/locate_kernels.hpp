// The kernels that bound the elements of a mesh, and search them for each point.
#pragma once

#include "geometry/box_tree.hpp"
#include "geometry/inverse_map.hpp"

namespace sumfact::detail {

/// A user's coordinates of either scalar type, so that one kernel serves both.
struct AnyCoordinates {
  const float* narrow;
  const double* wide;
  Index strides[3];

  KOKKOS_FUNCTION double operator()(Index row, int direction, int node = 0) const {
    const Index offset = row * strides[0] + direction * strides[1] + node * strides[2];
    return narrow != nullptr ? narrow[offset] : wide[offset];
  }
};

/// The affine map that touches an element at its centre, and how far the element reaches by that.
/// For one that lies askew, this is a much closer bound than its box.
template <int Dim>
struct ElementBounds {
  Tensor<double, Dim> origin;  ///< Its first node.
  Tensor<double, Dim> centre;  ///< From the origin.
  Tensor<double, Dim, Dim> inverse;
  Tensor<double, Dim> reach;  ///< Along each reference axis, from the centre.
  double noise;               ///< The rounding of its map, as this code evaluates it.
  double tolerance;           ///< A point that is no further than this from it is inside.
};

/// A thread for each element. It also writes the coordinates that `shapes` reads.
template <int Dim, int Capacity>
struct BoundElements {
  using Vector = Tensor<double, Dim>;

  ElementShapes<Dim, Capacity> shapes;
  AnyCoordinates given;

  /// The Lebesgue constant: an interpolant is at most this many times its largest nodal value.
  double gain;
  double bernstein_gain;  ///< Likewise for its coefficients in Bernstein's form.
  double epsilon;         ///< Of the mesh's scalar type.
  double* coordinates;
  double* work;  ///< Twice as large as `coordinates`.
  ElementBounds<Dim>* bounds;
  Box* boxes;

  KOKKOS_FUNCTION void operator()(Index e) const {
    ElementBounds<Dim> own{tabulate<Dim>([&](int i) { return given(e, i); }), {}, {}, {}, 0, 0};
    const auto local = [&](int node) {
      return tabulate<Dim>([&](int i) { return given(e, i, node) - own.origin[i]; });
    };
    Vector least;
    Vector most;
    for (int node = 0; node < shapes.nodes; ++node) {
      const Vector x = local(node);
      repeat<Dim>([&](int i) {
        coordinates[(e * shapes.nodes + node) * Dim + i] = x[i];
        least[i] = smaller(least[i], x[i]);
        most[i] = larger(most[i], x[i]);
      });
    }
    const double size = norm(most - least);
    own.noise = 4 * epsilon_of<double> * gain * size;
    own.tolerance = 1e-10 * size + 4 * epsilon * gain * (norm(own.origin) + size);

    const auto middle = tabulate<Dim>([&](int a) { return shapes.axes[a].centre(); });
    const auto radii = tabulate<Dim>([&](int a) { return shapes.axes[a].radius(); });
    const auto touching = shapes.at(e, middle);
    const auto jacobian = transpose(touching.tangents);
    own.centre = touching.position;
    own.inverse = inverse(jacobian);
    Vector bulge;  // How far the nodes are from the affine map, and that by the reference axes.
    Vector reference_bulge;
    for (int node = 0; node < shapes.nodes; ++node) {
      const Vector off = local(node) - own.centre - jacobian * (place_of(node) - middle);
      const Vector reference_off = own.inverse * off;
      repeat<Dim>([&](int i) {
        bulge[i] = larger(bulge[i], std::abs(off[i]));
        reference_bulge[i] = larger(reference_bulge[i], std::abs(reference_off[i]));
      });
    }
    const double* const hull = control_points(e);
    const double rounding = 4 * shapes.nodes * epsilon_of<double> * bernstein_gain * size;
    Box box{};
    repeat<Dim>([&](int i) {
      own.reach[i] =
          radii[i] + gain * reference_bulge[i] + 2 * own.tolerance * norm(own.inverse[i]);
      double lower = hull[i];
      double upper = hull[i];
      for (int node = 1; node < shapes.nodes; ++node) {
        lower = smaller(lower, hull[node * Dim + i]);
        upper = larger(upper, hull[node * Dim + i]);
      }
      // At a high degree the control points amplify rounding, and the affine map is the closer
      // bound.
      const double by_map = dot(magnitudes(jacobian[i]), radii) + gain * bulge[i];
      const double margin = 2 * own.tolerance;
      box.lower[i] = own.origin[i] + fmax(own.centre[i] - by_map, lower - rounding) - margin;
      box.upper[i] = own.origin[i] + fmin(own.centre[i] + by_map, upper + rounding) + margin;
    });
    bounds[e] = own;
    boxes[e] = box;
  }

  /// An element lies in the hull of these. On a graded mesh any looser box would reach over many of
  /// its smaller neighbours.
  KOKKOS_FUNCTION const double* control_points(Index e) const {
    const int size = shapes.nodes * Dim;
    const double* from = coordinates + e * size;
    int stride = Dim;
    repeat<Dim>([&](int a) {
      const int count = shapes.axes[a].count;
      double* const to = work + (2 * e + a % 2) * size;
      for (int entry = 0; entry < size; ++entry) {
        const int own = entry / stride % count;
        double sum = 0;
        for (int k = 0; k < count; ++k) {
          sum += shapes.axes[a].to_bernstein[own * count + k] * from[entry + (k - own) * stride];
        }
        to[entry] = sum;
      }
      from = to;
      stride *= count;
    });
    return from;
  }

  KOKKOS_FUNCTION Vector place_of(int node) const {
    Vector place;
    repeat<Dim>([&](int a) {
      place[a] = shapes.axes[a].nodes[node % shapes.axes[a].count];
      node /= shapes.axes[a].count;
    });
    return place;
  }
};

/// A thread for each row of the user's points.
template <int Dim, int Capacity>
struct FindPoints {
  using Vector = Tensor<double, Dim>;
  using Shapes = ElementShapes<Dim, Capacity>;

  Shapes shapes;
  BoxTreeAccess tree;
  const ElementBounds<Dim>* bounds;
  AnyCoordinates xyz;
  int nowhere;  ///< The element of a row that has none.
  std::uint64_t* elements;
  double* points;  ///< (row, dir)

  /// A point on a face may be inside several elements, and goes to the one that it is nearest.
  /// Newton's method starts where the affine map has the point. In a strongly curved element that
  /// can fail, so a point that is not found is sought again from all over those.
  KOKKOS_FUNCTION void operator()(Index row) const {
    const auto x = tabulate<Dim>([&](int i) { return xyz(row, i); });
    typename Shapes::Fit best{{}, Shapes::unreached};
    int element = nowhere;
    bool has_met_curves = false;
    const auto tries_again = [&] { return element == nowhere && has_met_curves; };
    for (int start = -1; start < 0 || (start < power(3, Dim) && tries_again()); ++start) {
      Vector guess;
      for (Index leaf = next(x, 1, guess); leaf != 0; leaf = next(x, tree.after(leaf), guess)) {
        const int e = tree.element(leaf);
        const ElementBounds<Dim>& own = bounds[e];
        const auto fit =
            shapes.invert(e, x - own.origin, start < 0 ? guess : grid_point(start), own.noise);
        if (fit.miss <= own.tolerance && fit.miss < best.miss) {
          best = fit;
          element = e;
        }
        if (fit.miss <= own.noise) {
          break;
        }
        has_met_curves = has_met_curves || is_strongly_curved(own);
      }
    }
    elements[row] = element;
    repeat<Dim>([&](int i) { points[row * Dim + i] = best.point[i]; });
  }

  /// The next leaf whose element may hold `x`, or 0. Apart from Newton's method, this keeps the
  /// threads of a GPU together.
  KOKKOS_FUNCTION Index next(const Vector& x, Index node, Vector& guess) const {
    double position[Dim];
    assign(position, x);
    while ((node = tree.template find<Dim>(position, node)) != 0) {
      const ElementBounds<Dim>& own = bounds[tree.element(node)];
      const Vector offset = own.inverse * (x - own.origin - own.centre);
      bool is_beyond = false;
      repeat<Dim>([&](int a) {
        is_beyond = is_beyond || std::abs(offset[a]) > own.reach[a];
        guess[a] = shapes.axes[a].centre() + offset[a];
      });
      if (!is_beyond) {
        break;
      }
      node = tree.after(node);
    }
    return node;
  }

  KOKKOS_FUNCTION bool is_strongly_curved(const ElementBounds<Dim>& own) const {
    bool is_mild = true;
    repeat<Dim>([&](int a) { is_mild = is_mild && own.reach[a] < 1.25 * shapes.axes[a].radius(); });
    return !is_mild;
  }

  KOKKOS_FUNCTION Vector grid_point(int number) const {
    return tabulate<Dim>([&](int a) {
      return shapes.axes[a].centre() +
             0.8 * shapes.axes[a].radius() * (number / power(3, a) % 3 - 1);
    });
  }
};

}  // namespace sumfact::detail
