#include "operator/physics.hpp"

#include <algorithm>

#include "labels.hpp"
#include "workers.hpp"

namespace sumfact::detail {
namespace {

/// A host calls the physics on rows of a fixed length, so that the user's file compiles one loop
/// for all engines. This takes the points of element `k` of the planes through such rows.
template <class Scalar>
void apply_through_rows(const RowPhysics<Scalar>& physics, const OperatorForm<Scalar>& form,
                        const Planes<Scalar>& planes, const Probes<Scalar>& probes, Index k,
                        Scalar* scratch) {
  constexpr int length = PointRows<Scalar>::row_length;
  const int inputs = form.signature.in.planes(form.signature.dim);
  const int outputs = form.signature.out.planes(form.signature.dim);
  const Cloud<Scalar>& cloud = planes.cloud;
  const auto run =
      form.at_arbitrary_points ? cloud.run(k) : typename Cloud<Scalar>::Run{0, planes.points};
  const Index slots = form.at_arbitrary_points ? larger<Index>(0, cloud.slots) : planes.points;
  for (Index done = 0; done < run.count; done += length) {
    const auto points = static_cast<int>(smaller<Index>(length, run.count - done));
    Scalar* const first = planes.data + k * slots + run.first + done;
    for (int probe = 0; probe < larger(1, probes.count); ++probe) {
      for (int plane = 0; plane < inputs; ++plane) {
        if (probes.count > 0 && probes.input(probe, plane).is_set) {
          std::fill_n(scratch + plane * length, points, probes.input(probe, plane).value);
        } else {
          std::copy_n(first + plane * planes.pitch, points, scratch + plane * length);
        }
      }
      physics.apply_to_rows({planes.first_element + static_cast<int>(k), 1,
                             planes.first_point + run.first + done, points, scratch},
                            planes.maps);
      for (int plane = 0; plane < outputs; ++plane) {
        std::copy_n(scratch + plane * length, points,
                    first + probes.response(probe, plane) * planes.pitch);
      }
    }
  }
}

}  // namespace

template <class Scalar, class Exec>
void apply_physics(const Exec& exec, const Term<Scalar, Exec>& term, const Planes<Scalar>& planes,
                   const Probes<Scalar>& probes) {
  if constexpr (is_host<Exec>) {
    const std::size_t bytes =
        sizeof(Scalar) * PointRows<Scalar>::row_length * term.form.signature.planes();
    run_workers(exec, kernel_labels().unfused_physics, planes.elements, bytes,
                [&](const simd::Worker& worker) {
                  for (Index k = worker.first(planes.elements); k < worker.end(planes.elements);
                       ++k) {
                    apply_through_rows<Scalar>(*term.physics, term.form, planes, probes, k,
                                               static_cast<Scalar*>(worker.scratch));
                  }
                });
  } else {
    term.physics->apply_to_planes(exec, kernel_labels().unfused_physics, planes, probes);
  }
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                    \
  template void apply_physics(const Exec&, const Term<Scalar, Exec>&, const Planes<Scalar>&, \
                              const Probes<Scalar>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
