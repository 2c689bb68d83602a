#include <sumfact/detail/operator/basis.hpp>

#include <map>
#include <utility>

#include <sumfact/detail/kernels/operator/column_plan.hpp>
#include <sumfact/detail/kernels/operator/tile_program.hpp>
#include <sumfact/detail/simd/operator.hpp>

namespace sumfact::detail {
namespace {

bool wants_packs(const Dispatcher& dispatcher, const TeamStyle& style) {
  return style.host_threads > 0 && dispatcher.mapping() != Mapping::team;
}

/// Tables that are equal share their entries, and all go to the device in one upload.
template <class Scalar>
void upload_line_tables(const TensorTables<Scalar>& tables,
                        AnyTable<Scalar> (&made)[2][max_dim][3]) {
  std::vector<double> entries;
  std::map<std::vector<double>, std::size_t> starts;
  std::vector<std::pair<AnyTable<Scalar>*, std::size_t>> placed;
  for (int d = 0; d < tables.shape().dim; ++d) {
    const Basis1D& axis = tables.axes()[d];
    const Shape line = shape_of({axis});
    const std::vector<Basis1D> collocated =
        tables.collocated().empty() ? collocated_axes({axis}) : std::vector{tables.collocated()[d]};
    const auto add = [&](Flow flow, LineTable which, const Basis1D& given, Factor factor) {
      const int rows = flow == Flow::forward ? given.num_points() : given.num_nodes();
      const int columns = given.num_points() + given.num_nodes() - rows;
      const Form form = !line.symmetric            ? Form::general
                        : factor == Factor::interp ? Form::even
                                                   : Form::odd;
      AnyTable<Scalar>& table = made[index_of(flow)][d][index_of(which)];
      table = {nullptr, static_cast<unsigned char>(rows), static_cast<unsigned char>(columns),
               static_cast<unsigned char>(form)};
      const std::vector<double> own = any_table_entries(given, factor, flow, line.symmetric);
      const auto [start, is_new] = starts.try_emplace(own, entries.size());
      if (is_new) {
        entries.insert(entries.end(), own.begin(), own.end());
      }
      placed.emplace_back(&table, start->second);
    };
    for (const Flow flow : {Flow::forward, Flow::transposed}) {
      if (!line.collocated) {
        add(flow, LineTable::values, axis, Factor::interp);
      }
      if (!collocated.empty()) {
        add(flow, LineTable::collocated, collocated[0], Factor::grad);
      }
      add(flow, LineTable::derivatives, axis, Factor::grad);
    }
  }
  const Scalar* const on_device = tables.upload(narrow<Scalar>("TensorBasis", entries));
  for (const auto& [table, start] : placed) {
    table->entries = on_device + start;
  }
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
      at_points(point_tables) {
  if (wants_packs(dispatcher, style)) {
    sweeps = simd::record_sweeps(tables);
  }
  // A face's tables are those of all axes but the last, which has a single point.
  const auto upload_columns = [&](const std::vector<Basis1D>& axes,
                                  const std::vector<Basis1D>& collocated,
                                  MirroredTable<Scalar>(&made)[2]) {
    for (const Flow flow : {Flow::forward, Flow::transposed}) {
      auto& [on_host, on_device] = made[index_of(flow)];
      on_host = narrow<Scalar>("TensorBasis",
                               column_tables(axes, collocated, flow, std::ssize(axes) < shape.dim));
      if (!on_host.empty()) {
        on_host.resize(ColumnTables::capacity(shape.points[0], true));
        on_device = tables.upload(on_host);
      }
    }
  };
  if (style.gpu() && shape.longest_line() <= ColumnPlan::longest_column) {
    upload_columns(tables.axes(), tables.collocated(), columns);
    if (shape.dim > 1 && shape.points[shape.dim - 1] == 1) {
      const std::vector along(tables.axes().begin(), tables.axes().end() - 1);
      upload_columns(along, collocated_axes(along), along_faces);
      for (const Factor factor : {Factor::interp, Factor::grad}) {
        across_faces[index_of(factor)] =
            narrow<Scalar>("TensorBasis", table_of(tables.axes().back(), factor));
      }
    }
  }
  if (style.gpu() && shape.longest_line() <= longest_tile_line) {
    upload_line_tables(tables, line_tables);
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
