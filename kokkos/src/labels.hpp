#pragma once

#include <array>
#include <string>

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/path.hpp>

namespace sumfact::detail {

/// A name for each verb, "prefix::verb". They are made once, so that an apply builds no string.
class Labels {
 public:
  explicit Labels(const std::string& prefix, ElementSizes sizes = {}) {
    for (int op = 0; op < num_verbs; ++op) {
      names_[op] = text(prefix, "::", sizes.public_verb(static_cast<Op>(op)));
    }
  }

  const std::string& operator[](Op op) const { return names_[index_of(op)]; }

 private:
  std::array<std::string, num_verbs> names_;
};

/// What Kokkos Tools call the kernels of restrictions, geometries and operators.
struct KernelLabels {
  std::string census = "sumfact::restriction::census";
  std::string clear = "sumfact::clear";
  std::string gather = "sumfact::restriction::gather";
  std::string scatter = "sumfact::restriction::scatter";
  std::string multiplicity = "sumfact::restriction::multiplicity";
  std::string constrained = "sumfact::restriction::constrained";
  std::string dependents = "sumfact::restriction::dependents";
  std::string geometry = "sumfact::geometry";
  std::string sites = "sumfact::geometry::sites";
  std::string locate = "sumfact::geometry::locate";
  std::string fused = "sumfact::operator";
  std::string sum = "sumfact::operator::sum";
  std::string unfused_gather = "sumfact::operator::gather";
  std::string unfused_physics = "sumfact::operator::physics";
  std::string unfused_scatter = "sumfact::operator::scatter";
  std::string matrix = "sumfact::operator::matrix";
  std::string kept_views = "sumfact::operator::kept_views";
  std::string transfer = "sumfact::transfer";
};

/// They too are made once.
inline const KernelLabels& kernel_labels() {
  static const KernelLabels labels;
  return labels;
}

/// What Kokkos Tools see before the verb in the label of a path's launches.
inline std::string tools_prefix(Path path) { return text("sumfact::", path); }

}  // namespace sumfact::detail
