// Finds where the unknowns of a field lie in a mesh.
#include <sumfact/detail/transfer/tables.hpp>

#include "geometry/impl.hpp"
#include "labels.hpp"
#include "restriction/gather_scatter.hpp"
#include "strips.hpp"

namespace sumfact::detail {

/// Gives each unknown to the first element node that has it. A periodic unknown has several places,
/// and threads that all wrote to it could mix the directions of those.
struct ClaimUnknowns {
  const int* indices;
  Index* owners;

  KOKKOS_FUNCTION void operator()(Index element_node) const {
    Kokkos::atomic_fetch_min(&owners[indices[element_node] & ~unshared_bit], element_node);
  }
};

/// A row is an element, and its entries are the nodes of the field, which are the chunk's points.
template <class Scalar>
struct WriteNodes {
  Samples<Scalar> chunk;
  const int* indices;
  const Index* owners;
  Vector<Scalar> x;

  template <class AnyStrip>
  KOKKOS_FUNCTION void operator()(const AnyStrip& strip) const {
    for (Index node = strip.start; node < strip.start + strip.count; ++node) {
      const Index element_node = (chunk.first + strip.row) * chunk.elements.points + node;
      const int unknown = indices[element_node] & ~unshared_bit;
      for (int i = 0; i < chunk.mesh.tables.dim && owners[unknown] == element_node; ++i) {
        x(unknown, i) = chunk.position(strip.row, i, node);
      }
    }
  }
};

template <class Scalar, class Exec>
void write_nodes(const Exec& exec, const GeometryImpl<Scalar, Exec>& mesh,
                 const BasisImpl<Scalar, Exec>& basis, const RestrictionImpl<Exec>& restriction,
                 const Array<Scalar>& x) {
  const char* const call = "Geometry::nodes";
  const int dim = mesh.shape().sizes().dim;
  if (mesh.shape().axes().empty() || basis.sizes().dim != dim) {
    refuse(call, "expected the shape and the basis to be tensor bases of dimension ", dim);
  }
  if (restriction.elements != mesh.elements) {
    refuse(call, "expected the restriction to have the ", mesh.elements,
           " elements of the geometry, got ", restriction.elements);
  }
  restriction.check_nodes(call, basis.sizes().nodes);
  restriction.check_device(call, exec);
  mesh.shape().dispatcher().check_device(call, "exec", device_of(exec));
  const Vector<Scalar> to = checked_vector(call, "x", x, restriction.without_signs(), dim);
  Argument(call, "x", x).check_distinct();

  // The portable kernels serve any sizes at once, where the HIP path would first compile some.
  const auto at_nodes = make_basis<Scalar>(
      exec, transfer_tables({call, "shape's", "field's"}, mesh.shape().axes(), basis.axes()),
      {.path = Path::portable});
  const auto held = mesh.lock();
  const MeshShape<Scalar>& shape = mesh.present_shape();
  const Sampler<Scalar, Exec> sampler(exec, at_nodes, shape.tables.first_node,
                                      shape.tables.sums_to_one, Derivatives::value());
  const std::string& label = kernel_labels().geometry;
  const int* const indices = restriction.indices.data();
  const auto size = static_cast<Index>(restriction.indices.size());
  const auto owners = allocate<Index>(exec, label, restriction.unknowns);
  Kokkos::deep_copy(exec, owners, size);
  launch_range(exec, label, size, ClaimUnknowns{indices, owners.data()});
  const auto work = sampler.make_work(exec, mesh.elements, size * dim * sizeof(Scalar));
  for (Index first = 0; first < mesh.elements; first += work.capacity) {
    const Index count = smaller(work.capacity, mesh.elements - first);
    launch_strips(exec, label, count, basis.sizes().nodes,
                  WriteNodes<Scalar>{sampler.evaluate(exec, shape, work, first, count), indices,
                                     owners.data(), to});
  }
  fence(exec, label);
}

#define SUMFACT_INSTANTIATE(Scalar, Exec)                                                 \
  template void write_nodes(const Exec&, const GeometryImpl<Scalar, Exec>&,               \
                            const BasisImpl<Scalar, Exec>&, const RestrictionImpl<Exec>&, \
                            const Array<Scalar>&);
SUMFACT_FOR_EACH_SCALAR_AND_SPACE(SUMFACT_INSTANTIATE)
#undef SUMFACT_INSTANTIATE

}  // namespace sumfact::detail
