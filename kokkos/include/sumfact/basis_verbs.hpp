// The five verbs that a TensorBasis and a DenseBasis have at their quadrature points.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <sumfact/detail/shared_state.hpp>
#include <sumfact/detail/views.hpp>
#include <sumfact/path.hpp>

namespace sumfact {

namespace detail {
template <class Scalar, class Exec>
class BasisImpl;
}  // namespace detail

/// The base of TensorBasis and DenseBasis. All of this holds for each verb:
///
/// **Arrays** are Kokkos Views of `Scalar` that `exec` can reach, in LayoutRight, LayoutLeft or
/// LayoutStride. Their indices have the order given below whatever the layout. A scalar field may
/// drop `comp`, from all arguments or from none. A wrong rank, scalar type or memory space does not
/// compile.
///
/// **`update`** says whether the result overwrites the output, which is then never read, or is
/// added to it.
///
/// **Asynchrony.** A verb is queued on `exec` and may return before it has run. It neither fences
/// nor allocates, unless SUMFACT_VERIFY is on. Several threads may use one basis at once.
///
/// **Graphs.** A verb can be captured in a graph. On the portable path, call it once before, since
/// Kokkos sets up a kernel's first launch with a blocking copy. Where `describe` says "in level-1
/// scratch", make that call on the same instance with as many elements. The graph then holds only
/// until a kernel on that instance needs more scratch. On the HIP path no earlier call is needed.
///
/// **Errors.** A verb throws std::invalid_argument, before it writes anything, if the extents do
/// not match the basis and each other, if the output overlaps the input or itself, or if `exec` is
/// on another device than the basis. Under SUMFACT_VERIFY it throws Mismatch for a wrong result.
template <class Scalar, class Exec>
class BasisVerbs {
  static_assert(std::is_same_v<Scalar, double> || std::is_same_v<Scalar, float>,
                "sumfact: the scalar type must be double or float");
  static_assert(Kokkos::is_execution_space<Exec>::value,
                "sumfact: the second template argument must be an execution space");

 public:
  /// Evaluates a field at the quadrature points: u(elem, comp, node) -> uq(elem, comp, point).
  template <class In, class Out>
  void interp(const Exec& exec, const In& u, const Out& uq,
              Update update = Update::overwrite) const {
    detail::check_ranks<In, Out, 0>();
    apply(exec, Op::interp, input(u), output(uq), update);
  }

  /// Evaluates its derivatives along the axes of the reference element:
  /// u(elem, comp, node) -> du(elem, comp, dir, point).
  template <class In, class Out>
  void grad(const Exec& exec, const In& u, const Out& du, Update update = Update::overwrite) const {
    detail::check_ranks<In, Out, 1>();
    apply(exec, Op::grad, input(u), output(du), update);
  }

  /// Sums values against each basis function: uq(elem, comp, point) -> u(elem, comp, node). It is
  /// the exact adjoint of `interp`, and so applies no quadrature weights.
  template <class In, class Out>
  void interp_transpose(const Exec& exec, const In& uq, const Out& u,
                        Update update = Update::overwrite) const {
    detail::check_ranks<Out, In, 0>();
    apply(exec, Op::interp_transpose, input(uq), output(u), update);
  }

  /// The adjoint of `grad`, which sums over directions as well as points:
  /// du(elem, comp, dir, point) -> u(elem, comp, node).
  template <class In, class Out>
  void grad_transpose(const Exec& exec, const In& du, const Out& u,
                      Update update = Update::overwrite) const {
    detail::check_ranks<Out, In, 1>();
    apply(exec, Op::grad_transpose, input(du), output(u), update);
  }

  /// Writes the quadrature weights of the reference element to each row of w(elem, point).
  template <class Out>
  void weights(const Exec& exec, const Out& w) const {
    static_assert(detail::rank_of<Out>() == 2, "sumfact: w must have rank 2, (elem, point)");
    apply(exec, Op::weights, {}, output(w), Update::overwrite);
  }

  /// Says which kernel runs a verb on LayoutRight Views, and why. It launches nothing. Throws
  /// std::invalid_argument unless `op` is one of the five verbs.
  Description describe(Op op) const;

  // clang-format off
  /// The same for these Views, in the order of the verb's arguments. Throws as the verb would.
  template <class In, class Out>
    requires Kokkos::is_view<In>::value
  Description describe(Op op, const In& in, const Out& out) const {
    return describe_apply(op, input(in), output(out));
  }

  /// The same for `Op::weights`, which has one View.
  template <class Out>
    requires Kokkos::is_view<Out>::value
  Description describe(Op op, const Out& w) const {
    return describe_apply(op, {}, output(w));
  }
  // clang-format on

  int dim() const;         ///< The dimension of the reference element.
  int num_nodes() const;   ///< The nodes of one element.
  int num_points() const;  ///< The quadrature points of one element.

 protected:
  /// Only TensorBasis and DenseBasis make one.
  explicit BasisVerbs(std::shared_ptr<const detail::BasisImpl<Scalar, Exec>> impl)
      : impl_(std::move(impl)) {}

 private:
  friend struct detail::SharedState;

  using Input = detail::Array<const Scalar>;
  using Output = detail::Array<Scalar>;

  template <class View>
  static Input input(const View& view) {
    return detail::array_of<const Scalar, Exec>(view);
  }

  template <class View>
  static Output output(const View& view) {
    return detail::array_of<Scalar, Exec>(view);
  }

  void apply(const Exec& exec, Op op, const Input& in, const Output& out, Update update) const;
  Description describe_apply(Op op, const Input& in, const Output& out) const;

  std::shared_ptr<const detail::BasisImpl<Scalar, Exec>> impl_;
};

}  // namespace sumfact
