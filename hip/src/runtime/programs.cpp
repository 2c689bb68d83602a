// Writes the C++ source that the run-time compiler is given for a kernel.
#include "runtime/programs.hpp"

namespace sumfact::hip::detail {

std::string source_of(Order order) {
  return order == Order::entries ? "Order::entries" : "Order::items";
}

std::string source_of(const Shape& shape) {
  const auto& [dim, nodes, points, uniform, collocated, symmetric] = shape;
  return braced(dim, braced(nodes[0], nodes[1], nodes[2]), braced(points[0], points[1], points[2]),
                uniform, collocated, symmetric);
}

std::string constant_source(const char* type, const char* name, const std::string& value) {
  return text("static constexpr ", type, " ", name, " = ", value, ";\n");
}

Program kernel_program(const char* header, const char* macro, const std::string& name,
                       const std::string& members, int scalar_bytes,
                       const std::string& architecture) {
  std::string source = text("#include <", header, ">\n");
  source += "using namespace sumfact;\nusing namespace sumfact::hip::detail;\n";
  // Each kernel's struct has a namespace of its own, so that several sources can be joined into one
  // program.
  source += text("namespace ", name, "_parts {\nstruct Compiled {\nusing Scalar = ",
                 scalar_bytes == 8 ? "double" : "float", ";\n");
  source += text(members, "};\nextern \"C\" ", macro, "(", name, ", Compiled)\n}\n");
  return {source, embedded_headers(), {name}, architecture};
}

}  // namespace sumfact::hip::detail
