#include "basix_tables.hpp"

#include <basix/finite-element.h>
#include <basix/quadrature.h>

namespace examples {
namespace {

sumfact::Quadrature rule_on(basix::cell::type cell, int exactness) {
#if SUMFACT_BASIX_HAS_TEMPLATES
  const auto [points, weights] = basix::quadrature::make_quadrature<double>(
      basix::quadrature::type::Default, cell, basix::polyset::type::standard, exactness);
#else
  const auto [points, weights] = basix::quadrature::make_quadrature(cell, exactness);
#endif
  return {points, weights};
}

}  // namespace

Tetrahedron lagrange_tetrahedron(int degree, int exactness) {
  constexpr auto cell = basix::cell::type::tetrahedron;
  constexpr auto family = basix::element::family::P;
  constexpr auto spacing = basix::element::lagrange_variant::equispaced;
#if SUMFACT_BASIX_HAS_TEMPLATES
  const auto element = basix::create_element<double>(family, cell, degree, spacing,
                                                     basix::element::dpc_variant::unset, false);
#else
  const auto element = basix::create_element(family, cell, degree, spacing, false);
#endif
  const auto tabulate = [=](const std::vector<double>& points) {
    // Basix gives (derivative, point, node), where derivative 0 is the value.
    const std::vector<double> table = element.tabulate(1, points, {points.size() / 3, 3}).first;
    const auto derivatives = table.begin() + std::ssize(table) / 4;
    return std::pair{std::vector(table.begin(), derivatives),
                     std::vector(derivatives, table.end())};
  };
  return {element.points().first, rule_on(cell, exactness),
          rule_on(basix::cell::type::triangle, exactness), tabulate};
}

}  // namespace examples
