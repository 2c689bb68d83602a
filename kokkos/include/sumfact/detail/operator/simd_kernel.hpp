// An operator on a host. The library's SIMD sweeps do the contractions, and call back into the code
// here for the gather, the physics and the scatter.
#pragma once

#include <sumfact/detail/operator/callbacks.hpp>
#include <sumfact/detail/operator/engine.hpp>
#include <sumfact/detail/spaces.hpp>

namespace sumfact::detail {

template <class Physics, class Access>
class SimdCallbacks final : public PackCallbacks<typename Physics::Scalar> {
  using Scalar = typename Physics::Scalar;

 public:
  SimdCallbacks(const Physics& physics, const Access& access)
      : physics_(physics), access_(access) {}

  void gather(const NodePacks<Scalar>& packs) const override {
    each_node(packs, [&](int e, int c, int node, int index, Scalar& value) {
      value = access_.read(e, c, node, index);
    });
  }

  void scatter(const NodePacks<Scalar>& packs) const override {
    access_.with_writer([&](const auto& write) { each_node(packs, write); });
  }

  int list_lines(Index first, Index end, std::span<std::uintptr_t> room) const override {
    std::size_t count = 0;
    access_.each_line_to_prefetch(first, end, Physics::signature, [&](std::uintptr_t line) {
      if (count < room.size()) {
        room[count++] = line;
      }
    });
    return static_cast<int>(count);
  }

  void apply_physics(const PointRows<Scalar>& rows) const override {
    for (int k = 0; k < rows.elements; ++k) {
      apply_to_row(rows.first_element + k, rows.first_point, rows.points,
                   rows.data + k * Physics::components * parts * row_length);
    }
  }

 private:
  static constexpr int parts = 1 + Physics::dim;
  static constexpr int row_length = PointRows<Scalar>::row_length;

  template <class Visit>
  void each_node(NodePacks<Scalar> packs, const Visit& visit) const {
    // An element's values lie a pack apart, so the elements take turns on a run of nodes whose
    // packs stay in the first level of cache.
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
          visit(e, packs.component, node, access_.locate(e, node), first[node * packs.lanes]);
        }
      }
    }
  }

  /// This is the loop that the user's compiler vectorizes.
  void apply_to_row(int element, int first, int points, Scalar* __restrict__ data) const {
    for (int q = 0; q < points; ++q) {
      physics_(element, first + q, [&](int c, int part) -> Scalar& {
        return data[(c * parts + part) * row_length + q];
      });
    }
  }

  const Physics& physics_;
  const Access& access_;
};

/// The part of the launch that does not depend on the physics, which the library compiles.
template <class Scalar, class Exec>
void run_simd_operator(const Exec& exec, const OperatorBasis<Scalar>& basis,
                       const Signature& signature, int elements, const ElementData& data,
                       const PackCallbacks<Scalar>& callbacks);

template <class Exec, class Physics, class Access>
void launch_simd(const Exec& exec, const OperatorWork<Physics, Access>& work) {
  ElementData data = work.data;
  work.access.add_to(data);
  run_simd_operator(exec, work.basis, Physics::signature, work.elements, data,
                    SimdCallbacks<Physics, Access>(work.physics, work.access));
}

template <class Exec, class Physics, class Access>
OperatorEngine<Exec, Physics, Access> simd_engine(
    [[maybe_unused]] const OperatorBasis<typename Physics::Scalar>& basis) {
  if constexpr (is_host<Exec>) {
    if (basis.sweeps_for(Physics::signature) != nullptr) {
      return {launch_simd<Exec, Physics, Access>, OperatorKernel::simd};
    }
  }
  return {};
}

}  // namespace sumfact::detail
