// Instantiates the HIP kernels of one shape in SUMFACT_SHAPES, and adds them to the registry. Only
// the sources that CMake generates include this file.
#pragma once

#include <iterator>
#include <utility>

#include "architectures.hpp"
#include "basis/kernels/tensor.hpp"
#include "basis/launch_table.hpp"
#include "basis/registry.hpp"

namespace sumfact::hip::detail {

/// The GPUs that the library is compiled for. CMake writes their names to architectures.hpp.
inline constexpr const char* built_architectures[] = {SUMFACT_ARCHITECTURES};

/// The `Kernel` type for one verb of a listed shape: the launch table's choice for the architecture
/// `built_architectures[Target]`. `Listed` gives `Scalar` and `shape`.
template <class Listed, int Target, Op op, Order order>
struct Chosen {
  using Scalar = typename Listed::Scalar;
  static constexpr Spec spec = LaunchTable::choose(
      {architecture_of(built_architectures[Target]), Listed::shape, sizeof(Scalar), op, order});
  static constexpr Shape shape = spec.shape;
};

template <class Kernel>
SUMFACT_KERNEL(contract, Kernel)

/// Instantiates the kernels of one verb for both orders. Slab and flat use one kernel for both.
template <class Listed, int Target, Op op>
void instantiate_verb(BuiltKernels<typename Listed::Scalar>& built) {
  if constexpr (!Listed::shape.copies(op)) {
    using Items = Chosen<Listed, Target, op, Order::items>;
    using Entries =
        Chosen<Listed, Target, op, Items::spec.moves_lines() ? Order::entries : Order::items>;
    built.kernels[index_of(Order::entries)][index_of(op)] = {address_of(contract<Entries>)};
    built.kernels[index_of(Order::items)][index_of(op)] = {address_of(contract<Items>)};
  }
}

/// Adds an entry for the shape to the registry, for each architecture from `Target` on.
template <class Listed, int Target = 0>
void register_shape(BuiltRegistry& registry) {
  if constexpr (Target < std::ssize(built_architectures)) {
    BuiltKernels<typename Listed::Scalar> built{architecture_of(built_architectures[Target]), {}};
    instantiate_verb<Listed, Target, Op::interp>(built);
    instantiate_verb<Listed, Target, Op::grad>(built);
    instantiate_verb<Listed, Target, Op::interp_transpose>(built);
    instantiate_verb<Listed, Target, Op::grad_transpose>(built);
    registry.add(Listed::shape, built);
    register_shape<Listed, Target + 1>(registry);
  }
}

}  // namespace sumfact::hip::detail
