#include "shapes.hpp"

#include <cmath>
#include <regex>

#include <sumfact/detail/basis/tensor_tables.hpp>

#include "applications/operators.hpp"

namespace sumfact::command {
namespace {

using detail::text;

std::vector<double> arbitrary(int count) {
  std::vector<double> values(count);
  for (int k = 0; k < count; ++k) {
    values[k] = std::sin(count + static_cast<double>(k) * k);
  }
  return values;
}

NamedShape parse_shape(const std::string& name) {
  for (const NamedShape& shape : application_shapes()) {
    if (shape.name == name) {
      return shape;
    }
  }
  const std::string axis = "p([1-9][0-9]{0,2})q([1-9][0-9]{0,2})";
  const std::regex whole("(?:(dense-|nedelec-|raviart-thomas-)?([123])d-" + axis + "|" + axis +
                         "(?:-" + axis + "){1,2})(-float)?(-collocated)?(-symmetric)?");
  std::smatch parts;
  if (name.size() > 80 || !std::regex_match(name, parts, whole)) {
    throw std::invalid_argument(
        "expected one such as 3d-p4q5, 2d-p3q3-float-collocated, p4q5-p2q3, dense-3d-p10q14 or "
        "nedelec-3d-p4q5, or operators-degree-N with N = 1, 2, 4 or 7");
  }
  NamedShape shape{name, parts[9].matched};
  const bool collocated = parts[10].matched;
  const int repeats = parts[2].matched ? std::stoi(parts[2]) : 1;
  const std::regex sizes(axis);
  for (std::sregex_iterator it(name.begin(), name.end(), sizes), end; it != end; ++it) {
    const int p = std::stoi((*it)[1]);
    const int q = std::stoi((*it)[2]);
    if (collocated && (p != q || parts[1].matched)) {
      throw std::invalid_argument(
          "a collocated shape is a scalar tensor with as many points as nodes");
    }
    if (parts[1].matched && parts[1] != "dense-") {
      if (p < 2 || repeats < 2) {
        throw std::invalid_argument(
            "a vector basis is in 2D or 3D, and has 2 or more nodes on a closed axis");
      }
      shape.conformity = parts[1] == "nedelec-" ? Conformity::curl : Conformity::div;
    } else if (parts[1].matched) {
      shape.dense = {repeats, arbitrary(p * q), arbitrary(repeats * p * q), arbitrary(q)};
      return shape;
    }
    const Rule rule = collocated && p > 1 ? Rule::lobatto : Rule::gauss;
    shape.axes.insert(shape.axes.end(), repeats,
                      lagrange({.nodes = p, .points = q, .point_rule = rule}));
  }
  detail::shape_of(shape.axes);  // Refuses what is past the limits.
  return shape;
}

}  // namespace

std::vector<NamedShape> parse_shapes(const std::vector<std::string>& names) {
  std::vector<NamedShape> shapes;
  for (const std::string& name : names) {
    try {
      shapes.push_back(parse_shape(name));
    } catch (const std::invalid_argument& fault) {
      throw std::invalid_argument(text("shape \"", name, "\": ", fault.what()));
    }
  }
  return shapes;
}

std::vector<NamedShape> application_shapes() {
  std::vector<NamedShape> shapes;
  for (const int degree : listed_degrees) {
    shapes.push_back({.name = text("operators-degree-", degree), .application_degree = degree});
  }
  return shapes;
}

std::vector<NamedShape> usual_shapes() {
  std::vector<NamedShape> shapes;
  for (int p = 2; p <= 9; ++p) {
    shapes.push_back(parse_shape(text("3d-p", p, "q", p + 1)));
  }
  return shapes;
}

}  // namespace sumfact::command
