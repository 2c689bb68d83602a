// Which kernel runs an operator: SIMD packs on a host, columns on a GPU for the listed sizes, and
// else a team for each element.
#pragma once

#include <sumfact/detail/fused/column_kernel.hpp>
#include <sumfact/detail/fused/team_kernel.hpp>

namespace sumfact::detail {

template <class Physics, class Access>
class PackKernel final : public PackCallbacks<typename Physics::Scalar> {
  using Scalar = typename Physics::Scalar;

 public:
  PackKernel(const Physics& physics, const Access& access) : physics_(physics), access_(access) {}

  void gather(const NodePacks<Scalar>& packs) const override {
    each_node(packs, [&](int e, int c, int node, int place, Scalar& value) {
      value = access_.read(e, c, node, place);
    });
  }

  void scatter(const NodePacks<Scalar>& packs) const override {
    access_.deliver([&](const auto& write) { each_node(packs, write); });
  }

  int list_lines(Index first, Index end, std::span<std::uintptr_t> room) const override {
    std::size_t count = 0;
    access_.each_fresh_line(first, end, Physics::signature, [&](std::uintptr_t line) {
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
    constexpr int run = 64;  // Nodes whose packs stay in the first level of cache.
    for (int begin = 0; begin < packs.nodes; begin += run) {
      const int end = smaller(begin + run, packs.nodes);
      for (int k = 0; k < packs.elements; ++k) {
        const int e = packs.first_element + k;
        Scalar* const first = packs.of(k);
#if !defined(__CUDACC__)  // nvcc does not know it.
#pragma GCC unroll 4
#endif
        for (int node = begin; node < end; ++node) {
          visit(e, packs.component, node, access_.locate(e, node), first[node * packs.lanes]);
        }
      }
    }
  }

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

template <class Exec, class... Views>
ElementData element_data_of([[maybe_unused]] const char* call, [[maybe_unused]] Index elements,
                            const Views&... views) {
  static_assert(sizeof...(Views) < ElementData::capacity,
                "sumfact: at most three Views can follow the physics");
  for (const Index rows : {elements, static_cast<Index>(views.extent(0))...}) {
    if (rows < elements) {
      refuse(call, "expected each View after the physics to have all ", elements, " elements, got ",
             rows);
    }
  }
  ElementData data;
  (data.add(array_of<typename Views::const_value_type, Exec>(views)), ...);
  return data;
}

/// Calls `use(planned)` if the column kernel of these sizes serves the basis.
template <class Physics, class Size, class Scalar, class Exec, class Use>
bool with_columns([[maybe_unused]] const FusedBasis<Scalar, Exec>& basis,
                  [[maybe_unused]] const Use& use) {
  if constexpr (!is_host<Exec> && !std::is_same_v<Size, AnySizes>) {
    using Usual = PlannedColumns<Exec, Physics, Size, false>;
    if constexpr (Usual::plan.fits()) {
      const Shape& shape = basis.shape();
      if (!basis.folded().empty() && shape.nodes[0] == Size::nodes &&
          shape.points[0] == Size::points) {
        using Collocated = PlannedColumns<Exec, Physics, Size, Size::nodes == Size::points>;
        shape.collocated ? use(Collocated{}) : use(Usual{});
        return true;
      }
    }
  }
  return false;
}

template <class... Listed, class Scalar, class Exec, class Physics, class Access>
void launch_operator(const Exec& exec, const TensorBasis<Scalar, Exec>& basis, int elements,
                     const Physics& physics, const Access& access, ElementData data) {
  const auto& fused = fused_of(basis);
  if (elements == 0) {
    return;
  }
  if constexpr (is_host<Exec>) {
    if (fused.runs_in_packs(Physics::signature)) {
      access.add_to(data);
      return fused.run_in_packs(exec, Physics::signature, elements, data,
                                PackKernel<Physics, Access>(physics, access));
    }
  }
  [[maybe_unused]] const auto launch = [&](auto planned) {
    launch_columns<decltype(planned)>(exec, fused, elements, physics, access, data);
  };
  if (!(with_columns<Physics, Listed>(fused, launch) || ...)) {
    launch_teams(exec, basis, elements, physics, access);
  }
}

template <class Physics, class... Listed, class Scalar, class Exec>
Description describe_operator(const FusedBasis<Scalar, Exec>& basis) {
  int items = 0;
  [[maybe_unused]] const auto count = [&](auto planned) {
    items = decltype(planned)::plan.items();
  };
  static_cast<void>((with_columns<Physics, Listed>(basis, count) || ...));
  return basis.describe(Physics::signature, items);
}

}  // namespace sumfact::detail
