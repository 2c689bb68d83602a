// Finds the reference coordinates of a physical point in one tensor element. All of it works in
// double, and from the element's first node, whatever the scalar type and the place of the mesh.
#pragma once

#include <sumfact/detail/kernels/line.hpp>

#include "geometry/jacobian.hpp"

namespace sumfact::detail {

/// The Lagrange polynomials of one axis, on the interval of the reference element.
struct LagrangeAxis {
  const double* nodes;
  const double* weights;  ///< One over the product of a node's scaled distances to the others.
  const double*
      to_bernstein;  ///< (coefficient, node), for the same polynomial in Bernstein's form.
  int count;
  double lower;
  double upper;
  double scale;  ///< Of distances. It keeps their products in range.

  KOKKOS_FUNCTION double centre() const { return (lower + upper) / 2; }
  KOKKOS_FUNCTION double radius() const { return (upper - lower) / 2; }

  /// NaN gives the lower end.
  KOKKOS_FUNCTION double clamp(double x) const { return x > lower ? smaller(x, upper) : lower; }
};

/// `Capacity` bounds the nodes of an axis. With a small one the loops unroll, and the polynomials
/// stay in registers.
template <int Dim, int Capacity>
struct ElementShapes {
  using Vector = Tensor<double, Dim>;
  using Matrix = Tensor<double, Dim, Dim>;

  struct Sample {
    Vector position;
    Matrix tangents;  ///< [axis][dir]
  };

  /// A reference point, and how far its image is from the point that was sought.
  struct Fit {
    Vector point;
    double miss;
  };

  LagrangeAxis axes[Dim];
  const double* coordinates;  ///< (element, node, dir)
  int nodes;

  KOKKOS_FORCEINLINE_FUNCTION Sample at(Index element, const Vector& point) const {
    Line lines[Dim];
    repeat<Dim>([&](int a) { evaluate(axes[a], point[a], lines[a]); });
    const double* next = coordinates + element * nodes * Dim;
    return contract<Dim>(lines, next);
  }

  /// The point of the element that is nearest to `target`, as far as Newton's method finds it from
  /// `start`. It stops at a miss of `noise`.
  KOKKOS_FUNCTION Fit invert(Index element, const Vector& target, const Vector& start,
                             double noise) const {
    constexpr int most_steps = 40;
    constexpr double least_share = 1.0 / 16;
    constexpr double least_progress = 0.01;
    Fit best{start, unreached};
    Vector step;
    double share = 1;
    for (int k = 0; k < most_steps && share >= least_share; ++k) {
      const auto point =
          tabulate<Dim>([&](int a) { return axes[a].clamp(best.point[a] + share * step[a]); });
      const Sample sample = at(element, point);
      const double miss = norm(target - sample.position);
      const double progress = 1 - miss / best.miss;
      best = miss < best.miss ? Fit{point, miss} : best;
      if (miss <= noise || std::abs(progress) < least_progress * share) {
        break;
      }
      share = progress > 0 ? 1 : share / 2;
      step = progress > 0 ? step_within(point, sample.tangents, target - sample.position) : step;
    }
    return best;
  }

  static constexpr double unreached = std::numeric_limits<double>::infinity();

 private:
  static constexpr int unroll = Capacity <= 4 ? Capacity : 1;

  struct Line {
    double values[Capacity];
    double slopes[Capacity];
  };

  /// Each polynomial is the product of the distances to the nodes before its own, and to those
  /// after it. The product rule carries their derivatives along.
  KOKKOS_FORCEINLINE_FUNCTION static void evaluate(const LagrangeAxis& axis, double x, Line& line) {
    double value = 1;
    double slope = 0;
    const auto pass = [&](int k) {
      const double distance = k < axis.count ? axis.scale * (x - axis.nodes[k]) : 1;
      slope = slope * distance + (k < axis.count ? value * axis.scale : 0);
      value *= distance;
    };
    // Every entry is written, since a branch around each would keep the line out of registers.
    const int size = unroll > 1 ? Capacity : axis.count;
    SUMFACT_UNROLL_BY(unroll)
    for (int k = 0; k < size; ++k) {
      const double weight = k < axis.count ? axis.weights[k] : 0;
      line.values[k] = weight * value;
      line.slopes[k] = weight * slope;
      pass(k);
    }
    value = 1;
    slope = 0;
    SUMFACT_UNROLL_BY(unroll)
    for (int k = size - 1; k >= 0; --k) {
      line.slopes[k] = line.slopes[k] * value + line.values[k] * slope;
      line.values[k] *= value;
      pass(k);
    }
  }

  /// Sums over the first `Axes` axes, and moves `next` past the nodes that it has read.
  template <int Axes>
  KOKKOS_FORCEINLINE_FUNCTION Sample contract(const Line* lines, const double*& next) const {
    Sample sum;
    if constexpr (Axes == 0) {
      SUMFACT_UNROLL
      for (int i = 0; i < Dim; ++i) {
        sum.position[i] = *next++;
      }
    } else {
      const Line& line = lines[Axes - 1];
      const int count = axes[Axes - 1].count;
      SUMFACT_UNROLL_BY(unroll)
      for (int k = 0; k < (unroll > 1 ? Capacity : count); ++k) {
        if (k < count) {
          add_layer<Axes - 1>(contract<Axes - 1>(lines, next), line.values[k], line.slopes[k], sum);
        }
      }
    }
    return sum;
  }

  /// Adds the nodes that share their place along `Axis`. It has plain loops, since with the algebra
  /// of Tensors AMD's compiler keeps each Sample in memory.
  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION static void add_layer(const Sample& layer, double value, double slope,
                                                    Sample& sum) {
    SUMFACT_UNROLL
    for (int i = 0; i < Dim; ++i) {
      sum.position[i] += value * layer.position[i];
      SUMFACT_UNROLL
      for (int a = 0; a <= Axis; ++a) {
        sum.tangents[a][i] += a < Axis ? value * layer.tangents[a][i] : slope * layer.position[i];
      }
    }
  }

  /// Newton's step. If that would leave the element, the axis that leaves it furthest stops at its
  /// end, and the others come as near as they then can. Merely cutting the step short would go far
  /// astray in a thin element.
  KOKKOS_FUNCTION Vector step_within(const Vector& point, const Matrix& tangents,
                                     const Vector& residual) const {
    Vector step = inverse(transpose(tangents)) * residual;
    Vector fixed;  // The steps of the axes that have stopped.
    int has_stopped = 0;
    SUMFACT_UNROLL_BY(1)
    for (int round = 0; round + 1 < Dim; ++round) {
      const auto cut =
          tabulate<Dim>([&](int a) { return axes[a].clamp(point[a] + step[a]) - point[a]; });
      const auto is_free = [&](int a) { return (has_stopped >> a & 1) == 0; };
      int worst = -1;
      double most = 0;
      repeat<Dim>([&](int a) {
        const double reach = point[a] + step[a];
        const double excess = is_free(a) ? std::abs(reach - axes[a].clamp(reach)) : 0;
        worst = excess > most ? a : worst;
        most = larger(most, excess);
      });
      if (worst < 0) {
        break;
      }
      has_stopped |= 1 << worst;
      repeat<Dim>([&](int a) { fixed[a] = a == worst ? cut[a] : fixed[a]; });
      const Vector rest = residual - transpose(tangents) * fixed;
      const auto gram = tabulate<Dim, Dim>([&](int a, int b) {
        return is_free(a) && is_free(b) ? dot(tangents[a], tangents[b]) : a == b ? 1 : 0;
      });
      step = fixed + inverse(gram) * tabulate<Dim>([&](int a) {
                       return is_free(a) ? dot(tangents[a], rest) : 0;
                     });
    }
    return step;
  }
};

}  // namespace sumfact::detail
