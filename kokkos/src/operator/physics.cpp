#include "operator/physics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <span>

#include "labels.hpp"
#include "workers.hpp"

namespace sumfact::detail {
namespace {

/// A host calls the physics on rows of a fixed length, so that the user's file compiles one loop
/// for all engines. This takes the points of the planes through such rows, in a worker's scratch.
template <class Scalar>
class RowRunner {
  static constexpr int length = PointRows<Scalar>::row_length;

 public:
  /// The rows, and for probes a Tally after them for each of their entries.
  static std::size_t scratch_bytes(const Signature& signature, const Probes<Scalar>& probes) {
    const std::size_t tally = probes.count == 0 ? 0 : sizeof(Tally<Scalar>);
    return (sizeof(Scalar) + tally) * length * signature.planes();
  }

  RowRunner(const RowPhysics<Scalar>& physics, const OperatorForm<Scalar>& form,
            const Planes<Scalar>& planes, const Maps<Scalar>& maps, const Probes<Scalar>& probes,
            void* scratch)
      : physics_(physics),
        form_(form),
        planes_(planes),
        maps_(maps),
        probes_(probes),
        inputs_(form.signature.in.planes(form.signature.dim)),
        outputs_(form.signature.out.planes(form.signature.dim)),
        rows_(static_cast<Scalar*>(scratch)),
        tallies_(reinterpret_cast<Tally<Scalar>*>(rows_ + length * form.signature.planes())) {}

  /// For element `k` of the planes.
  void run(Index k) const {
    const Cloud<Scalar>& cloud = planes_.cloud;
    const auto own =
        form_.at_arbitrary_points ? cloud.run(k) : typename Cloud<Scalar>::Run{0, planes_.points};
    const Index slots = form_.at_arbitrary_points ? larger<Index>(0, cloud.slots) : planes_.points;
    for (Index done = 0; done < own.count; done += length) {
      const PointRows<Scalar> rows{
          planes_.first_element + static_cast<int>(k), 1, planes_.first_point + own.first + done,
          static_cast<int>(smaller<Index>(length, own.count - done)), rows_};
      Scalar* const first = planes_.data + k * slots + own.first + done;
      probes_.count == 0 ? apply(rows, first) : probe(rows, first);
    }
  }

 private:
  void apply(const PointRows<Scalar>& rows, Scalar* first) const {
    for (int plane = 0; plane < inputs_; ++plane) {
      std::copy_n(first + plane * planes_.pitch, rows.points, rows_ + plane * length);
    }
    physics_.apply_to_rows(rows, maps_);
    for (int plane = 0; plane < outputs_; ++plane) {
      std::copy_n(rows_ + plane * length, rows.points, first + plane * planes_.pitch);
    }
  }

  void probe(const PointRows<Scalar>& rows, Scalar* first) const {
    for (int plane = 0; plane < outputs_; ++plane) {
      std::uninitialized_fill_n(tallies_ + plane * length, rows.points, Tally<Scalar>{});
    }
    for (int k = 0; k < probes_.count; ++k) {
      for (int plane = 0; plane < inputs_; ++plane) {
        if (const auto input = probes_.inputs[k * inputs_ + plane]; input.is_set) {
          std::fill_n(rows_ + plane * length, rows.points, input.value);
        } else {
          std::copy_n(first + plane * planes_.pitch, rows.points, rows_ + plane * length);
        }
      }
      physics_.apply_to_rows(rows, maps_);
      for (int plane = 0; plane < outputs_; ++plane) {
        take_response(k, plane, rows.points, first);
      }
    }
    if (misses_only_by_rounding(rows.points)) {
      return;
    }
    for (int q = 0; q < rows.points; ++q) {
      Verdict<Scalar> verdict;
      for (int plane = 0; plane < outputs_; ++plane) {
        verdict.add(tallies_[plane * length + q], probes_.outputs[plane]);
      }
      verdict.report(rows.first_element, probes_.first_faults);
    }
  }

  /// Then each output by itself is linear, and no Verdict is needed. This nearly always holds, and
  /// unlike a Verdict it vectorizes.
  bool misses_only_by_rounding(int points) const {
    constexpr Scalar rounding = 16 * std::numeric_limits<Scalar>::epsilon();
    Index within = 0;
    for (int plane = 0; plane < outputs_; ++plane) {
      for (const Tally<Scalar>& tally : std::span(tallies_ + plane * length, points)) {
        // The difference of two infinities is NaN, which fails.
        within += std::abs(tally.miss) - rounding * tally.scale <= 0 ? 1 : 0;
      }
    }
    return within == Index{outputs_} * points;
  }

  void take_response(int probe, int plane, int points, Scalar* first) const {
    const Scalar* const response = rows_ + plane * length;
    const Scalar weight = probes_.weights[probe];
    for (int q = 0; q < points; ++q) {
      tallies_[plane * length + q].add(weight, response[q]);
    }
    if (const auto to = probes_.destinations[probe * outputs_ + plane]; to.plane != to.nowhere) {
      Scalar* const kept = first + to.plane * planes_.pitch;
      to.adds ? std::transform(response, response + points, kept, kept, std::plus<>())
              : std::copy_n(response, points, kept);
    }
  }

  const RowPhysics<Scalar>& physics_;
  const OperatorForm<Scalar>& form_;
  const Planes<Scalar>& planes_;
  const Maps<Scalar>& maps_;
  const Probes<Scalar>& probes_;
  int inputs_;
  int outputs_;
  Scalar* rows_;
  Tally<Scalar>* tallies_;
};

}  // namespace

template <class Scalar, class Exec>
void apply_physics(const Exec& exec, const Term<Scalar, Exec>& term, const Planes<Scalar>& planes,
                   const Maps<Scalar>& maps, const Probes<Scalar>& probes) {
  if constexpr (is_host<Exec>) {
    run_workers(exec, kernel_labels().unfused_physics, planes.elements,
                RowRunner<Scalar>::scratch_bytes(term.form.signature, probes),
                [&](const simd::Worker& worker) {
                  const RowRunner<Scalar> runner(*term.physics, term.form, planes, maps, probes,
                                                 worker.scratch);
                  for (Index k = worker.first(planes.elements); k < worker.end(planes.elements);
                       ++k) {
                    runner.run(k);
                  }
                });
  } else {
    term.physics->apply_to_planes(exec, kernel_labels().unfused_physics, planes, maps, probes);
  }
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                    \
  template void apply_physics(const Exec&, const Term<Scalar, Exec>&, const Planes<Scalar>&, \
                              const Maps<Scalar>&, const Probes<Scalar>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
