#include <sumfact/detail/check/reference_restriction.hpp>

namespace sumfact::detail {
namespace {

/// Calls `visit(node, entry, sign)` for each node of the item that is not constrained.
template <class Visit>
void each_free_node(const ReferenceRestriction& restriction, ReferenceRestriction::Item item,
                    const Visit& visit) {
  const auto& [unknowns, nodes, indices, signs] = restriction;
  const Index first_sign = signs.size() > indices.size() ? item.component * std::ssize(indices) : 0;
  for (int node = 0; node < nodes; ++node) {
    const Index at = item.element * nodes + node;
    if (const int sign = signs.empty() ? 1 : signs[first_sign + at]; sign != 0) {
      visit(node, Index{indices[at]} * item.components + item.component, sign);
    }
  }
}

}  // namespace

void ReferenceRestriction::gather(Item item, const HostVector& x,
                                  std::vector<double>& nodal) const {
  const Index first = std::ssize(nodal);
  nodal.resize(first + nodes);
  each_free_node(*this, item,
                 [&](int node, Index entry, int sign) { nodal[first + node] = sign * x[entry]; });
}

std::vector<Index> ReferenceRestriction::scatter(Item item, std::span<const double> nodal,
                                                 HostVector& y) const {
  std::vector<Index> reached;
  reached.reserve(nodes);
  each_free_node(*this, item, [&](int node, Index entry, int sign) {
    y[entry] += sign * nodal[node];
    reached.push_back(entry);
  });
  return reached;
}

}  // namespace sumfact::detail
