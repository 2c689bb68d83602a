// Applies a whole operator at arbitrary points to one element on one team of a GPU.
//
// The team gathers the element's nodes into scratch memory, and then takes its points a tile at a
// time. A thread evaluates the inputs at a point and calls the physics, and the team sums the
// outputs into nodes as a transposed verb does.
#pragma once

#include <sumfact/detail/kernels/operator/node_access.hpp>
#include <sumfact/detail/kernels/operator/physics.hpp>
#include <sumfact/detail/kernels/points/contraction.hpp>
#include <sumfact/detail/kernels/points/deposit.hpp>

namespace sumfact::detail {

/// The Shape of the functions of a Lagrange basis with `P` nodes on each axis. See functions.hpp.
template <class ScalarType, int Dim, int P>
struct NodalShape {
  using Scalar = ScalarType;

  static constexpr Shape shape{.dim = Dim,
                               .nodes = {P, Dim > 1 ? P : 1, Dim > 2 ? P : 1},
                               .points = {P, Dim > 1 ? P : 1, Dim > 2 ? P : 1},
                               .uniform = true};
};

/// The team, and its scratch memory. That holds the nodes of each input and each output, the
/// outputs of the physics as (plane, point), and what a Deposit needs.
struct PointSweepPlan {
  /// With more nodal values in all its inputs, the unfused engine is as fast or faster, since its
  /// forward verb keeps more lanes busy.
  static constexpr int most_input_entries = 100;

  int first_node[2 * most_fields + 1] = {};  ///< Of each field, and past the last.
  PointPlan deposits[most_fields] = {};      ///< Of each output.
  int threads = 0;
  int tile = 0;
  int planes = 0;   ///< Where they start.
  int deposit = 0;  ///< Likewise.
  int scratch_size = 0;

  /// `Sizes` is a FieldSizes.
  template <class Sizes>
  static constexpr PointSweepPlan of(const Signature& signature, TeamBudget budget,
                                     int scalar_bytes) {
    PointSweepPlan plan{.threads = budget.wave, .tile = budget.wave};
    int deposit_size = 0;
    for (int k = 0; k < Sizes::count; ++k) {
      const int p = Sizes::nodes_of(k);
      const int output = k - signature.in.count;
      const Quantities field = output < 0 ? signature.in.fields[k] : signature.out.fields[output];
      plan.first_node[k + 1] = plan.first_node[k] + field.components * power(p, signature.dim);
      if (output >= 0) {
        Shape shape{.dim = signature.dim};
        for (int axis = 0; axis < shape.dim; ++axis) {
          shape.nodes[axis] = shape.points[axis] = p;
        }
        const PointPlan own = plan_points(budget, shape, p, scalar_bytes,
                                          {Flow::transposed, field.derivatives.has_gradient()});
        plan.deposits[output] = own;
        plan.threads = larger(plan.threads, own.threads);
        plan.tile = smaller(plan.tile, own.tile);
        deposit_size = larger(deposit_size, own.scratch_size());
      }
    }
    plan.planes = plan.first_node[Sizes::count];
    plan.deposit = plan.planes + signature.out.planes() * plan.tile;
    plan.scratch_size = plan.deposit + deposit_size;
    return plan;
  }
};

/// One thread's part of the kernel. `Kernel` is the FusedKernel of a PointEvaluator.
template <class Kernel, TeamLike Team>
class PointSweep {
  using Physics = typename Kernel::Physics;
  using Scalar = typename Physics::Scalar;
  using In = typename Physics::In;
  using Out = typename Physics::Out;

  static constexpr int dim = Physics::dim;
  static constexpr int tile = Kernel::plan.tile;
  static constexpr int first_plane = Kernel::plan.planes;
  static constexpr int first_deposit = Kernel::plan.deposit;

  // These take the number of a field among the inputs and then the outputs.
  template <int Field>
  static constexpr int nodes = power(Kernel::Sizes::template nodes<Field>, dim);

  template <int Field>
  static constexpr int first_node = Kernel::plan.first_node[Field];

 public:
  SUMFACT_INLINE PointSweep(const Kernel& kernel, const Team& team, Scalar* scratch, int element,
                            int /*count*/)
      : kernel_(kernel), team_(team), scratch_(scratch), element_(element) {}

  template <class Call>
  SUMFACT_INLINE void run(const Call& physics) const {
    const auto points = kernel_.cloud.run(element_);
    Scalar x[dim];
    load_coordinates(points, 0, x);  // They arrive while the nodes do.
    In::each([&](auto field) { gather(field); });
    team_.team_barrier();
    // An element with no points still takes one pass, which writes its zeros.
    SUMFACT_UNROLL_BY(1)
    for (Index done = 0; done == 0 || done < points.count; done += tile) {
      const auto count = static_cast<int>(smaller<Index>(tile, points.count - done));
      // A Deposit gives each point to the same thread, so no barrier need follow.
      if (const int k = team_.team_rank(); k < count) {
        apply_physics(physics, x, points.first + done + k, k);
      }
      load_coordinates(points, done + tile, x);
      Out::each([&](auto field) {
        deposit(field, points.first + done, count, done == 0 ? Update::overwrite : Update::add);
        team_.team_barrier();
      });
    }
    Out::each([&](auto field) { scatter(field); });
  }

 private:
  /// The nodes of a field that this thread gathers or scatters.
  template <int Field>
  struct OwnNodes {
    static constexpr int count = divide_up(nodes<Field>, Kernel::threads);

    int element;
    int rank;

    SUMFACT_INLINE ElementNode operator()(int k) const {
      const int node = rank + k * Kernel::threads;
      return {element, smaller(node, nodes<Field> - 1), node < nodes<Field>};
    }
  };

  template <int Field>
  SUMFACT_INLINE Scalar* nodes_of(int component) const {
    constexpr int first = first_node<Field>;
    constexpr int count = nodes<Field>;
    return scratch_ + first + component * count;
  }

  template <class F>
  SUMFACT_INLINE void gather(F /*field*/) const {
    const auto& access = kernel_.access.in[F::number];
    const OwnNodes<F::number> own{element_, team_.team_rank()};
    constexpr int count = OwnNodes<F::number>::count;
    int indices[count];
    locate_nodes<count>(access, own, indices);
    repeat<F::components>([&](int c) {
      Scalar u[count];
      gather_nodes<count>(access, own, indices, c, u);
      repeat<count>([&](int k) {
        if (own(k).exists) {
          nodes_of<F::number>(c)[own(k).node] = u[k];
        }
      });
    });
  }

  template <class F>
  SUMFACT_INLINE void scatter(F /*field*/) const {
    constexpr int field = In::count + F::number;
    const auto& access = kernel_.access.out[F::number];
    const OwnNodes<field> own{element_, team_.team_rank()};
    constexpr int count = OwnNodes<field>::count;
    int indices[count];
    locate_nodes<count>(access, own, indices);
    repeat<F::components>([&](int c) {
      Scalar u[count];
      repeat<count>([&](int k) { u[k] = nodes_of<field>(c)[own(k).node]; });
      scatter_nodes<count>(access, own, indices, c, u);
    });
  }

  /// This thread's point in the tile that starts after `done` points, if it has one. A tile has at
  /// most a wave of points.
  SUMFACT_INLINE void load_coordinates(typename Cloud<Scalar>::Run points, Index done,
                                       Scalar* x) const {
    const Index k = done + team_.team_rank();
    repeat<dim>([&](int d) {
      x[d] = k < points.count ? kernel_.cloud.x(element_, 0, d, points.first + k) : 0;
    });
  }

  /// Evaluates the inputs at one point, and leaves the outputs of the physics in row `k`.
  template <class Call>
  SUMFACT_INLINE void apply_physics(const Call& physics, const Scalar* x, Index point,
                                    int k) const {
    Scalar inputs[larger(1, In::planes)] = {};
    In::each([&](auto field) {
      using F = decltype(field);
      const auto& functions = kernel_.template functions_of<F::number>();
      constexpr int first = F::derivatives.first();
      using Sums =
          PointContraction<std::remove_cvref_t<decltype(functions)>, F::derivatives.has_gradient()>;
      const Sums contraction(functions, x);
      repeat<F::components>([&](int c) {
        Scalar sums[Sums::results];
        contraction.evaluate(nodes_of<F::number>(c), 1, sums);
        copy_line<F::parts>(sums + first, inputs + F::first_plane + c * F::parts);
      });
    });
    physics(
        kernel_.domain.element(element_).at(point),
        [&](PointEntry entry) { return inputs[entry.plane]; },
        [&](PointEntry entry) -> Scalar& {
          return scratch_[first_plane + entry.plane * tile + k];
        });
  }

  /// Runs a transposed verb whose points are the rows, and whose nodes are in scratch memory.
  template <class F>
  SUMFACT_INLINE void deposit(F /*field*/, Index first, int count, Update update) const {
    constexpr int field = In::count + F::number;
    constexpr int field_nodes = nodes<field>;
    constexpr bool has_value = F::derivatives.has_value();
    constexpr PointPlan plan = Kernel::plan.deposits[F::number];
    Scalar* const planes = scratch_ + first_plane + F::first_plane * tile;
    PointWork<Scalar> work{kernel_.cloud,
                           {nodes_of<field>(0), 0, field_nodes, 0, 1},
                           {has_value ? planes : nullptr, 0, F::parts * tile, 0, 1},
                           {planes + (has_value ? tile : 0), 0, F::parts * tile, tile, 1},
                           F::components,
                           update};
    work.cloud.x.data += count > 0 ? first * work.cloud.x.point : 0;
    const auto& functions = kernel_.template functions_of<field>();
    Deposit<F::derivatives.has_gradient(), Team, std::remove_cvref_t<decltype(functions)>>(
        team_, plan, functions, work, scratch_ + first_deposit)
        .add_points(element_, 0, count, update);
  }

  const Kernel& kernel_;
  const Team& team_;
  Scalar* scratch_;
  int element_;
};

}  // namespace sumfact::detail
