#include "host_basis.hpp"

namespace sumfact::detail::ceed {

HostBasis::HostBasis(int dim, const Basis1D& line, int components) : components_(components) {
  const TensorTables<CeedScalar>& tables =
      tensor_.emplace(repeat_axis(dim, line), [this](const std::vector<CeedScalar>& values) {
        return entries_.emplace_back(values).data();
      });
  at_points_ = point_tables_of(tables);
  const ElementSizes sizes{dim, tables.shape().num_nodes(), tables.shape().num_points()};
  add_mode(CEED_EVAL_INTERP, tables, sizes, false);
  add_mode(CEED_EVAL_GRAD, tables, sizes, true);
}

HostBasis::HostBasis(int nodes, int points, int components,
                     const std::map<CeedEvalMode, std::vector<double>>& tables)
    : components_(components) {
  const auto keep = [this](std::size_t size, const FillPart<CeedScalar>& fill) {
    fill(0, entries_.emplace_back(size));
    return entries_.back().data();
  };
  // Whatever a table holds, it is applied as the gradient of a basis with as many dimensions.
  const std::vector<double> unused(static_cast<std::size_t>(nodes) * points);
  for (const auto& [mode, table] : tables) {
    const auto directions = static_cast<int>(table.size() / unused.size());
    dense_.emplace_back(directions, unused, table, std::vector<double>(points), keep);
    add_mode(mode, dense_.back(), {directions, nodes, points}, true);
  }
}

template <class Tables>
void HostBasis::add_mode(CeedEvalMode mode, const Tables& tables, ElementSizes sizes,
                         bool has_directions) {
  Mode made{sizes,
            {has_directions ? Op::grad : Op::interp,
             has_directions ? Op::grad_transpose : Op::interp_transpose}};
  for (const CeedTransposeMode transpose : {CEED_NOTRANSPOSE, CEED_TRANSPOSE}) {
    made.kernels[transpose] = simd::make_kernel(tables, made.verbs[transpose]);
  }
  modes_.emplace(mode, std::move(made));
}

simd::Worker HostBasis::worker(std::size_t scratch_bytes) {
  scratch_.resize(larger(scratch_.size(), divide_up(scratch_bytes, sizeof(CacheLine))));
  return {0, 1, scratch_.data()};
}

// From the fastest, an array's indices are: element, node or point, component, direction.
void HostBasis::apply(const Application& call, int elements) {
  const Mode& mode = modes_.at(call.mode);
  const Op op = mode.verbs[call.transpose];
  const Index points = Index{elements} * mode.sizes.points;
  const Layout nodal{3,
                     {elements, components_, mode.sizes.nodes},
                     {1, Index{elements} * mode.sizes.nodes, elements}};
  const Layout at_points =
      differentiates(op)
          ? Layout{4,
                   {elements, components_, mode.sizes.dim, mode.sizes.points},
                   {1, points, points * components_, elements}}
          : Layout{3, {elements, components_, mode.sizes.points}, {1, points, elements}};
  const bool forward = call.transpose == CEED_NOTRANSPOSE;
  const Batch<CeedScalar> batch = make_batch<CeedScalar>(
      "CeedBasisApply", op, mode.sizes, {call.in, forward ? nodal : at_points},
      {call.out, forward ? at_points : nodal}, call.update);
  if (elements == 0) {
    return;
  }
  if (tensor_ && tensor_->shape().copies(op)) {
    return simd::copy(batch, mode.sizes.points, worker(0));
  }
  mode.kernels[call.transpose].run(batch, worker(mode.kernels[call.transpose].scratch_bytes));
}

void HostBasis::apply_at_points(const Application& call, int count, const CeedScalar* x) {
  Mode& mode = modes_.at(call.mode);
  const Op op = mode.verbs[call.transpose];
  auto& kernel = mode.point_kernels[call.transpose];
  if (!kernel.run && at_points_) {
    kernel = simd::make_kernel(*at_points_, op);
  }
  const bool forward = call.transpose == CEED_NOTRANSPOSE;
  auto* const in = const_cast<CeedScalar*>(call.in);
  CeedScalar* const at_points = forward ? call.out : in;
  const Index points = count;
#if CEED_VERSION_GE(0, 12, \
                    1)  // The point is the fastest index, and before that it was the slowest.
  const PointField<const CeedScalar> coordinates{x, 0, 0, points, 1};
  const PointField<CeedScalar> field{at_points, 0, points, points * components_, 1};
#else
  const Index directions = mode.sizes.directions(differentiates(op));
  const PointField<const CeedScalar> coordinates{x, 0, 0, 1, mode.sizes.dim};
  const PointField<CeedScalar> field{at_points, 0, directions, 1, directions * components_};
#endif
  const PointField<CeedScalar> absent{};
  kernel.run({{coordinates, 1, points, points, &points, nullptr},
              {forward ? in : call.out, 0, mode.sizes.nodes, 0, 1},
              differentiates(op) ? absent : field,
              differentiates(op) ? field : absent,
              components_,
              call.update},
             worker(kernel.scratch_bytes));
}

}  // namespace sumfact::detail::ceed
