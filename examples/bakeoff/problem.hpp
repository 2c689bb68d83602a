// The CEED bake-off problems:
//
//   BP1, BP2  mass       degree + 2 Gauss points on each axis
//   BP3, BP4  Poisson    likewise
//   BP5, BP6  Poisson    the degree + 1 Lobatto points that are also the nodes
//
// The even ones have three components. The solution is (c + 1) sin(pi x) sin(pi y) sin(pi z).
#pragma once

#include "mesh.hpp"

namespace bakeoff {

/// (elem, factor, point): w det J for mass. For Poisson, w det J (J^T J)^-1 in Voigt's order.
template <class Scalar>
using FactorsOf = Kokkos::View<const Scalar***, Kokkos::LayoutRight>;
using Factors = FactorsOf<double>;

/// With an int, Kokkos 3 finds an entry in 32 bits, which keeps a compiler from vectorizing.
using PointIndex = std::int64_t;

/// Where entry (a, b) of a symmetric matrix stands in that order.
KOKKOS_INLINE_FUNCTION constexpr int voigt(int a, int b) { return a == b ? a : 6 - a - b; }

/// All that the operator of a problem is made from, in one precision.
template <class Scalar>
struct Discretization {
  bool mass;
  int components;
  sumfact::TensorBasis<Scalar> basis;
  sumfact::Restriction<> restriction;
  FactorsOf<Scalar> factors;
};

/// With Gauss's rule, as many points as nodes are exact on an affine element, and close on any
/// other.
enum class PointCount { of_the_problem, as_nodes };

struct Problem : Discretization<double> {
  Problem(int which, int degree, int cells, sumfact::Scatter scatter = sumfact::Scatter::atomic,
          sumfact::Path path = sumfact::Path::automatic,
          PointCount points = PointCount::of_the_problem);

  /// The same on its mesh and its restriction, with PointCount::as_nodes.
  Problem with_fewer_points() const;

  /// The same operator, with its factors rounded.
  Discretization<float> in_float() const;

  int number;
  Mesh mesh;
  Vector load;

 private:
  Problem(int which, const Mesh& given, sumfact::Scatter scatter, sumfact::Path path,
          PointCount points);
};

/// The two ways to write an operator with one input and one output. The benchmarks compare them.
enum class Form { fields, one_basis };

// Each of these holds dozens of a GPU's kernels, and so has a file of its own.
template <class Scalar>
sumfact::Operator<Scalar> make_mass(const Discretization<Scalar>& given, Form form);
template <class Scalar>
sumfact::Operator<Scalar> make_poisson(const Discretization<Scalar>& given, Form form);
template <class Scalar>
sumfact::Operator<Scalar> make_vector_poisson(const Discretization<Scalar>& given, Form form);

template <class Scalar>
sumfact::Operator<Scalar> make_operator(const Discretization<Scalar>& given,
                                        Form form = Form::fields) {
  if (given.mass) {
    return make_mass(given, form);
  }
  return given.components == 1 ? make_poisson(given, form) : make_vector_poisson(given, form);
}

double l2_error(const Problem& problem, const Vector& u);

}  // namespace bakeoff
