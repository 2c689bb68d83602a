// The kernels that the build specialized for the shapes in SUMFACT_SHAPES.
//
// Each family of kernels names a Registry type, a function that returns it, and a `register_shape`
// that instantiates its kernels for one shape. From those, cmake/SumfactShapes.cmake generates the
// sources that fill the registry.
#pragma once

#include <tuple>
#include <vector>

#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

/// Whether kernels built for `listed` are right for `basis`: they assume nothing that is untrue.
constexpr bool serves(const Shape& listed, const Shape& basis) {
  Shape assumed = basis;
  assumed.uniform &= listed.uniform;
  assumed.collocated &= listed.collocated;
  assumed.symmetric &= listed.symmetric;
  return assumed == listed;
}

template <class Kernels>
struct RegistryEntry {
  Shape shape;
  Kernels kernels;
};

/// Holds entries of each of `Kinds`, usually one for each scalar type. Asking for any other type
/// does not compile.
template <class... Kinds>
class Registry {
 public:
  template <class Kernels>
  void add(const Shape& shape, const Kernels& kernels) {
    std::get<Entries<Kernels>>(entries_).push_back({shape, kernels});
  }

  /// Of the entries that serve a basis and pass `accepts`, the one that assumes most and so is
  /// fastest. Null if there is none.
  template <class Kernels, class Accepts>
  const RegistryEntry<Kernels>* best_for(const Shape& basis, const Accepts& accepts) const {
    const RegistryEntry<Kernels>* best = nullptr;
    for (const RegistryEntry<Kernels>& entry : std::get<Entries<Kernels>>(entries_)) {
      if (serves(entry.shape, basis) && accepts(entry) &&
          (best == nullptr || serves(best->shape, entry.shape))) {
        best = &entry;
      }
    }
    return best;
  }

  template <class Kernels>
  const RegistryEntry<Kernels>* best_for(const Shape& basis) const {
    return best_for<Kernels>(basis, [](const RegistryEntry<Kernels>&) { return true; });
  }

  /// The entry for this very shape, for tables that are already packed for it. Null if none.
  template <class Kernels>
  const RegistryEntry<Kernels>* exactly_for(const Shape& shape) const {
    return best_for<Kernels>(
        shape, [&](const RegistryEntry<Kernels>& entry) { return entry.shape == shape; });
  }

 private:
  template <class Kernels>
  using Entries = std::vector<RegistryEntry<Kernels>>;

  std::tuple<Entries<Kinds>...> entries_;
};

}  // namespace sumfact::detail
