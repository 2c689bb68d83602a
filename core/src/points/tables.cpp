#include <sumfact/detail/points/tables.hpp>

#include <sumfact/detail/points/chebyshev.hpp>

namespace sumfact::detail {

template <class Scalar>
PointTables<Scalar> point_tables_of(const TensorTables<Scalar>& basis) {
  const std::vector<Basis1D>& axes = basis.axes();
  std::vector<Basis1D> forms;
  for (int d = 0; d < basis.shape().dim; ++d) {
    const bool repeats = d > 0 && same_functions(axes[d], axes[d - 1]);
    const std::optional<Basis1D> form = repeats ? forms.back() : chebyshev_form(axes[d]);
    if (!form) {
      return {.refusal = text(
                  "axis ", d,
                  axes[d].nodes().empty()
                      ? " has no nodes, and its tables are not those of polynomials "
                        "that its points determine, "
                        "which needs Q >= P, well-spread points, and G to be the derivative of B"
                      : " has nodes too close together, or too unevenly spread over [-1, 1], to "
                        "find its polynomials from")};
    }
    forms.push_back(*form);
  }
  PointTables<Scalar> tables{shape_of(forms)};
  tables.shape.collocated = tables.shape.symmetric = false;
  const std::vector<double> packed = pack_tables(forms, tables.shape, Flow::forward);
  if (!std::all_of(packed.begin(), packed.end(), fits<Scalar>)) {
    return {.refusal = "its polynomials have coefficients that do not fit the scalar type"};
  }
  tables.entries.assign(packed.begin(), packed.end());
  tables.on_device = basis.upload(tables.entries);
  return tables;
}

template PointTables<float> point_tables_of(const TensorTables<float>&);
template PointTables<double> point_tables_of(const TensorTables<double>&);

std::string name_of(const PointPlan& plan, Flow flow) {
  return flow == Flow::forward ? text("a thread for each point, in teams of ", plan.threads)
                               : text("a team of ", plan.threads, " for each element, ", plan.tile,
                                      " points at a time");
}

}  // namespace sumfact::detail
