// What either path needs to run the verbs of a 3D basis with the kernel in bands.hpp.
#pragma once

#include <sumfact/detail/basis/kernel_info.hpp>
#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/kernels/basis/bands.hpp>

namespace sumfact::detail {

template <class Scalar>
class BandVerbs {
 public:
  /// Plans each verb for teams that can have `most_bytes` of scratch memory, and uploads the
  /// tables.
  BandVerbs(const TensorTables<Scalar>& tables, int wave, int most_bytes);

  /// Whether its lines need the kernel for `max_axis_size`, and not that for `short_band_line`.
  bool has_long_lines() const { return shape_.longest_line() > short_band_line; }

  /// Calls `launch(work, teams)` as often as the limits of a grid require.
  template <class Launch>
  void for_each_grid(Op op, const Batch<Scalar>& batch, const Launch& launch) const {
    const BandPlan& plan = plans_[index_of(batch.order())][index_of(op)];
    for_each_launch(batch, plan.items.value(), plan.bands.value(),
                    [&](const Batch<Scalar>& part, int chunks) {
                      launch(BandWork<Scalar>{plan, tables_[index_of(flow_of(op))], part, chunks},
                             chunks * static_cast<int>(part.groups) * plan.bands.value());
                    });
  }

  KernelInfo describe(Op op, Order order) const;

 private:
  Shape shape_;
  BandPlan plans_[2][num_contractions];  // Indexed by Order, then by Op.
  const Scalar* tables_[2];              // Of each Flow, on the device.
};

}  // namespace sumfact::detail
