// Instantiates the kernels of one listed shape. Only the generated sources include this.
#pragma once

#include <iterator>
#include <utility>

#include "architectures.hpp"
#include "built.hpp"
#include "kernels/kernel.hpp"
#include "launch_table.hpp"

namespace sumfact::hip::detail {

/// The generated architectures.hpp names them.
inline constexpr const char* built_architectures[] = {SUMFACT_ARCHITECTURES};

template <class Listed, int Target, Op op, Order order>
struct Chosen {
  using Scalar = typename Listed::Scalar;
  static constexpr Spec spec = LaunchTable::choose(
      {architecture_of(built_architectures[Target]), Listed::shape, sizeof(Scalar), op, order});
  static constexpr Shape shape = spec.shape;
};

template <class Kernel>
SUMFACT_KERNEL(contract, Kernel)

template <class Listed, int Target, Op op>
void enlist_verb(BuiltKernels& built) {
  if constexpr (!Listed::shape.copies(op)) {
    using Items = Chosen<Listed, Target, op, Order::items>;
    using Entries =
        Chosen<Listed, Target, op, Items::spec.moves_lines() ? Order::entries : Order::items>;
    built.kernels[index_of(Order::entries)][index_of(op)] = {address_of(contract<Entries>)};
    built.kernels[index_of(Order::items)][index_of(op)] = {address_of(contract<Items>)};
  }
}

template <class Listed, int Target = 0>
void enlist(std::vector<Listing>& listings) {
  if constexpr (Target < std::ssize(built_architectures)) {
    BuiltKernels built{
        architecture_of(built_architectures[Target]), sizeof(typename Listed::Scalar), {}};
    enlist_verb<Listed, Target, Op::interp>(built);
    enlist_verb<Listed, Target, Op::grad>(built);
    enlist_verb<Listed, Target, Op::interp_transpose>(built);
    enlist_verb<Listed, Target, Op::grad_transpose>(built);
    listings.push_back({Listed::shape, built});
    enlist<Listed, Target + 1>(listings);
  }
}

}  // namespace sumfact::hip::detail
