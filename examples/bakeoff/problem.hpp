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
using Factors = Kokkos::View<const double***, Kokkos::LayoutRight>;

/// With an int, Kokkos 3 finds an entry in 32 bits, which keeps a compiler from vectorizing.
using PointIndex = std::int64_t;

/// Where entry (a, b) of a symmetric matrix stands in that order.
KOKKOS_INLINE_FUNCTION constexpr int voigt(int a, int b) { return a == b ? a : 6 - a - b; }

struct Problem {
  Problem(int which, int degree, int cells, sumfact::Scatter scatter = sumfact::Scatter::atomic,
          sumfact::Path path = sumfact::Path::automatic);

  int number;
  bool mass;
  int components;
  Mesh mesh;
  sumfact::TensorBasis<double> basis;
  sumfact::Restriction<> restriction;
  Factors factors;
  Vector load;
};

/// The two ways to write an operator with one input and one output. The benchmarks compare them.
enum class Form { fields, one_basis };

// Each of these holds dozens of a GPU's kernels, and so has a file of its own.
sumfact::Operator<double> make_mass(const Problem& problem, Form form);
sumfact::Operator<double> make_poisson(const Problem& problem, Form form);
sumfact::Operator<double> make_vector_poisson(const Problem& problem, Form form);

sumfact::Operator<double> make_operator(const Problem& problem, Form form = Form::fields);

double l2_error(const Problem& problem, const Vector& u);

}  // namespace bakeoff
