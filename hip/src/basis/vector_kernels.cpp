#include "basis/vector_kernels.hpp"

#include <sumfact/path.hpp>

#include "basis/launch_chunks.hpp"
#include "basis/launch_table.hpp"
#include "basis/tensor_kernels.hpp"
#include "runtime/jit.hpp"
#include "runtime/programs.hpp"

namespace sumfact::hip::detail {

VectorSpec choose_vector_spec(const Architecture& gpu, const Shape& closed, FunctionSpace space,
                              int scalar_bytes, Op op, Order order) {
  const bool forward = flow_of(op) == Flow::forward;
  const bool has_rows = ElementSizes{closed.dim, 0, 0, space}.directions(differentiates(op)) > 1;
  const Op like = forward ? (has_rows ? Op::grad : Op::interp)
                          : (has_rows ? Op::grad_transpose : Op::interp_transpose);
  VectorSpec spec{LaunchTable::choose({gpu, closed, scalar_bytes, like, order}),
                  space == FunctionSpace::curl, differentiates(op)};
  spec.points.one_burst = true;
  // From CUDA 12.1 on, a kernel may take 32 KB of arguments, which holds the tables of any size.
  spec.points.inline_tables = gpu.vendor == Vendor::nvidia;
  if (gpu.vendor == Vendor::nvidia) {
    spec.points.min_occupancy = 0;
    // A derivative is bound by instructions, not memory. So a block with many idle lanes takes the
    // items that fill one of twice the size, if they fit its LDS.
    VectorSpec wider = spec;
    wider.points.threads *= 2;
    wider.points.items = wider.points.threads / spec.points.width();
    if (spec.derivative && order == Order::entries && wider.points.items > 2 * spec.points.items &&
        wider.points.threads <= 256 && wider.lds_size() * scalar_bytes <= gpu.block_lds) {
      return wider;
    }
  }
  return spec;
}

Program make_program(const VectorSpec& spec, int scalar_bytes, const std::string& architecture) {
  const auto& [points, is_curl, derivative] = spec;
  return kernel_program(
      "basis/kernels/vector.hpp", "SUMFACT_VECTOR_KERNEL",
      text("sumfact_vector_", derivative ? "derivative_" : "value_", index_of(flow_of(points.op)),
           "_", index_of(points.order)),
      constant_source("VectorSpec", "spec", braced(source_of(points), is_curl, derivative)),
      scalar_bytes, architecture);
}

template <class Scalar>
VectorKernels<Scalar>::VectorKernels(int device, const VectorAxes<Scalar>& tables,
                                     Mapping mapping) {
  Shape closed = shape_of(tables.directions[0]);
  std::fill_n(closed.nodes, closed.dim, larger(closed.nodes[0], closed.nodes[1]));
  if (!lines_fit(closed) || (mapping != Mapping::automatic && mapping != Mapping::lines)) {
    throw Unavailable("only the lines mapping runs a vector basis as one kernel");
  }
  const std::string architecture = runtime::architecture(device);
  const Architecture gpu = architecture_of(architecture);
  std::vector<Program> programs;
  for (const Order order : orders) {
    for (const Op op : contractions) {
      const VectorSpec spec =
          choose_vector_spec(gpu, closed, tables.space, sizeof(Scalar), op, order);
      if (spec.lds_size() * static_cast<int>(sizeof(Scalar)) > gpu.block_lds) {
        throw Unavailable("the tile of a vector basis does not fit the LDS of a block");
      }
      specs_[index_of(order)][index_of(op)] = spec;
      programs.push_back(make_program(spec, sizeof(Scalar), architecture));
    }
  }
  handles_ = obtain_kernels(device, std::move(programs));
  for (const Flow flow : {Flow::forward, Flow::transposed}) {
    std::vector<Scalar>& entries = entries_[index_of(flow)];
    for (int d = 0; d < closed.dim; ++d) {
      const std::vector<double> own =
          pack_tables(tables.directions[d], specs_[0][0].part(d).shape, flow);
      entries.insert(entries.end(), own.begin(), own.end());
    }
    addresses_[index_of(flow)] = tables.upload(entries);
  }
}

template <class Scalar>
void VectorKernels<Scalar>::contract(Queue queue, Op op, const Batch<Scalar>& batch) const {
  const int order = index_of(batch.order());
  const int flow = index_of(flow_of(op));
  const Spec& spec = specs_[order][index_of(op)].points;
  const void* const tables = spec.inline_tables ? static_cast<const void*>(entries_[flow].data())
                                                : static_cast<const void*>(&addresses_[flow]);
  launch_chunks(queue, handles_[order * num_contractions + index_of(op)], batch, spec.items,
                spec.threads, tables);
}

template <class Scalar>
KernelInfo VectorKernels<Scalar>::describe(Op op, Order order) const {
  const VectorSpec& spec = specs_[index_of(order)][index_of(op)];
  return {text("lines for each direction, like ", name_of(spec.part(0).shape), ", ",
               spec.points.items, " items on ", spec.points.threads, " threads, ", name_of(order)),
          spec.points.items};
}

template class VectorKernels<float>;
template class VectorKernels<double>;

}  // namespace sumfact::hip::detail
