// Chooses, compiles and launches the HIP kernels of a tensor basis.
#include "basis/tensor_kernels.hpp"

#include <algorithm>
#include <map>

#include <sumfact/detail/message.hpp>
#include <sumfact/path.hpp>

#include "basis/launch_chunks.hpp"
#include "basis/registry.hpp"
#include "plain_kernels.hpp"
#include "runtime/jit.hpp"
#include "runtime/programs.hpp"
#include "tuning/tuning.hpp"

namespace sumfact::hip::detail {
namespace {

/// The registry's best entry for a shape on this GPU, or null. The registry holds only the
/// automatic mapping of each shape, so it has nothing for a request that forces another.
template <class Scalar>
const RegistryEntry<BuiltKernels<Scalar>>* find_built(const Request& request) {
  if (request.mapping != Mapping::automatic && request.mapping != best_mapping(request.shape)) {
    return nullptr;
  }
  return listed_kernels().best_for<BuiltKernels<Scalar>>(request.shape, [&](const auto& entry) {
    return entry.kernels.architecture.has_the_verbs_of(request.architecture);
  });
}

}  // namespace

std::string source_of(const Spec& spec) {
  const auto& [shape, op, order, mapping, items, threads, wave, banks, min_occupancy, inline_tables,
               stage_nodes, stage_points, one_burst, streaming, by_collocation] = spec;
  return braced(source_of(shape), text("Op::", op), source_of(order), text("Mapping::", mapping),
                items, threads, wave, banks, min_occupancy, inline_tables, stage_nodes,
                stage_points, one_burst, streaming, by_collocation);
}

Program make_program(const Spec& spec, int scalar_bytes, const std::string& architecture) {
  return kernel_program("basis/kernels/tensor.hpp", "SUMFACT_KERNEL",
                        text("sumfact_", spec.mapping, "_", spec.op, "_", index_of(spec.order)),
                        constant_source("Spec", "spec", source_of(spec)) +
                            constant_source("Shape", "shape", "spec.shape"),
                        scalar_bytes, architecture);
}

template <class Scalar>
TensorKernels<Scalar>::TensorKernels(int device, const TensorTables<Scalar>& tables,
                                     Mapping mapping)
    : plain_(tables.on_device()) {
  const std::string architecture = runtime::architecture(device);
  Request request{architecture_of(architecture), tables.shape(), sizeof(Scalar), {}, {}, mapping};
  if (const char* need =
          unmet_requirement(mapping, request.architecture, request.shape, sizeof(Scalar))) {
    throw Unavailable(text("Mapping::", mapping, " needs ", need, ", but this is ",
                           name_of(request.shape), sizeof(Scalar) == 8 ? "" : " in float", " on ",
                           architecture));
  }

  request.has_collocated_grad = std::all_of(plain_.axis, plain_.axis + plain_.dim,
                                            [](const auto& axis) { return axis.collocated_grad; });
  const Tuning tuning = mapping == Mapping::automatic ? Tuning::from_environment(device) : Tuning{};
  const auto* const listed = find_built<Scalar>(request);
  if (mapping == Mapping::automatic && request.shape.dim == 3 && !lines_fit(request.shape)) {
    // Each GPU gives a block this much if asked, and an SM of NVIDIA's then holds several.
    constexpr int band_bytes = 64 * 1024;
    bands_.emplace(tables, request.architecture.wave, band_bytes);
  }
  for (const Order order : orders) {
    for (const Op op : contractions) {
      request.op = op;
      request.order = order;
      Kernel& kernel = kernels_[index_of(order)][index_of(op)];
      // A tuning file takes precedence over the registry. A kernel that gets no handle here is
      // compiled below.
      if (const std::optional<Spec> tuned = tuning.find(request)) {
        kernel.spec = *tuned;
        kernel.tuned = true;
      } else if (bands_) {
        kernel = {LaunchTable::choose(request), band_kernel<Scalar>(), false, true, {}};
      } else if (listed != nullptr) {
        kernel.spec =
            LaunchTable::choose({request.architecture, listed->shape, sizeof(Scalar), op, order});
        kernel.handle = listed->kernels.kernels[index_of(order)][index_of(op)];
      } else {
        kernel.spec = LaunchTable::choose(request);
      }
    }
  }
  compile(device, architecture);
  pack(tables);
}

template <class Scalar>
void TensorKernels<Scalar>::compile(int device, const std::string& architecture) {
  // Slab and flat normally use their kernel for Order::items in both orders. If that one is tuned,
  // its block may not suit Order::entries, which then needs a kernel of its own.
  for (Kernel& kernel : kernels_[index_of(Order::entries)]) {
    if (kernels_[index_of(Order::items)][index_of(kernel.spec.op)].tuned) {
      kernel.spec.order = Order::entries;
    }
  }
  std::vector<Kernel*> wanted;
  std::vector<Program> programs;
  for (const Order order : orders) {
    for (Kernel& kernel : kernels_[index_of(order)]) {
      if (kernel.handle.address == nullptr && kernel.spec.order == order &&
          !kernel.spec.shape.copies(kernel.spec.op)) {
        wanted.push_back(&kernel);
        programs.push_back(make_program(kernel.spec, sizeof(Scalar), architecture));
      }
    }
  }
  if (!wanted.empty()) {
    const std::vector<KernelHandle> handles = obtain_kernels(device, std::move(programs));
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      wanted[k]->handle = handles[k];
    }
  }
  // Where one kernel serves both orders, it has been compiled once, for Order::items.
  for (Kernel& kernel : kernels_[index_of(Order::entries)]) {
    if (kernel.handle.address == nullptr && kernel.spec.order == Order::items) {
      kernel = kernels_[index_of(Order::items)][index_of(kernel.spec.op)];
    }
  }
}

template <class Scalar>
void TensorKernels<Scalar>::pack(const TensorTables<Scalar>& tables) {
  // Kernels may need differently packed tables, since a tuned one can assume more of the basis than
  // a listed one does. Those whose tables come out equal share one copy on the device.
  std::map<std::vector<Scalar>, const Scalar*> uploaded;
  for (const Order order : orders) {
    for (Kernel& kernel : kernels_[index_of(order)]) {
      kernel.entries = tables.packed(kernel.spec.shape, flow_of(kernel.spec.op));
      if (kernel.spec.moves_lines() && !kernel.spec.inline_tables) {
        const Scalar*& address = uploaded[kernel.entries];
        kernel.address = address = address == nullptr ? tables.upload(kernel.entries) : address;
      }
    }
  }
}

template <class Scalar>
void TensorKernels<Scalar>::contract(Queue queue, Op op, const Batch<Scalar>& batch) const {
  const Kernel& kernel = kernels_[index_of(batch.order())][index_of(op)];
  if (bands_ && kernel.takes_bands) {
    return bands_->for_each_grid(op, batch, [&](BandWork<Scalar> work, int blocks) {
      void* arguments[] = {&work};
      runtime::launch(queue, kernel.handle,
                      {blocks, 1, work.plan.threads,
                       work.plan.scratch_size() * static_cast<int>(sizeof(Scalar))},
                      arguments);
    });
  }
  launch_chunks(queue, kernel.handle, batch, kernel.spec.items, kernel.spec.threads,
                tables_for(kernel));
}

template <class Scalar>
KernelInfo TensorKernels<Scalar>::describe(Op op, Order order) const {
  const Kernel& kernel = kernels_[index_of(order)][index_of(op)];
  if (bands_ && kernel.takes_bands) {
    return bands_->describe(op, order);
  }
  const Spec& spec = kernel.spec;
  return {text(spec.mapping, " ", name_of(spec.shape),
               kernel.tuned           ? " tuned"
               : kernel.handle.loaded ? " compiled at run time"
                                      : "",
               spec.by_collocation && differentiates(op) ? " by collocation" : "", ", ", spec.items,
               " items on ", spec.threads, " threads, ", name_of(spec.order)),
          spec.items};
}

template <class Scalar>
const void* TensorKernels<Scalar>::tables_for(const Kernel& kernel) const {
  if (!kernel.spec.moves_lines()) {
    return &plain_;
  }
  return kernel.spec.inline_tables ? static_cast<const void*>(kernel.entries.data())
                                   : static_cast<const void*>(&kernel.address);
}

template class TensorKernels<float>;
template class TensorKernels<double>;

}  // namespace sumfact::hip::detail
