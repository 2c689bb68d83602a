#include "geometry/sampler.hpp"

#include <algorithm>

#include "labels.hpp"
#include "strips.hpp"

namespace sumfact::detail {

/// A row is an element, and its entries are the directions.
template <class Scalar>
struct FindFrames {
  Samples<Scalar> chunk;

  template <class AnyStrip>
  KOKKOS_FUNCTION void operator()(const AnyStrip& strip) const {
    const SampledElements& elements = chunk.elements;
    const FaceSide own = elements[chunk.first + strip.row];
    for (auto i = static_cast<int>(strip.start); i < strip.start + strip.count; ++i) {
      Frame frame = chunk.mesh.frame(own.element, i, elements.own_node(own, elements.first_node));
      frame.centre = elements.faces == nullptr ? 0 : chunk.mesh.centre_of(own, i, frame.origin);
      chunk.frames[chunk.row(strip.row, i)] = frame;
    }
  }
};

/// A row is an element, and its entries are the nodes.
template <class Scalar>
struct SubtractOrigins {
  Samples<Scalar> chunk;

  template <class AnyStrip>
  KOKKOS_FUNCTION void operator()(const AnyStrip& strip) const {
    const FaceSide own = chunk.elements[chunk.first + strip.row];
    // A GPU's thread has one node, and loads all its directions before it stores any.
    Scalar local[max_dim][AnyStrip::width];
    const auto each_entry = [&](const auto& visit) {
      repeat<max_dim>([&](int i) {
        for (int n = 0; i < chunk.mesh.tables.dim && n < strip.count; ++n) {
          visit(i, static_cast<int>(strip.start) + n, local[i][AnyStrip::width == 1 ? 0 : n]);
        }
      });
    };
    each_entry([&](int i, int node, Scalar& entry) {
      entry = static_cast<Scalar>(chunk.mesh.from(chunk.frame(strip.row, i).origin, own.element, i,
                                                  chunk.elements.own_node(own, node)));
    });
    each_entry([&](int i, int node, const Scalar& entry) {
      chunk.local[chunk.row(strip.row, i) * chunk.elements.nodes + node] = entry;
    });
  }
};

template <class Scalar, class Exec>
Sampler<Scalar, Exec>::Sampler(const Exec& exec, const BasisPointer<Scalar, Exec>& basis,
                               int first_node, bool sums_to_one, Derivatives derivatives)
    : basis_(basis), derivatives_(derivatives) {
  const ElementSizes sizes = basis->sizes();
  const Oracle oracle = basis->make_oracle(exec);
  pins_ = sums_to_one ? pins_of(oracle, sizes) : std::vector<int>();
  elements_ = {nullptr,
               0,
               nullptr,
               sizes.nodes,
               sizes.points,
               first_node,
               uploads_.add(exec, pins_),
               gains_of(oracle, sizes)};
}

template <class Scalar, class Exec>
Sampler<Scalar, Exec>::Sampler(const Exec& exec, const BasisPointer<Scalar, Exec>& basis,
                               bool sums_to_one, const Face* faces, int side,
                               const std::vector<int>& reoriented_nodes)
    : Sampler(exec, basis, first_node_of(basis->make_oracle(exec), basis->sizes()), sums_to_one,
              Derivatives::all(basis->sizes().dim)) {
  elements_.faces = faces;
  elements_.side = side;
  elements_.reoriented_nodes = uploads_.add(exec, reoriented_nodes);
}

template <class Scalar, class Exec>
auto Sampler<Scalar, Exec>::make_work(const Exec& exec, Index elements, Index kept_bytes) const
    -> Work {
  const int dim = basis_->sizes().dim;
  const Index parts = derivatives_.size();
  const Index each = dim * (elements_.nodes + parts * elements_.points);
  // A host's chunk stays in the cache of its cores. A GPU needs large ones to be kept busy.
  constexpr Index mebibyte = 1 << 20;
  const Index bytes = is_host<Exec> ? exec.concurrency() * mebibyte / 2
                                    : std::clamp(kept_bytes / 8, 16 * mebibyte, 256 * mebibyte);
  // Chunks of whole multiples of this fill a host's packs, and start each array on a cache line.
  constexpr Index multiple = 16;
  const Index fitting = bytes / static_cast<Index>(each * sizeof(Scalar) + dim * sizeof(Frame));
  const Index capacity = smaller(fitting, round_up(elements, multiple));
  const Index count =
      capacity < multiple ? larger<Index>(1, capacity) : capacity - capacity % multiple;
  return {count, allocate<Frame>(exec, "sumfact::work_space", count * dim),
          allocate<Scalar>(exec, "sumfact::work_space", count * each)};
}

template <class Scalar, class Exec>
Samples<Scalar> Sampler<Scalar, Exec>::evaluate(const Exec& exec, const MeshShape<Scalar>& mesh,
                                                const Work& work, Index first, Index count) const {
  const Index dim = mesh.tables.dim;
  const Index nodes = elements_.nodes;
  const Index points = elements_.points;
  Scalar* const values = work.scalars.data() + work.capacity * dim * nodes;
  const Samples<Scalar> chunk{mesh,
                              elements_,
                              first,
                              work.frames.data(),
                              work.scalars.data(),
                              values,
                              values + work.capacity * dim * points};
  launch_strips(exec, kernel_labels().geometry, count, dim, FindFrames<Scalar>{chunk});
  launch_strips(exec, kernel_labels().geometry, count, nodes, SubtractOrigins<Scalar>{chunk});
  const Index rows = count * dim;
  const Array<const Scalar> local{chunk.local, {2, {rows, nodes}, {nodes, 1}}};
  basis_->apply(exec, Op::interp, local, {chunk.values, {2, {rows, points}, {points, 1}}},
                Update::overwrite);
  if (derivatives_.has_gradient()) {
    basis_->apply(exec, Op::grad, local,
                  {chunk.slopes, {3, {rows, dim, points}, {dim * points, points, 1}}},
                  Update::overwrite);
  }
  return chunk;
}

SUMFACT_INSTANTIATE_CLASS(Sampler)

}  // namespace sumfact::detail
