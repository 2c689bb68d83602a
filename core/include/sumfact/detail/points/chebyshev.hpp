#pragma once

#include <optional>

#include <sumfact/basis_1d.hpp>

namespace sumfact::detail {

/// The Chebyshev coefficients of an axis's functions, in the form that functions.hpp describes.
///
/// They come from its nodes if it has any. Otherwise they are fitted at its points, and there are
/// none unless Q >= P and the fit gives back both B and G.
std::optional<Basis1D> chebyshev_form(const Basis1D& axis);

}  // namespace sumfact::detail
