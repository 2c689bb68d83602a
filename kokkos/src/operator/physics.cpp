#include "operator/physics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "labels.hpp"
#include "workers.hpp"

namespace sumfact::detail {
namespace {

/// A host calls the physics on rows of a fixed length, so that the user's file compiles one loop
/// for all engines. This takes the points of the planes through such rows, in a worker's scratch.
template <class Scalar>
class RowRunner {
  static constexpr int length = PointRows<Scalar>::row_length;

  /// Each member of the sums of an output has a row of its own, so that loops over them
  /// vectorize.
  static constexpr int rows_of_sums = sizeof(ResponseSums<Scalar>) / sizeof(Scalar);

 public:
  /// The rows, and for probes those of the sums after them.
  static std::size_t scratch_bytes(const Signature& signature, const Probes<Scalar>& probes) {
    return sizeof(Scalar) * (1 + (probes.empty() ? 0 : rows_of_sums)) * length *
           signature.planes_with_direct();
  }

  RowRunner(const RowPhysics<Scalar>& physics, const OperatorForm<Scalar>& form,
            const Planes<Scalar>& planes, const Maps<Scalar>& maps, const Probes<Scalar>& probes,
            std::span<const DirectTarget<Scalar>> direct, const simd::Worker& worker)
      : physics_(physics),
        form_(form),
        planes_(planes),
        maps_(maps),
        probes_(probes),
        direct_(direct),
        worker_(worker.index),
        inputs_(form.signature.in.planes()),
        outputs_(form.signature.out.planes()),
        rows_(static_cast<Scalar*>(worker.scratch)),
        sums_(rows_ + length * form.signature.planes_with_direct()) {}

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
      probes_.empty() ? apply(rows, first) : probe(rows, first);
    }
  }

 private:
  void apply(const PointRows<Scalar>& rows, Scalar* first) const {
    for (int plane = 0; plane < inputs_; ++plane) {
      std::copy_n(first + plane * planes_.pitch, rows.points, rows_ + plane * length);
    }
    physics_.apply_to_rows(rows, maps_);
    write_direct_rows(direct_, form_.signature, rows, maps_, worker_);
    const int kept = direct_.empty() ? form_.signature.outputs_with_direct() : outputs_;
    for (int plane = 0; plane < kept; ++plane) {
      std::copy_n(rows_ + plane * length, rows.points, first + plane * planes_.pitch);
    }
  }

  void probe(const PointRows<Scalar>& rows, Scalar* first) const {
    std::fill_n(sums_, outputs_ * rows_of_sums * length, 0);
    bool is_linear = true;
    for (int stage = 0; stage < num_probe_stages; ++stage) {
      if (!needs_stage(stage, is_linear)) {
        continue;
      }
      for (int k = probes_.starts[stage]; k < probes_.starts[stage + 1]; ++k) {
        respond(rows, first, k);
      }
      is_linear = true;
      for (int q = misses_only_by_rounding(rows.points) ? rows.points : 0; q < rows.points; ++q) {
        is_linear = is_linear && test_at(q).is_linear();
      }
    }
    for (int q = 0; !is_linear && q < rows.points; ++q) {
      test_at(q).report(rows.first_element, probes_.first_faults);
    }
  }

  void respond(const PointRows<Scalar>& rows, Scalar* first, int probe) const {
    for (int plane = 0; plane < inputs_; ++plane) {
      if (const auto input = probes_.inputs[probe * inputs_ + plane]; input.is_set) {
        std::fill_n(rows_ + plane * length, rows.points, input.value);
      } else {
        std::copy_n(first + plane * planes_.pitch, rows.points, rows_ + plane * length);
      }
    }
    physics_.apply_to_rows(rows, maps_);
    for (int plane = 0; plane < outputs_; ++plane) {
      take_response(probe, plane, rows.points, first);
    }
  }

  LinearityTest<Scalar> test_at(int q) const {
    LinearityTest<Scalar> test;
    for (int plane = 0; plane < outputs_; ++plane) {
      test.add(sums_at(plane, q), probes_.outputs[plane]);
    }
    return test;
  }

  ResponseSums<Scalar> sums_at(int plane, int q) const {
    const Scalar* const own = sums_ + plane * rows_of_sums * length + q;
    return {own[0], own[length], own[2 * length]};
  }

  /// Then each output by itself is linear, and no LinearityTest is needed. This nearly always
  /// holds, and unlike a LinearityTest it vectorizes.
  bool misses_only_by_rounding(int points) const {
    constexpr Scalar rounding = 16 * std::numeric_limits<Scalar>::epsilon();
    Index within = 0;
    for (int plane = 0; plane < outputs_; ++plane) {
      for (int q = 0; q < points; ++q) {
        const ResponseSums<Scalar> sums = sums_at(plane, q);
        // The difference of two infinities is NaN, which fails.
        within += std::abs(sums.miss) - rounding * sums.scale <= 0 ? 1 : 0;
      }
    }
    return within == Index{outputs_} * points;
  }

  void take_response(int probe, int plane, int points, Scalar* first) const {
    const Scalar* const response = rows_ + plane * length;
    const auto own = probes_.list[probe];
    Scalar* const __restrict__ rows = sums_ + plane * rows_of_sums * length;
    with_probe_kind(own.kind, [&](auto known) {
      SUMFACT_INDEPENDENT_ITERATIONS
      for (int q = 0; q < points; ++q) {
        ResponseSums<Scalar> sums{rows[q], rows[length + q], rows[2 * length + q]};
        sums.template add<decltype(known)::value>(own.weight, response[q]);
        rows[q] = sums.miss;
        rows[length + q] = sums.scale;
        rows[2 * length + q] = sums.combined;
      }
    });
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
  std::span<const DirectTarget<Scalar>> direct_;
  int worker_;
  int inputs_;
  int outputs_;
  Scalar* rows_;
  Scalar* sums_;
};

}  // namespace

template <class Scalar, class Exec>
void apply_physics(const Exec& exec, const Term<Scalar, Exec>& term, const Planes<Scalar>& planes,
                   const Maps<Scalar>& maps, const Probes<Scalar>& probes,
                   std::span<const DirectTarget<Scalar>> direct) {
  if constexpr (is_host<Exec>) {
    run_workers(exec, kernel_labels().unfused_physics, planes.elements,
                RowRunner<Scalar>::scratch_bytes(term.form.signature, probes),
                [&](const simd::Worker& worker) {
                  const RowRunner<Scalar> runner(*term.physics, term.form, planes, maps, probes,
                                                 direct, worker);
                  for (Index k = worker.first(planes.elements); k < worker.end(planes.elements);
                       ++k) {
                    runner.run(k);
                  }
                });
  } else {
    term.physics->apply_to_planes(exec, kernel_labels().unfused_physics, planes, maps, probes,
                                  direct);
  }
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                    \
  template void apply_physics(const Exec&, const Term<Scalar, Exec>&, const Planes<Scalar>&, \
                              const Maps<Scalar>&, const Probes<Scalar>&,                    \
                              std::span<const DirectTarget<Scalar>>);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
