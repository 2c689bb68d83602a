// The operators of physics.hpp in 3D, with a kernel of their own at each of `listed_degrees`.
#pragma once

#include "cube.hpp"

namespace sumfact::command {

inline constexpr int listed_degrees[] = {1, 2, 4, 7};

/// On the HIP path: the plan of this GPU's vendor, or that of the other one.
enum class Plan { own, other };

inline constexpr detail::Vendor other_vendor =
    detail::is_nvidia<Exec> ? detail::Vendor::amd : detail::Vendor::nvidia;

Operator<double> poisson(const Mesh& mesh, const Space& space, Plan plan = Plan::own);
Operator<double> poisson(const CellList<double, 3>& cells, const Space& space);
Operator<double> elasticity(const Mesh& mesh, const Space& space, Plan plan = Plan::own);
Operator<double> stokes(const Mesh& mesh, const Space& velocity, const Space& pressure, Plan plan);
Operator<double> curl_curl(const Mesh& mesh, const VectorBasis<double>& basis,
                           const Restriction<>& edges, Plan plan);
Operator<double> euler(const Mesh& mesh, const Space& space, Plan plan = Plan::own);
Operator<double> euler(const InteriorFaces<double, 3>& faces, const Space& space,
                       Plan plan = Plan::own);

/// The median time of an apply, to vectors whose entries are near 1 as a gas needs them.
template <class Layout = Kokkos::LayoutRight>
double seconds_of(const Operator<double>& a, Update update = Update::overwrite) {
  std::vector<Kokkos::View<double**, Layout>> x;
  std::vector<Kokkos::View<double**, Layout>> y;
  for (const auto [unknowns, components] : a.input_sizes()) {
    x.emplace_back("x", unknowns, components);
    y.emplace_back("y", unknowns, components);
    fill_randomly(x.back().data(), std::ssize(x.back()), 1, 0.05);
  }
  return median_seconds([&] {
    x.size() == 1 ? a.apply(Exec(), x[0], y[0], update)
                  : a.apply(Exec(), std::tie(x[0], x[1]), std::tie(y[0], y[1]), update);
  });
}

/// Of all its inputs, with each component counted.
inline double unknowns_of(const Operator<double>& a) {
  double count = 0;
  for (const auto [unknowns, components] : a.input_sizes()) {
    count += static_cast<double>(unknowns) * components;
  }
  return count;
}

}  // namespace sumfact::command
