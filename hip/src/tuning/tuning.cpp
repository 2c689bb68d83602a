#include "tuning/tuning.hpp"

#include <algorithm>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/environment.hpp>
#include <sumfact/path.hpp>

#include "runtime/runtime.hpp"

namespace sumfact::hip::detail {
namespace {

/// More lines than this do not fit a thread's registers.
constexpr int most_rounds = 4;

/// What keeps a request from running, or null.
const char* obstacle_to(const Request& request) {
  const Architecture& gpu = request.architecture;
  if (const char* need =
          unmet_requirement(request.mapping, gpu, request.shape, request.scalar_bytes)) {
    return need;
  }
  const auto [items, threads, streaming] = request.block;
  if (threads < 1 || threads > max_block_threads || threads % gpu.wave != 0) {
    return "a whole number of waves, and at most 1024 threads";
  }
  if (items < 1 || items > most_rounds * threads) {
    return "at least one item, and threads for all";
  }
  const Spec spec = LaunchTable::choose(request);
  if (items * spec.width() > threads * (spec.moves_lines() ? most_rounds : 1)) {
    return "more threads for so many items";
  }
  return spec.lds_size() * request.scalar_bytes > gpu.block_lds ? "less shared memory" : nullptr;
}

}  // namespace

Tuning Tuning::empty_for(int device) {
  // What follows a colon, such as xnack, is a setting and not a device.
  const std::string architecture = runtime::architecture(device);
  return {architecture.substr(0, architecture.find(':')), runtime::device_name(device)};
}

Tuning Tuning::from_environment(int device) {
  const std::string file = environment("SUMFACT_TUNING");
  return file.empty() ? Tuning{} : read(file, device);
}

std::optional<Spec> Tuning::find(Request request) const {
  const auto found = std::find_if(kernels.begin(), kernels.end(), [&](const Tuned& kernel) {
    return kernel.op == request.op && kernel.order == request.order &&
           kernel.scalar_bytes == request.scalar_bytes && kernel.shape == name_of(request.shape);
  });
  if (found == kernels.end() || request.shape.copies(request.op)) {
    return std::nullopt;
  }
  request.mapping = found->mapping;
  request.block = found->block;
  if (const char* need = obstacle_to(request)) {
    refuse("tuning", file, " is damaged: ", found->op, " of ", found->shape, " needs ", need);
  }
  return LaunchTable::choose(request);
}

std::vector<Tuned> candidates(Request request) {
  const auto tuned = [&](Mapping mapping, Block block) {
    return Tuned{
        name_of(request.shape), request.scalar_bytes, request.op, request.order, mapping, block};
  };
  const Spec usual = LaunchTable::choose(request);
  std::vector<Tuned> found{tuned(usual.mapping, {usual.items, usual.threads, usual.streaming})};
  const auto offer = [&](const Spec& spec, int items, int rounds, bool streaming) {
    Request variant = request;
    variant.mapping = spec.mapping;
    variant.block = {items,
                     round_up(divide_up(items * spec.width(), rounds), request.architecture.wave),
                     streaming};
    const Tuned candidate = tuned(variant.mapping, variant.block);
    if (obstacle_to(variant) == nullptr && std::count(found.begin(), found.end(), candidate) == 0) {
      found.push_back(candidate);
    }
  };
  for (const Mapping mapping : {Mapping::lines, Mapping::mfma, Mapping::slab, Mapping::flat}) {
    if (unmet_requirement(mapping, request.architecture, request.shape, request.scalar_bytes) !=
        nullptr) {
      continue;
    }
    Request own = request;
    own.mapping = mapping;
    const Spec spec = LaunchTable::choose(own);
    const int rounds = divide_up(spec.items * spec.width(), spec.threads);
    offer(spec, spec.items, rounds, spec.streaming);
    if (spec.moves_lines() || mapping == usual.mapping) {
      offer(spec, spec.items / 2, rounds, spec.streaming);
      offer(spec, spec.items * 2, rounds, spec.streaming);
    }
    if (spec.moves_lines()) {
      offer(spec, spec.items / 4, 1, spec.streaming);
      offer(spec, spec.items, rounds == 1 ? 2 : 1, spec.streaming);
      offer(spec, spec.items * 2, rounds * 2, spec.streaming);
      offer(spec, spec.items, rounds, !spec.streaming);
    }
  }
  found.erase(found.begin());
  return found;
}

}  // namespace sumfact::hip::detail
