#include <sumfact/detail/matrix/products.hpp>

#include <algorithm>
#include <functional>

namespace sumfact::detail {

std::vector<ProductPlan> plan_products(int dim, Derivatives in, Derivatives out) {
  const Derivatives both{in.bits & out.bits};
  const bool mixed =
      (in.has_value() && out.has_gradient()) || (in.has_gradient() && out.has_value());
  const Derivatives gradient = Derivatives::gradient(dim);
  const Derivatives of_pairs = dim == 2 ? Derivatives::value() : gradient;

  // A gradient has G on one axis and B on the others. So with B B for B, G G gives the squares of
  // the derivatives, and B G their products with the value. With B G for B and B B for G, direction
  // d in 3D is the product of the other two derivatives. In 2D the value is that product.
  ProductPlan squares{both, {}, {0, 0}, {1, 1}};
  ProductPlan with_value{mixed ? gradient : Derivatives{}, {}, {0, 0}, {0, 1}};
  ProductPlan crossed{
      both.has_gradient() && dim > 1 ? of_pairs : Derivatives{}, {}, {0, 1}, {0, 0}};
  squares.pairs.assign(both.has_value() ? 1 : 0, {0, 0});
  crossed.pairs.assign(crossed.derivatives.has_value() ? 1 : 0, {1, 2});
  for (int d = 0; d < dim; ++d) {
    for (const auto& [plan, pair] : {std::pair{&squares, PartPair{1 + d, 1 + d}},
                                     {&with_value, {0, 1 + d}},
                                     {&crossed, {1 + (d + 1) % 3, 1 + (d + 2) % 3}}}) {
      if (plan->derivatives.has_gradient()) {
        plan->pairs.push_back(pair);
      }
    }
  }
  std::vector<ProductPlan> plans{squares, with_value, crossed};
  std::erase_if(plans, [](const ProductPlan& plan) { return plan.pairs.empty(); });
  return plans;
}

std::vector<Basis1D> product_tables(const ProductPlan& plan, std::span<const Basis1D> axes) {
  std::vector<Basis1D> products;
  for (const Basis1D& axis : axes) {
    const auto table = [&](PartPair pair) {
      std::vector<double> entries;
      for (int point = 0; point < axis.num_points(); ++point) {
        for (int node = 0; node < axis.num_nodes(); ++node) {
          const double parts[] = {axis.interp(point, node), axis.grad(point, node)};
          entries.push_back(parts[pair.a] * parts[pair.b]);
        }
      }
      return entries;
    };
    products.push_back(Basis1D::from_tables(table(plan.interp), table(plan.grad),
                                            {axis.points(), axis.weights()}));
  }
  return products;
}

DenseData product_tables(const ProductPlan& plan, const DenseData& basis) {
  const std::size_t size = basis.interp.size();
  const auto table = [&](auto& data, int part) {
    return part == 0 ? data.interp.data() : &data.grad[(part - 1) * size];
  };
  DenseData products{basis.dim, std::vector<double>(size), std::vector<double>(basis.grad.size()),
                     basis.weights};
  int part = plan.derivatives.first();
  for (const auto [a, b] : plan.pairs) {
    std::transform(table(basis, a), table(basis, a) + size, table(basis, b),
                   table(products, part++), std::multiplies<>());
  }
  return products;
}

}  // namespace sumfact::detail
