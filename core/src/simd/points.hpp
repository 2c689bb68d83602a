// The verbs at points, on packs of one element's points.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include <sumfact/detail/kernels/points/contraction.hpp>
#include <sumfact/detail/kernels/points/functions.hpp>
#include <sumfact/detail/kernels/points/plan.hpp>
#include <sumfact/detail/kernels/team.hpp>
#include <sumfact/detail/registry.hpp>

#include <sumfact/detail/simd/kernels.hpp>
#include "simd/pack.hpp"

namespace sumfact::detail::simd {

/// The first `count` lanes from points that follow `first`, and `rest` in the others.
template <class Scalar>
Pack<Scalar> read_points(const Scalar* first, Index step, int count, Scalar rest);

template <class Scalar>
void write_points(Pack<Scalar> pack, Scalar* first, Index step, int count, Update update);

/// Writes the sum of each pack's lanes to a node. There must be packs to fill the last square.
template <class Scalar>
void write_sums(const Pack<Scalar>* packs, int nodes, const ItemArray<Scalar>& u, Update update);

template <bool Gradients, class Functions>
class PackedPoints {
  using Scalar = typename Functions::Scalar;
  using Value = Pack<Scalar>;
  using Point = PointContraction<Functions, Gradients>;

 public:
  PackedPoints(const Functions& functions, const PointWork<Scalar>& work)
      : functions_(functions), work_(work) {}

  void evaluate(Index e) const {
    for_each_pack(e, [&](const Point& point, Index first, int count) {
      for (Index c = 0; c < work_.components; ++c) {
        Value sums[Point::results];
        point.evaluate(work_.nodes.from(e, c).data, work_.nodes.entry, sums);
        for (int k = first_result(); k < Point::results; ++k) {
          write_points(sums[k], entry(k, e, c, first), field(k).point, count, work_.update);
        }
      }
    });
  }

  /// Each lane has sums of its own, which are added up at the end.
  void deposit(Index e, Value* sums, int nodes) const {
    for (Index c = 0; c < work_.components; ++c) {
      std::fill_n(sums, round_up(nodes, lanes<Scalar>), Value{});
      for_each_pack(e, [&](const Point& point, Index first, int count) {
        Value inputs[Point::results] = {};
        for (int k = first_result(); k < Point::results; ++k) {
          inputs[k] = read_points(entry(k, e, c, first), field(k).point, count, Scalar{});
        }
        point.deposit(inputs, sums);
      });
      write_sums(sums, nodes, work_.nodes.from(e, c), work_.update);
    }
  }

 private:
  // Result 0 is the value, and result 1 + d the derivative along d.
  int first_result() const { return work_.values.data == nullptr ? 1 : 0; }
  const PointField<Scalar>& field(int k) const { return k == 0 ? work_.values : work_.gradients; }

  Scalar* entry(int k, Index e, Index c, Index point) const {
    return &field(k)(e, c, larger(0, k - 1), point);
  }

  template <class Visit>
  SUMFACT_INLINE void for_each_pack(Index e, const Visit& visit) const {
    const Cloud<Scalar>& cloud = work_.cloud;
    const auto [first, all] = cloud.run(e);
    for (Index done = 0; done < all; done += lanes<Scalar>) {
      const int count = static_cast<int>(smaller<Index>(lanes<Scalar>, all - done));
      Value x[Functions::dim];
      for (int d = 0; d < Functions::dim; ++d) {
        // Idle lanes repeat a point. Far from the element the functions could overflow, and the
        // sum over the lanes would then be NaN.
        const Scalar& coordinate = cloud.x(e, 0, d, first + done);
        x[d] = read_points(&coordinate, cloud.x.point, count, coordinate);
      }
      visit(Point(functions_, x), first + done, count);
    }
  }

  const Functions& functions_;
  const PointWork<Scalar>& work_;
};

/// The loops of one shape, by the number of their PointKernel.
template <class Scalar>
struct PointLoops {
  /// Runs the elements from `first` to before `end`.
  using Loop = void (*)(const PointTables<Scalar>&, const PointWork<Scalar>&, Index first,
                        Index end, Pack<Scalar>* scratch);

  std::array<Loop, PointKernel::count> loops;

  template <class Functions>
  static PointLoops of() {
    return {{loop<0, Functions>, loop<1, Functions>, loop<2, Functions>, loop<3, Functions>}};
  }

  template <int Number, class Functions>
  static void loop(const PointTables<Scalar>& tables, const PointWork<Scalar>& work, Index first,
                   Index end, [[maybe_unused]] Pack<Scalar>* scratch) {
    constexpr PointKernel kernel = PointKernel::numbered(Number);
    const Functions functions =
        Functions::of(tables.shape, tables.entries.data(), tables.on_device);
    const PackedPoints<kernel.gradients, Functions> points(functions, work);
    for (Index e = first; e < end; ++e) {
      if constexpr (kernel.flow == Flow::forward) {
        points.evaluate(e);
      } else {
        points.deposit(e, scratch, tables.shape.num_points());
      }
    }
  }
};

using PointRegistry = Registry<PointLoops<float>, PointLoops<double>>;

const PointRegistry& listed_points();

template <class Listed>
void register_shape([[maybe_unused]] PointRegistry& registry) {
  using Scalar = typename Listed::Scalar;
  if constexpr (Listed::shape.longest_line() <= longest_fixed_line) {
    registry.add(Listed::shape,
                 PointLoops<Scalar>::template of<FixedFunctions<Listed, false, Pack<Scalar>>>());
  }
}

}  // namespace sumfact::detail::simd
