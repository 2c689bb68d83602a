#include <sumfact/detail/check/call.hpp>

#include <algorithm>
#include <limits>
#include <random>
#include <string_view>

#include <sumfact/detail/kernels/points/cloud.hpp>
#include <sumfact/detail/message.hpp>

namespace sumfact::detail {
namespace {

/// The indices of an array: element, component, direction, and point or node.
std::string_view indices_of(const Call& call, Role role) {
  const ByRole<std::string_view> ragged{{"pd", "ecp", "pc", "pcd"}};
  const auto at_points = [&](bool of_derivative) {
    return call.op != Op::weights && call.sizes.has_directions(of_derivative) ? "ecdp" : "ecp";
  };
  const ByRole<std::string_view> otherwise{{"edp", "ecp", at_points(false), at_points(true)}};
  return (call.sites == Sites::ragged ? ragged : otherwise)[role];
}

/// A scalar field may have dropped its component.
std::string indices_of(const Call& call, Role role, bool has_components) {
  std::string indices(indices_of(call, role));
  std::erase(indices, has_components ? '\0' : 'c');
  return indices;
}

Index components_of(const Call& call, Role role) { return role == Role::x ? 1 : call.components; }

/// An array of any role, with stride 0 for the indices that it lacks.
template <class T>
PointField<T> point_field_of(const Call& call, Role role, T* data, const Layout& layout) {
  const std::string indices =
      indices_of(call, role, layout.rank == std::ssize(indices_of(call, role)));
  const auto stride = [&](char index) {
    const std::size_t r = indices.find(index);
    return r == std::string::npos ? 0 : layout.strides[r];
  };
  return {data, stride('e'), stride('c'), stride('d'), stride('p')};
}

/// Visits each of the call's entries in an array, in the order of Entries.
template <class T, class Visit>
void each_entry(const Call& call, Role role, T* data, const Layout& layout, const Visit& visit) {
  const PointField<T> field = point_field_of(call, role, data, layout);
  for (Index k = 0; k < std::ssize(call.elements); ++k) {
    const Call::Element& element = call.elements[k];
    const Call::Item item = call.item(role, k, 0);
    const Index first = role == Role::nodes ? 0 : element.first;
    for (Index c = 0; c < components_of(call, role); ++c) {
      for (int d = 0; d < item.directions; ++d) {
        for (Index p = 0; p < item.length; ++p) {
          visit(field(element.number, c, d, first + p));
        }
      }
    }
  }
}

Index all_points(const Call& call) {
  return call.elements.empty() ? 0 : call.elements.back().before + call.elements.back().count;
}

Index extent_of(const Call& call, Role role, char index) {
  if (index != 'p') {
    return index == 'e'   ? std::ssize(call.elements)
           : index == 'c' ? call.components
                          : call.directions(role);
  }
  Index most = 0;
  for (const Call::Element& element : call.elements) {
    most = std::max(most, element.count);
  }
  return role == Role::nodes           ? call.sizes.nodes
         : call.sites == Sites::ragged ? all_points(call)
                                       : most;
}

}  // namespace

void Call::add_element(Index number, Index first, Index count) {
  elements.push_back({number, first, count, all_points(*this)});
}

bool Call::has(Role role) const {
  const ByRole<bool> present{{sites != Sites::quadrature, op != Op::weights,
                              op != Op::grad && op != Op::grad_transpose, differentiates(op)}};
  return present[role];
}

bool Call::writes(Role role) const {
  return has(role) && role != Role::x && (role == Role::nodes) == (flow_of(op) == Flow::transposed);
}

int Call::directions(Role role) const {
  return role == Role::x                            ? sizes.dim
         : role == Role::nodes || op == Op::weights ? 1
                                                    : sizes.directions(role == Role::gradients);
}

Call::Item Call::item(Role role, Index k, Index component) const {
  const bool nodal = role == Role::nodes;
  const Index length = nodal ? sizes.nodes : elements[k].count;
  const Index before = nodal ? k * sizes.nodes : elements[k].before;
  return {(before * components_of(*this, role) + component * length) * directions(role),
          directions(role), length};
}

Index Call::size(Role role) const {
  return elements.empty() || !has(role)
             ? 0
             : item(role, std::ssize(elements) - 1, components_of(*this, role)).start;
}

std::string Call::describe() const {
  const char* const names[] = {"at the quadrature", "at Points", "at PaddedPoints"};
  return text(names[index_of(sites)], update == Update::add ? ", adding" : "");
}

template <class Scalar>
std::vector<double> read(const Call& call, Role role, const Array<const Scalar>& array) {
  std::vector<double> entries;
  entries.reserve(call.size(role));
  each_entry(call, role, array.data, array.layout, [&](Scalar entry) { entries.push_back(entry); });
  return entries;
}

Call renumbered(Call call) {
  Index number = 0;
  for (Call::Element& element : call.elements) {
    element.number = number++;
    element.first = call.sites == Sites::ragged ? element.before : 0;
  }
  return call;
}

template <class Scalar>
Arranged<Scalar>::Arranged(const Call& call, Role role, Order order) {
  const std::string indices = indices_of(call, role, call.op != Op::weights);
  layout.rank = static_cast<int>(indices.size());
  Index size = 1;
  for (int k = 0; k < layout.rank; ++k) {
    const int r = order == Order::entries ? layout.rank - 1 - k : k;
    layout.extents[r] = extent_of(call, role, indices[r]);
    layout.strides[r] = size;
    size *= layout.extents[r];
  }
  constexpr Scalar nan = std::numeric_limits<Scalar>::quiet_NaN();
  scalars.assign(size, call.writes(role) ? static_cast<Scalar>(padding_mark) : nan);
  auto given = call.entries[role].begin();
  each_entry(call, role, scalars.data(), layout, [&](Scalar& entry) {
    entry = call.reads(role) ? static_cast<Scalar>(*given++) : nan;
  });
}

template <class Scalar>
std::optional<Stray> find_stray(const Call& call, Role role, const Array<const Scalar>& array) {
  if (call.sites != Sites::padded || role == Role::nodes) {
    return std::nullopt;
  }
  const PointField<const Scalar> field = point_field_of(call, role, array.data, array.layout);
  const Index slots = array.layout.extents[array.layout.rank - 1];
  for (Index k = 0; k < std::ssize(call.elements); ++k) {
    const int directions = call.item(role, k, 0).directions;
    for (Index row = 0; row < call.components * directions; ++row) {
      const auto d = static_cast<int>(row % directions);
      for (Index slot = call.elements[k].count; slot < slots; ++slot) {
        if (const double value = field(k, row / directions, d, slot); value != padding_mark) {
          return Stray{k, row / directions, role == Role::gradients ? d : -1, slot, value};
        }
      }
    }
  }
  return std::nullopt;
}

std::vector<std::int64_t> bounds_of(const Call& call) {
  const bool ragged = call.sites == Sites::ragged;
  std::vector<std::int64_t> bounds(ragged ? 1 : 0);
  for (const Call::Element& element : call.elements) {
    bounds.push_back(element.count + (ragged ? element.before : 0));
  }
  return bounds;
}

Call random_call(Op op, Update update, Sites sites, ElementSizes sizes) {
  std::mt19937 engine(index_of(op));
  Call call{op, update, sites, sizes, op == Op::weights ? 1 : 2};
  // Enough for several blocks of the smallest elements. One element outgrows a tile of points.
  const int size = std::max(sizes.nodes, sizes.points);
  const int elements = sites != Sites::quadrature ? 7 : size <= 30 ? 269 : size <= 300 ? 37 : 5;
  const int counts[] = {3, 0, 1, 141, 8, 0, 27};
  for (int e = 0; e < elements; ++e) {
    call.add_element(e, 0, sites == Sites::quadrature ? sizes.points : counts[e]);
  }
  std::uniform_real_distribution<float> uniform(-1, 1);  // So that they are exact in float.
  for (const Role role : roles) {
    call.entries[role].resize(call.reads(role) ? call.size(role) : 0);
    std::generate(call.entries[role].begin(), call.entries[role].end(),
                  [&] { return uniform(engine); });
  }
  return renumbered(std::move(call));
}

template std::vector<double> read(const Call&, Role, const Array<const float>&);
template std::vector<double> read(const Call&, Role, const Array<const double>&);
template std::optional<Stray> find_stray(const Call&, Role, const Array<const float>&);
template std::optional<Stray> find_stray(const Call&, Role, const Array<const double>&);
template struct Arranged<float>;
template struct Arranged<double>;

}  // namespace sumfact::detail
