// Applies a whole operator on tensor bases of any sizes to a few elements on one team of a GPU. It
// gathers to tiles in scratch memory, runs the forward steps of a program (see tile_program.hpp),
// calls the physics, runs the transposed steps, and scatters.
//
// No value stays in a register from one step to the next, so axes may differ, and each direction of
// a vector and each side of a face is just one more subfield. It is slower than column_sweep.hpp.
#pragma once

#include <sumfact/detail/kernels/operator/node_access.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/operator/tile_program.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::detail {

/// One thread's part of the kernel. `Kernel` is the FusedKernel of a TileEvaluator.
template <class Kernel, TeamLike Team>
class TileSweep {
  using Physics = typename Kernel::Physics;
  using Scalar = typename Physics::Scalar;

  static constexpr int inputs = Physics::In::subfields;
  static constexpr int threads = Kernel::threads;

 public:
  /// The team has `count` elements, which start at `element`.
  SUMFACT_INLINE TileSweep(const Kernel& kernel, const Team& team, Scalar* scratch, int element,
                           int count)
      : kernel_(kernel),
        team_(team),
        scratch_(scratch),
        rank_(opaque_rank<threads>(team.team_rank())),
        element_(element),
        count_(count) {}

  template <class Call>
  SUMFACT_INLINE void run(const Call& physics) const {
    SUMFACT_UNROLL_BY(1)
    for (int k = 0; k != inputs; ++k) {
      gather(kernel_.nodal[k], kernel_.access.in[k]);
    }
    kernel_.prefetch_maps(rank_, element_, count_);
    // Both flows are one loop, so that the code of a contraction exists only once.
    SUMFACT_UNROLL_BY(1)
    for (int k = 0; true; ++k) {
      if (k == kernel_.layout.forward_steps) {
        team_.team_barrier();
        apply_physics(physics);
      }
      if (k == kernel_.layout.steps) {
        break;
      }
      contract(kernel_.steps[k]);
    }
    team_.team_barrier();
    SUMFACT_UNROLL_BY(1)
    for (int k = 0; k != Physics::Out::subfields; ++k) {
      scatter(kernel_.nodal[inputs + k], kernel_.access.out[k]);
    }
  }

 private:
  /// A thread moves this many nodes at once, so that enough loads are in flight.
  static constexpr int burst = 4;

  /// Some nodes of a subfield, of which the first `count` exist. The others repeat the first.
  struct Nodes {
    int count;
    int elements[burst];
    int numbers[burst];
    int offsets[burst];
    int indices[burst];

    SUMFACT_INLINE ElementNode operator()(int k) const {
      return {elements[k], numbers[k], k < count};
    }
  };

  template <class Access, class Visit>
  SUMFACT_INLINE void each_burst(const NodalTiles& tiles, const Access& access,
                                 const Visit& visit) const {
    const int all = count_ * tiles.count;
    for (int first = rank_; first < all; first += burst * threads) {
      Nodes nodes;
      nodes.count = divide_up(all - first, threads);
      repeat<burst>([&](int k) {
        const int number = first + (k < nodes.count ? k * threads : 0);
        const TileWalk::Position at = tiles.nodes.at(number);
        nodes.elements[k] = element_ + at.outermost;
        nodes.numbers[k] = number - at.outermost * tiles.count;
        nodes.offsets[k] = tiles.first + at.offset;
      });
      locate_nodes<burst>(access, nodes, nodes.indices);
      SUMFACT_UNROLL_BY(1)
      for (int c = 0; c < tiles.components; ++c) {
        visit(nodes, c, scratch_ + c * tiles.component);
      }
    }
  }

  template <class Access>
  SUMFACT_INLINE void gather(const NodalTiles& tiles, const Access& access) const {
    each_burst(tiles, access, [&](const Nodes& at, int c, Scalar* tile) {
      Scalar u[burst];
      gather_nodes<burst>(access, at, at.indices, c, u);
      repeat<burst>([&](int k) {
        if (k < at.count) {
          tile[at.offsets[k]] = u[k];
        }
      });
    });
  }

  template <class Access>
  SUMFACT_INLINE void scatter(const NodalTiles& tiles, const Access& access) const {
    each_burst(tiles, access, [&](const Nodes& at, int c, const Scalar* tile) {
      Scalar u[burst];
      repeat<burst>([&](int k) { u[k] = tile[at.offsets[k]]; });
      scatter_nodes<burst>(access, at, at.indices, c, u);
    });
  }

  /// A short team contracts the tiles of its missing elements too, and never uses the results.
  SUMFACT_INLINE void contract(const TileStep<Scalar>& step) const {
    if (step.waits) {
      team_.team_barrier();
    }
    const AnyTable<Scalar> table = step.table;
    table.template with_multiply<longest_tile_line>([&](const auto& multiply) {
      SUMFACT_UNROLL_BY(1)
      for (int line = rank_; line < step.count; line += threads) {
        const TileWalk::Position at = step.lines.at(line);
        multiply(Strided<const Scalar*>{scratch_ + step.from + at.offset, step.step},
                 scratch_ + step.to + at.offset + at.outermost * step.to_component, step.step,
                 step.adds ? Update::add : Update::overwrite);
      }
    });
  }

  template <class Call>
  SUMFACT_INLINE void apply_physics(const Call& physics) const {
    const TileLayout& layout = kernel_.layout;
    SUMFACT_UNROLL_BY(1)
    for (int point = rank_; point < count_ * layout.points; point += threads) {
      const TileWalk::Position found = layout.at_points.at(point);
      const auto at = [&](PointEntry entry) -> Scalar& {
        return scratch_[found.offset + entry.plane * layout.pitch];
      };
      physics(kernel_.domain.element(element_ + found.outermost)
                  .at(point - found.outermost * layout.points),
              at, at);
    }
  }

  const Kernel& kernel_;
  const Team& team_;
  Scalar* scratch_;
  int rank_;
  int element_;
  int count_;
};

}  // namespace sumfact::detail
