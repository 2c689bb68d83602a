// The tables with which a verb finds the diagonal of an element's matrix.
//
// Entry i of that diagonal is the sum, over the points and over the parts a and b of a field, of
// D_ab T_a(point, i) T_b(point, i). Here D is the matrix of the physics, T_0 the table of values,
// and T_(1 + d) that of derivatives along axis d. So it is a transposed verb of a basis whose
// tables are the entrywise products T_a T_b, and those of a tensor basis are again tensor products.
#pragma once

#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/kernels/derivatives.hpp>

namespace sumfact::detail {

/// Two parts of a field, numbered as in Derivatives. Their product serves D_ab and D_ba at once.
struct PartPair {
  int a;
  int b;
};

/// One basis of products. All pairs of parts fit into three of these, each of which has the sizes
/// of the field's own basis and the same tables on all axes if that has. So they run its kernels.
struct ProductPlan {
  Derivatives derivatives;      ///< Those of it that are needed.
  std::vector<PartPair> pairs;  ///< For each of those.

  // On an axis, its B and G are these products, where part 1 stands for the derivative.
  PartPair interp;
  PartPair grad;
};

/// The bases that an input and an output with these derivatives need.
std::vector<ProductPlan> plan_products(int dim, Derivatives in, Derivatives out);

std::vector<Basis1D> product_tables(const ProductPlan& plan, std::span<const Basis1D> axes);
DenseData product_tables(const ProductPlan& plan, const DenseData& basis);

}  // namespace sumfact::detail
