#include "basix_tables.hpp"

#include <basix/finite-element.h>
#include <basix/quadrature.h>

namespace examples {

Tetrahedron tabulate(int degree, int exactness) {
  constexpr auto cell = basix::cell::type::tetrahedron;
  constexpr auto family = basix::element::family::P;
  constexpr auto spacing = basix::element::lagrange_variant::equispaced;
#if SUMFACT_BASIX_HAS_TEMPLATES
  const auto element = basix::create_element<double>(family, cell, degree, spacing,
                                                     basix::element::dpc_variant::unset, false);
  const auto [points, weights] = basix::quadrature::make_quadrature<double>(
      basix::quadrature::type::Default, cell, basix::polyset::type::standard, exactness);
#else
  const auto element = basix::create_element(family, cell, degree, spacing, false);
  const auto [points, weights] = basix::quadrature::make_quadrature(cell, exactness);
#endif
  // Basix gives (derivative, point, node), where derivative 0 is the value.
  const std::vector<double> table = element.tabulate(1, points, {weights.size(), 3}).first;
  const auto derivatives = table.begin() + std::ssize(table) / 4;
  return {
      element.points().first, {table.begin(), derivatives}, {derivatives, table.end()}, weights};
}

}  // namespace examples
