// The Gauss and Gauss-Lobatto rules on [-1, 1]. Their points are found by Newton's method in
// extended precision, and then rounded to double.
#include <sumfact/quadrature.hpp>

#include <cmath>
#include <numbers>

#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/detail/processor.hpp>

namespace sumfact {
namespace {

using Real = long double;

/// A Legendre polynomial and its first two derivatives at a point inside (-1, 1).
struct Legendre {
  Real value = 1;
  Real slope;
  Real curvature;

  Legendre(int degree, Real x) {
    Real below = 0;
    for (int n = 0; n < degree; ++n) {
      const Real next = ((2 * n + 1) * x * value - n * below) / (n + 1);
      below = value;
      value = next;
    }
    slope = degree * (below - x * value) / (1 - x * x);
    curvature = (2 * x * slope - degree * (degree + 1) * value) / (1 - x * x);
  }
};

/// Refines a root by Newton's method, where `step(x)` is f(x) / f'(x).
template <class Step>
Real refine(Real guess, const Step& step) {
  // Every guess below has two digits right and each step doubles that, so this many are ample.
  constexpr int iterations = 8;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    guess -= step(guess);
  }
  return guess;
}

/// A rule of `count` points that are yet to be set. Throws std::invalid_argument if `count` is out
/// of range.
Quadrature empty_rule(const char* call, int count, int least) {
  detail::check_processor();
  if (count < least || count > detail::max_axis_size_1d) {
    detail::refuse(call, "expected a count from ", least, " to ", detail::max_axis_size_1d,
                   ", got ", count);
  }
  return {std::vector<double>(count), std::vector<double>(count)};
}

/// Sets point `i` and its mirror image, so that rules are symmetric to the bit.
void set_pair(Quadrature& rule, int i, Real point, Real weight) {
  const int mirror = static_cast<int>(rule.points.size()) - 1 - i;
  rule.points[mirror] = static_cast<double>(-point);
  rule.points[i] = i == mirror ? 0.0 : static_cast<double>(point);
  rule.weights[i] = rule.weights[mirror] = static_cast<double>(weight);
}

constexpr Real pi = std::numbers::pi_v<Real>;

}  // namespace

Quadrature gauss(int count) {
  Quadrature rule = empty_rule("gauss", count, 1);
  for (int i = 0; 2 * i < count; ++i) {
    // The points are the roots of the Legendre polynomial. The guess is their asymptotic estimate.
    const Real x = refine(-std::cos(pi * (i + 0.75L) / (count + 0.5L)), [count](Real guess) {
      const Legendre p(count, guess);
      return p.value / p.slope;
    });
    const Real slope = Legendre(count, x).slope;
    set_pair(rule, i, x, 2 / ((1 - x * x) * slope * slope));
  }
  return rule;
}

Quadrature lobatto(int count) {
  Quadrature rule = empty_rule("lobatto", count, 2);
  const int degree = count - 1;
  const Real end_weight = Real{2} / (count * degree);
  set_pair(rule, 0, -1, end_weight);
  for (int i = 1; 2 * i < count; ++i) {
    // The interior points are the roots of the Legendre polynomial's derivative.
    const Real x = refine(-std::cos(pi * (i + 0.25L) / (degree + 0.5L)), [degree](Real guess) {
      const Legendre p(degree, guess);
      return p.slope / p.curvature;
    });
    const Real value = Legendre(degree, x).value;
    set_pair(rule, i, x, end_weight / (value * value));
  }
  return rule;
}

}  // namespace sumfact
