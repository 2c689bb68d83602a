// Matrix-free operators. One kernel gathers an element's unknowns, evaluates them at the quadrature
// points, calls your physics there, applies the transposed basis and scatters the result, so the
// values at the points never go to a global array. See docs/fusion.md.
//
// Your source file compiles that kernel, since it contains your physics. Operators have only the
// portable path, and neither cross_check nor SUMFACT_VERIFY covers them.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <sumfact/detail/operator/compiled.hpp>
#include <sumfact/evaluator.hpp>
#include <sumfact/fusion.hpp>
#include <sumfact/restriction.hpp>
#include <sumfact/tensor_basis.hpp>

namespace sumfact {

/// The operator that `make_operator` returns. It is cheap to copy, and keeps its basis, its
/// restriction, its physics and the Views named after the physics alive.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class Operator {
 public:
  // Moving copies, so that no operator is ever left empty.
  Operator(const Operator&) = default;
  Operator& operator=(const Operator&) = default;
  ~Operator() = default;

  /// Applies the operator: x(unknown, comp) -> y(unknown, comp). Both are Views of `Scalar` that
  /// `exec` can reach, in any layout, with the unknowns of the restriction. x has the components of
  /// `In` and y those of `Out`, and either may drop `comp` if it has only one. `update` says
  /// whether the result overwrites y or is added to it.
  ///
  /// The work is queued on `exec`, and the call may return before it has run. It neither allocates
  /// nor fences. With Scatter::repeatable, an operator and its copies share an intermediate array,
  /// so their applies must not overlap in time.
  ///
  /// Throws std::invalid_argument, before it writes anything, if the extents do not match, if y
  /// overlaps x or itself, if consecutive unknowns lie 2^31 or more entries apart, or if `exec` is
  /// on another device than the operator.
  template <class X, class Y>
  void apply(const Exec& exec, const X& x, const Y& y, Update update = Update::overwrite) const {
    static_assert(is_vector<X> && is_vector<Y>,
                  "sumfact: x and y must be Views of rank 2, (unknown, comp), or rank 1");
    run(exec, detail::array_of<const Scalar, Exec>(x), detail::array_of<Scalar, Exec>(y), update);
  }

  /// Says which kernel runs, and why. It launches nothing.
  Description describe() const;

 private:
  friend class detail::CompiledOperator<Scalar, Exec>;

  explicit Operator(std::shared_ptr<const detail::OperatorImpl<Scalar, Exec>> impl)
      : impl_(std::move(impl)) {}

  template <class View>
  static constexpr bool is_vector = detail::rank_of<View>() == 1 || detail::rank_of<View>() == 2;

  void run(const Exec& exec, const detail::Array<const Scalar>& x, const detail::Array<Scalar>& y,
           Update update) const;

  std::shared_ptr<const detail::OperatorImpl<Scalar, Exec>> impl_;
};

/// Makes the operator that applies `physics` at the quadrature points of `basis`, on the elements
/// and unknowns of `restriction`.
///
/// **The physics** is called as `physics(int element, int point, const In& in, Out& out)`, where
/// `In` and `Out` are each Values, Gradients or ValuesAndGradients. It is called once for each
/// point of each element, concurrently and in no particular order, with `out` set to zero. It must
/// apply the quadrature weight itself. It is copied, and must be callable on `Exec`.
///
/// **`Listed`** are any number of Sizes, for each of which a GPU's fastest kernel is compiled. A
/// basis of other sizes runs too, but more slowly. A host needs none.
///
/// **`reads`** are up to three Views that the physics reads, of rank 4 or less and with the element
/// as their first index. Naming them changes no result. It lets the kernel prefetch an element's
/// data, if they are in LayoutRight.
///
/// It launches nothing. It allocates on the device, and fences `exec`, only if the restriction has
/// Scatter::repeatable and shared unknowns.
///
/// Throws std::invalid_argument unless the basis has the dimension of `In` and as many nodes as an
/// element of the restriction, both are on the device of `exec`, each of `reads` has all the
/// elements, and an element's values at all its nodes and points take at most 16 MB.
template <class In, class Out, class... Listed, class Scalar, class Exec, class Function,
          class... Views>
Operator<Scalar, Exec> make_operator(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
                                     const Restriction<Exec>& restriction, const Function& physics,
                                     const Views&... reads) {
  detail::CompiledOperator<Scalar, Exec> kernel;
  if constexpr (detail::check_physics<Scalar, In, Out, Function, Listed...>()) {
    kernel.template compile<Listed...>(basis, restriction.num_elements(),
                                       detail::Physics<In, Out, Function>{physics}, reads...);
  }
  return kernel.finish(exec, basis, restriction);
}

/// Applies an operator once to `num_elements` elements, with your own functors in place of a
/// Restriction. `In`, `Out`, `Listed`, `physics` and `reads` are as for `make_operator`.
///
/// `gather(int element, int comp, int node)` returns an entry of the input, and
/// `scatter(int element, int comp, int node, Scalar value)` receives an entry of the result. Each
/// is called once for every entry, concurrently, so `scatter` must use atomics where elements share
/// an unknown.
///
/// The kernel is queued on `exec`, and the call may return before it has run. It neither allocates
/// nor fences.
///
/// Throws std::invalid_argument, before it launches anything, unless `num_elements` is from 0 to
/// 2^31 - 1 and the basis and `reads` meet the conditions of `make_operator`.
template <class In, class Out, class... Listed, class Scalar, class Exec, class GatherFunction,
          class Function, class ScatterFunction, class... Views>
void apply_operator(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
                    std::int64_t num_elements, const GatherFunction& gather,
                    const Function& physics, const ScatterFunction& scatter,
                    const Views&... reads) {
  if constexpr (detail::check_physics<Scalar, In, Out, Function, Listed...>() &&
                detail::check_functors<Scalar, GatherFunction, ScatterFunction>()) {
    using Physics = detail::Physics<In, Out, Function>;
    using Access = detail::FunctorAccess<Scalar, GatherFunction, ScatterFunction>;
    const auto& shared = detail::TensorInternals<Scalar, Exec>::for_operators(basis);
    shared.check("apply_operator", detail::device_of(exec), Physics::signature, num_elements);
    const detail::ElementData data =
        detail::element_data_of<Exec>("apply_operator", num_elements, reads...);
    if (num_elements > 0) {
      detail::choose_operator_engine<Exec, Physics, Access, Listed...>(shared).engine.launch(
          exec, {shared, static_cast<int>(num_elements), Physics{physics}, Access{gather, scatter},
                 data});
    }
  }
}

}  // namespace sumfact
