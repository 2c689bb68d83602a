// Gathers and scatters between vectors and the nodes of elements, for a Restriction's own members
// and for operators.
#pragma once

#include <sumfact/detail/array.hpp>
#include <sumfact/detail/operator/access.hpp>

#include "restriction/impl.hpp"

namespace sumfact::detail {

/// An array (elem, comp, node), which kernels index by element node.
template <class T>
struct NodalArray {
  T* data;
  Index element;
  Index component;
  Index node;
  int nodes;

  /// An array in which each component has the nodes of all elements one after another.
  static NodalArray packed(T* data, Index elements, int nodes) {
    return {data, nodes, elements * nodes, 1, nodes};
  }

  NodalArray<const T> as_input() const { return {data, element, component, node, nodes}; }

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Index element_node, int c) const {
    const Index e = element == nodes * node ? 0 : element_node / nodes;  // Most need no division.
    return data[e * element + c * component + (element_node - e * nodes) * node];
  }
};

/// The elements from `first` on, which are all that a NodalArray holds.
struct ElementRange {
  int first;
  int count;
};

/// Of a vector that may have any number. Throws std::invalid_argument in the name of `call`.
inline int components_of(const char* call, const Layout& vector) {
  const Index components = vector.rank == 2 ? vector.extents[1] : 1;
  if (components > std::numeric_limits<int>::max()) {
    refuse(call, "expected fewer than 2^31 components, got ", components);
  }
  return static_cast<int>(components);
}

/// Checks that a vector has the extents (unknown, comp), and that the restriction's mask has as
/// many components. Throws std::invalid_argument in the name of `call`.
template <class Exec, class T>
Vector<T> checked_vector(const char* call, const char* name, const Array<T>& array,
                         const RestrictionImpl<Exec>& restriction, Index components) {
  restriction.check_components(call, components);
  const bool dropped = array.layout.rank == 1 && components == 1;
  const Index unknowns = restriction.unknowns;
  const auto strides =
      Argument(call, name, array)
          .match({{"unknown", unknowns}, {dropped ? nullptr : "comp", components}});
  if (strides[0] > std::numeric_limits<int>::max()) {
    refuse(call, "expected unknowns less than 2^31 entries apart, got ", strides[0]);
  }
  return {array.data, static_cast<int>(strides[0]), strides[1]};
}

/// Launches on `exec`. The arguments have been checked by the time they come here.
template <class Scalar, class Exec>
class GatherScatter {
 public:
  /// `label` is what Kokkos Tools call the kernels.
  GatherScatter(const Exec& exec, const std::string& label,
                const RestrictionImpl<Exec>& restriction, int components)
      : exec_(exec), label_(label), restriction_(restriction), components_(components) {}

  /// Clears y if that is needed, and says how a kernel is then to write to it.
  FieldAccess<Scalar> begin_scatter(const Vector<Scalar>& y, Update update,
                                    Constraints constraints = Constraints::in_signs) const;

  // These two divide each value by the entry that `divisors` has for its unknown, unless that is
  // null.
  void gather(const FieldAccess<const Scalar>& x, ElementRange range, const NodalArray<Scalar>& u,
              const Scalar* divisors = nullptr) const;
  void scatter(const NodalArray<const Scalar>& u, ElementRange range, const FieldAccess<Scalar>& y,
               const Scalar* divisors = nullptr) const;

  /// The whole of a repeatable scatter, for a restriction that has rows.
  void sum_in_order(const NodalArray<const Scalar>& u, const FieldAccess<Scalar>& y,
                    Update update) const;

  /// Clears the first `unknowns`.
  void zero_vector(const Vector<Scalar>& y, int unknowns) const;

 private:
  /// Clears those of a list by a kernel, or if that is null the first `count`.
  void zero_rows(const Vector<Scalar>& y, int count, const int* unknowns) const;

  const Exec& exec_;
  const std::string& label_;
  const RestrictionImpl<Exec>& restriction_;
  int components_;
};

}  // namespace sumfact::detail
