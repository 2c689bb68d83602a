#include "basis.hpp"

#include <algorithm>
#include <cstring>

#include "calls.hpp"

namespace sumfact::detail::ceed {

Basis::Basis(std::unique_ptr<Machine> machine, int dim, const Basis1D& line, int components)
    : machine_(std::move(machine)), components_(components) {
  const TensorTables<CeedScalar>& tables =
      tensor_.emplace(repeat_axis(dim, line),
                      [this](const std::vector<CeedScalar>& values) { return keep(values); });
  at_points_ = point_tables_of(tables);
  const ElementSizes sizes{dim, tables.shape().num_nodes(), tables.shape().num_points()};
  const Machine::Verb run = machine_->verbs_of(tables);
  modes_ = {{CEED_EVAL_INTERP, {sizes, false, run}}, {CEED_EVAL_GRAD, {sizes, true, run}}};
}

Basis::Basis(std::unique_ptr<Machine> machine, int nodes, int points, int components,
             const std::map<CeedEvalMode, std::vector<double>>& tables)
    : machine_(std::move(machine)), components_(components) {
  const auto keep_whole = [this](std::size_t size, const FillPart<CeedScalar>& fill) {
    std::vector<CeedScalar> whole(size);
    fill(0, whole);
    return keep(whole);
  };
  // Whatever a table holds, it is applied as the gradient of a basis with as many dimensions.
  const std::vector<double> unused(static_cast<std::size_t>(nodes) * points);
  for (const auto& [mode, table] : tables) {
    const auto directions = static_cast<int>(table.size() / unused.size());
    dense_.emplace_back(directions, unused, table, std::vector<double>(points), keep_whole);
    modes_.emplace(mode,
                   Mode{{directions, nodes, points}, true, machine_->verbs_of(dense_.back())});
  }
}

const CeedScalar* Basis::keep(const std::vector<CeedScalar>& entries) {
  return entries_.emplace_back(machine_->upload(entries)).get();
}

const Index* Basis::upload(Counts& kept, std::vector<Index> counts) {
  if (counts != kept.on_host) {
    std::vector<CeedScalar> words(counts.size() * sizeof(Index) / sizeof(CeedScalar));
    std::memcpy(words.data(), counts.data(), counts.size() * sizeof(Index));
    kept.uploaded = machine_->upload(words);
    kept.on_host = std::move(counts);
  }
  return reinterpret_cast<const Index*>(kept.uploaded.get());
}

// From the slowest, an array's indices are direction and component. On a host the node or point and
// then the element follow, and on a GPU those two are swapped.
void Basis::apply(const Application& call, int elements) {
  const Mode& mode = modes_.at(call.mode);
  const Op op = mode.verb(call.transpose);
  const auto layout = [&](Index entries, bool has_directions) {
    const Index element = memory() == CEED_MEM_HOST ? 1 : entries;
    const Index entry = memory() == CEED_MEM_HOST ? elements : 1;
    const Index component = elements * entries;
    return has_directions
               ? Layout{4,
                        {elements, components_, mode.sizes.dim, entries},
                        {element, component, component * components_, entry}}
               : Layout{3, {elements, components_, entries}, {element, component, entry}};
  };
  const Layout nodal = layout(mode.sizes.nodes, false);
  const Layout at_points = layout(mode.sizes.points, mode.has_directions);
  const bool forward = call.transpose == CEED_NOTRANSPOSE;
  const Batch<CeedScalar> batch = make_batch<CeedScalar>(
      "CeedBasisApply", op, mode.sizes, {call.in, forward ? nodal : at_points},
      {call.out, forward ? at_points : nodal}, call.update);
  if (elements > 0) {
    mode.run(op, batch);
  }
}

void Basis::apply_at_points(const Application& call, std::span<const CeedInt> counts,
                            const CeedScalar* x) {
  Mode& mode = modes_.at(call.mode);
  Machine::PointVerb& run = mode.at_points[call.transpose];
  if (!run && at_points_) {
    run = machine_->verb_of(*at_points_, mode.verb(call.transpose));
  }
  const bool forward = call.transpose == CEED_NOTRANSPOSE;
  auto* const in = const_cast<CeedScalar*>(call.in);
  CeedScalar* const at_points = forward ? call.out : in;
  const Index elements = std::ssize(counts);
  const Index slots = std::ranges::max(counts);
  // libCEED evaluates the empty slots too, so that its QFunctions never read what was not written.
  const Index* const bounds =
      upload(counts_[call.transpose], forward ? std::vector(counts.size(), slots)
                                              : std::vector<Index>(counts.begin(), counts.end()));
  // The point is the fastest index, and in 0.12.0, which takes one element, it was the slowest.
#if SUMFACT_NEW_CEED
  const Index all = elements * slots;
  const PointField<const CeedScalar> coordinates{x, slots, 0, all, 1};
  const PointField<CeedScalar> field{at_points, slots, all, all * components_, 1};
#else
  const Index directions = mode.sizes.directions(mode.has_directions);
  const PointField<const CeedScalar> coordinates{x, 0, 0, 1, mode.sizes.dim};
  const PointField<CeedScalar> field{at_points, 0, directions, 1, directions * components_};
#endif
  const PointField<CeedScalar> absent{};
  if (slots > 0 || !forward) {
    run({{coordinates, elements, elements * slots, slots, bounds, nullptr},
         {forward ? in : call.out, mode.sizes.nodes, elements * mode.sizes.nodes, 0, 1},
         mode.has_directions ? absent : field,
         mode.has_directions ? field : absent,
         components_,
         call.update});
  }
}

}  // namespace sumfact::detail::ceed
