// A scatter whose nodal values arrive from other kernels, a few elements at a time.
#pragma once

#include "restriction/gather_scatter.hpp"

namespace sumfact::detail {

/// Between `begin` and `finish`, kernels write each element node once. Where the restriction sums
/// in order, this owns the array that they write to.
template <class Scalar, class Exec>
class Scatterer {
 public:
  /// Allocates and fences `exec` only for such a restriction. That and `label` must outlive this.
  Scatterer(const Exec& exec, const std::string& label, const RestrictionImpl<Exec>& restriction,
            int components)
      : label_(label), restriction_(restriction), components_(components) {
    if (restriction.sums_in_order()) {
      by_element_ =
          allocate<Scalar>(exec, "sumfact::by_element", restriction.indices.size() * components);
      fence(exec, "sumfact::scatter");
    }
  }

  /// Clears y if that is needed, and says how a kernel is then to write.
  FieldAccess<Scalar> begin(const Exec& exec, const Vector<Scalar>& y, Update update,
                            Constraints constraints = Constraints::in_signs) const {
    const Vector<Scalar> kept{by_element_.data(), 1,
                              static_cast<Index>(restriction_.indices.size())};
    return restriction_.sums_in_order()
               ? restriction_.access(kept, ScatterMode::by_element, constraints)
               : mover(exec).begin_scatter(y, update, constraints);
  }

  /// Takes the arguments that `begin` took.
  void finish(const Exec& exec, const Vector<Scalar>& y, Update update) const {
    if (restriction_.sums_in_order()) {
      FieldAccess<Scalar> plain = restriction_.access(y);
      plain.signs = {};  // The kernels have applied them.
      mover(exec).sum_in_order(NodalArray<const Scalar>::packed(
                                   by_element_.data(), restriction_.elements, restriction_.nodes),
                               plain, update);
    }
  }

 private:
  GatherScatter<Scalar, Exec> mover(const Exec& exec) const {
    return {exec, label_, restriction_, components_};
  }

  const std::string& label_;
  const RestrictionImpl<Exec>& restriction_;
  int components_;
  Kokkos::View<Scalar*, typename Exec::memory_space> by_element_;  // (comp, element, node)
};

}  // namespace sumfact::detail
