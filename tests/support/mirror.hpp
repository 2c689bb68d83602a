#pragma once

#include <memory>
#include <vector>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/spaces.hpp>

#include "support/gpus.hpp"
#include "support/route.hpp"
#include "support/storage.hpp"

namespace sumfact::tests {

/// A Storage in the memory of a space.
template <class Scalar, class Exec>
class Mirror {
 public:
  explicit Mirror(const Storage& storage)
      : storage_(storage), words_("words", storage.words.size()) {
    std::vector<Scalar> narrowed(storage.words.begin(), storage.words.end());
    Kokkos::deep_copy(words_, HostWords(narrowed.data(), narrowed.size()));
  }

  /// A View with these of the four indices.
  template <class Data, int... Index>
  auto view() const {
    const int order[] = {Index...};
    Kokkos::LayoutStride layout;
    for (std::size_t r = 0; r < sizeof...(Index); ++r) {
      layout.dimension[r] = storage_.extents[order[r]];
      layout.stride[r] = storage_.strides[order[r]];
    }
    return Kokkos::View<Data, Kokkos::LayoutStride, Exec>(words_.data() + Storage::margin, layout);
  }

  std::vector<double> words() const {
    std::vector<Scalar> narrow(words_.size());
    Kokkos::deep_copy(HostWords(narrow.data(), narrow.size()), words_);
    return {narrow.begin(), narrow.end()};
  }

 private:
  using HostWords = Kokkos::View<Scalar*, Kokkos::HostSpace>;

  const Storage& storage_;
  Kokkos::View<Scalar*, Exec> words_;
};

/// Makes `Made<Scalar, Exec>` for a route, from `arguments` and its options.
template <class Base, template <class, class> class Made, class... Arguments>
std::unique_ptr<Base> make_on(const Route& route, bool single, const Arguments&... arguments) {
  use_gpu(route.gpu);
#define SUMFACT_MAKE(Scalar, Exec)                                              \
  if (route.space == Exec::name() && single == std::is_same_v<Scalar, float>) { \
    return std::make_unique<Made<Scalar, Exec>>(arguments..., route.options);   \
  }
  SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_MAKE)
#undef SUMFACT_MAKE
  return nullptr;
}

}  // namespace sumfact::tests
