// An operator on a host. The library's SIMD sweeps do the contractions, and call back into the code
// here for the gather and the scatter.
#pragma once

#include <sumfact/detail/operator/launch.hpp>
#include <sumfact/detail/operator/physics_kernels.hpp>

namespace sumfact::detail {

/// Calls `visit(element, component, node, index, value)` on each entry of a tile. It may hold a
/// user's functors, which are inlined as in `apply_to_row`.
template <class Scalar, class Field, class Visit>
[[gnu::flatten]] void each_packed_node(const Field& field, NodePacks<Scalar> packs,
                                       const Visit& visit) {
  // An element's values lie a pack apart, so the elements take turns on a run of nodes whose packs
  // stay in the first level of cache.
  constexpr int run = 64;
  for (int begin = 0; begin < packs.nodes; begin += run) {
    const int end = smaller(begin + run, packs.nodes);
    for (int k = 0; k < packs.elements; ++k) {
      const int e = packs.first_element + k;
      Scalar* const first = packs.of(k);
#if !defined(__CUDACC__)  // nvcc does not know this pragma.
#pragma GCC unroll 4
#endif
      for (int node = begin; node < end; ++node) {
        visit(e, packs.component, node, field.locate(e, node), first[node * packs.lanes]);
      }
    }
  }
}

/// `Access` has an `in` and an `out` for each field, as those of access.hpp do.
template <class Scalar, class Access>
class AccessTransfer : public PackTransfer<Scalar> {
 public:
  explicit AccessTransfer(const Access& access) : access_(access) {}

  void gather(int number, const NodePacks<Scalar>& packs) const final {
    const auto& field = access_.in[number];
    each_packed_node(field, packs, [&](int e, int c, int node, int index, Scalar& value) {
      value = field.read(e, c, node, index);
    });
    orient(field, packs);
  }

  void scatter(int number, const NodePacks<Scalar>& packs) const final {
    const auto& field = access_.out[number];
    orient(field, packs);
    field.with_writer([&](const auto& write) { each_packed_node(field, packs, write); });
  }

 private:
  template <class Field>
  static void orient(const Field& field, const NodePacks<Scalar>& packs) {
    if (field.has_signs()) {
      each_packed_node(field, packs, [&](int e, int c, int node, int /*index*/, Scalar& value) {
        value = field.signed_value(e, c, node, value);
      });
    }
  }

  const Access& access_;
};

/// The part of the launch that does not depend on the user's types, which the library compiles.
template <class Scalar, class Exec>
void run_simd_operator(const Exec& exec, const OperatorForm<Scalar>& form,
                       const PackTransfer<Scalar>& unknowns, const RowPhysics<Scalar>& physics);

/// Launches with a user's functors. With restrictions, the library has the transfer already.
template <class Exec, class Physics, class Access>
void launch_simd(const Exec& exec, const OperatorForm<typename Physics::Scalar>& form,
                 const Physics& physics, const Access& access) {
  using Scalar = typename Physics::Scalar;

  struct Rows final : RowPhysics<Scalar> {
    const Physics& wrapped;

    explicit Rows(const Physics& given) : wrapped(given) {}

    void apply_to_rows(const PointRows<Scalar>& rows, const Maps<Scalar>& maps) const override {
      apply_to_each_row(wrapped, rows, maps);
    }
  };
  run_simd_operator(exec, form, AccessTransfer<Scalar, Access>(access), Rows(physics));
}

template <class Exec, class Physics, class Access>
OperatorEngine<Exec, Physics, Access> simd_engine(
    [[maybe_unused]] const OperatorForm<typename Physics::Scalar>& form) {
  if constexpr (is_host<Exec>) {
    if (form.suits_packs()) {
      return {launch_simd<Exec, Physics, Access>, {OperatorKernel::simd}};
    }
  }
  return {};
}

}  // namespace sumfact::detail
