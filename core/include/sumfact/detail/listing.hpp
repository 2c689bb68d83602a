// The registry of kernels that were specialized from the shape list. Each path has its own, which
// the build generates.
#pragma once

#include <any>
#include <vector>

#include <sumfact/detail/shape.hpp>

namespace sumfact::detail {

struct Listing {
  Shape shape;
  std::any kernels;  ///< Its type says which scalar, space or architecture they are for.
};

/// Whether kernels built for `listed` are right for `basis`: they assume nothing that is untrue.
constexpr bool serves(const Shape& listed, const Shape& basis) {
  Shape assumed = basis;
  assumed.uniform &= listed.uniform;
  assumed.collocated &= listed.collocated;
  assumed.symmetric &= listed.symmetric;
  return assumed == listed;
}

/// Of the listings that serve a basis and whose kernels are wanted, the one that assumes most.
template <class Wanted>
const Listing* find_listing(const std::vector<Listing>& listings, const Shape& basis,
                            const Wanted& wanted) {
  const Listing* best = nullptr;
  for (const Listing& listing : listings) {
    if (wanted(listing.kernels) && serves(listing.shape, basis) &&
        (best == nullptr || serves(best->shape, listing.shape))) {
      best = &listing;
    }
  }
  return best;
}

/// The kernels of this type for this very shape, or null.
template <class Kernels>
const Kernels* find_exactly(const std::vector<Listing>& listings, const Shape& shape) {
  for (const Listing& listing : listings) {
    if (listing.shape == shape && listing.kernels.type() == typeid(Kernels)) {
      return std::any_cast<Kernels>(&listing.kernels);
    }
  }
  return nullptr;
}

}  // namespace sumfact::detail
