#include <sumfact/detail/operator/basis.hpp>

#include <utility>

#include <sumfact/detail/kernels/operator/column_plan.hpp>
#include <sumfact/detail/simd/operator.hpp>

namespace sumfact::detail {
namespace {

bool wants_packs(const Dispatcher& dispatcher, const TeamStyle& style) {
  return style.host_threads > 0 && dispatcher.mapping() != Mapping::team;
}

}  // namespace

template <class Scalar>
OperatorBasis<Scalar>::OperatorBasis(const TensorTables<Scalar>& tables,
                                     const PointTables<Scalar>* point_tables, Dispatcher rule,
                                     TeamStyle team_style)
    : dispatcher(std::move(rule)),
      style(team_style),
      sizes{tables.shape().dim, tables.shape().num_nodes(), tables.shape().num_points()},
      shape(tables.shape()),
      plain(tables.on_device()),
      at_points(point_tables) {
  if (wants_packs(dispatcher, style)) {
    sweeps = simd::record_sweeps(tables);
  }
  if (style.gpu() && shape.longest_line() <= ColumnPlan::longest_column) {
    for (const Flow flow : {Flow::forward, Flow::transposed}) {
      auto& [on_host, on_device] = columns[index_of(flow)];
      on_host =
          narrow<Scalar>("TensorBasis", column_tables(tables.axes(), tables.collocated(), flow));
      if (!on_host.empty()) {
        on_host.resize(ColumnTables::capacity(shape.points[0]));
        on_device = tables.upload(on_host);
      }
    }
  }
}

template <class Scalar>
OperatorBasis<Scalar>::OperatorBasis(const DenseTables<Scalar>& tables, Dispatcher rule,
                                     TeamStyle team_style)
    : dispatcher(std::move(rule)), style(team_style), sizes(tables.sizes()) {
  if (wants_packs(dispatcher, style)) {
    sweeps = simd::record_sweeps(tables);
  }
  for (const Op op : contractions) {
    matrices[index_of(op)] = tables.matrix(op);
  }
}

template struct OperatorBasis<float>;
template struct OperatorBasis<double>;

}  // namespace sumfact::detail
