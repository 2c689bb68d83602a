// What make_operator compiles in a user's file, and hands to the library.
#pragma once

#include <functional>
#include <tuple>

#include <sumfact/detail/fused/access.hpp>
#include <sumfact/detail/fused/launch.hpp>
#include <sumfact/restriction.hpp>

namespace sumfact {

template <class Scalar, class Exec>
class Operator;

namespace detail {

template <class Scalar, class Exec>
class FusedKernel {
 public:
  template <class... Listed, class Physics, class... Views>
  void compile(const TensorBasis<Scalar, Exec>& basis, int elements, const Physics& physics,
               const Views&... reads) {
    signature = Physics::signature;
    description = describe_operator<Physics, Listed...>(fused_of(basis));
    const ElementData data = element_data_of<Exec>("make_operator", elements, reads...);
    launch = [=, kept_alive = std::tuple(reads...)](const Exec& exec,
                                                    const IndexedAccess<Scalar>& access) {
      static_cast<void>(kept_alive);  // `data` points into these Views.
      launch_operator<Listed...>(exec, basis, elements, physics, access, data);
    };
  }

  /// Throws std::invalid_argument.
  Operator<Scalar, Exec> finish(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
                                const Restriction<Exec>& restriction) const;

  Signature signature{};
  Description description{};
  std::function<void(const Exec&, const IndexedAccess<Scalar>&)> launch{};
};

}  // namespace detail
}  // namespace sumfact
