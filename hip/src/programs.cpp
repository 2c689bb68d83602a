// Structured bindings name every member here, so that a struct that gains one fails to compile.
#include "programs.hpp"

#include <sumfact/detail/message.hpp>
#include <sumfact/path.hpp>

namespace sumfact::hip::detail {
namespace {

template <class First, class... Rest>
std::string braced(const First& first, const Rest&... rest) {
  return text(std::boolalpha, "{", first, text(std::boolalpha, ", ", rest)..., "}");
}

std::string source_of(Order order) {
  return order == Order::entries ? "Order::entries" : "Order::items";
}

std::string source_of(const Shape& shape) {
  const auto& [dim, nodes, points, uniform, collocated, symmetric] = shape;
  return braced(dim, braced(nodes[0], nodes[1], nodes[2]), braced(points[0], points[1], points[2]),
                uniform, collocated, symmetric);
}

/// `macro` of `header` defines the entry point `name` from a struct with these members. The kernels
/// of one basis differ in name, so that their sources can be joined.
Program assemble(const char* header, const char* macro, const std::string& name,
                 const std::string& members, int scalar_bytes, const std::string& architecture) {
  std::string source = text("#include <kernels/", header, ">\n");
  source += "using namespace sumfact;\nusing namespace sumfact::hip::detail;\n";
  source += text("namespace ", name, "_parts {\nstruct Compiled {\nusing Scalar = ",
                 scalar_bytes == 8 ? "double" : "float", ";\n");
  source += text(members, "};\nextern \"C\" ", macro, "(", name, ", Compiled)\n}\n");
  return {source, embedded_headers(), {name}, architecture};
}

std::string constant(const char* type, const char* name, const std::string& value) {
  return text("static constexpr ", type, " ", name, " = ", value, ";\n");
}

}  // namespace

Program make_program(const Spec& spec, int scalar_bytes, const std::string& architecture) {
  const auto& [shape, op, order, mapping, items, threads, banks, residents, inline_tables,
               stage_nodes, stage_points, together, streaming, through_points] = spec;
  const std::string value =
      braced(source_of(shape), text("Op::", op), source_of(order), text("Mapping::", mapping),
             items, threads, banks, residents, inline_tables, stage_nodes, stage_points, together,
             streaming, through_points);
  return assemble("kernel.hpp", "SUMFACT_KERNEL",
                  text("sumfact_", mapping, "_", op, "_", index_of(order)),
                  constant("Spec", "spec", value) + constant("Shape", "shape", "spec.shape"),
                  scalar_bytes, architecture);
}

Program make_program(const PointSpec& spec, int scalar_bytes, const std::string& architecture) {
  const auto& [threads, tile, pitch, slices, partial_sums] = spec.plan;
  const std::string functions = spec.tables == PointTablesBy::run_time_sizes
                                    ? text("RunTimeFunctions<Scalar, ", spec.shape.dim, ">")
                                    : text(std::boolalpha, "FixedFunctions<Compiled, ",
                                           spec.tables == PointTablesBy::value, ">");
  const std::string members =
      constant("Shape", "shape", source_of(spec.shape)) +
      constant("int", "number", text(spec.kernel.number())) +
      constant("int", "residents", text(spec.residents)) +
      constant("PointPlan", "plan", braced(threads, tile, pitch, slices, partial_sums)) +
      text("using Functions = ", functions, ";\n");
  const std::string name =
      text(spec.kernel.flow == Flow::forward ? "sumfact_evaluate" : "sumfact_deposit",
           spec.kernel.gradients ? "_gradients" : "_values");
  return assemble("points.hpp", "SUMFACT_POINT_KERNEL", name, members, scalar_bytes, architecture);
}

Program make_program(const DensePlan& plan, Op op, int scalar_bytes,
                     const std::string& architecture) {
  const auto& [in, out, order, band, row_lanes, item_lanes, columns, threads] = plan;
  const std::string value =
      braced(braced(in.directions, in.entries), braced(out.directions, out.entries),
             source_of(order), band, row_lanes, item_lanes, columns, threads);
  return assemble("dense.hpp", "SUMFACT_DENSE_KERNEL",
                  text("sumfact_dense_", op, "_", index_of(order)),
                  constant("DensePlan", "plan", value), scalar_bytes, architecture);
}

}  // namespace sumfact::hip::detail
