// The five verbs on Views, which every kind of basis has.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <sumfact/detail/views.hpp>
#include <sumfact/path.hpp>

namespace sumfact::detail {

template <class Scalar, class Exec>
class Parts;

/// Arrays are indexed as the comments say whatever their layout, and a scalar field may drop `comp`
/// from all arguments. Every verb is asynchronous on `exec`, and neither allocates nor fences
/// unless SUMFACT_VERIFY is on. A
/// bad argument throws std::invalid_argument before anything is written.
template <class Scalar, class Exec>
class Verbs {
  static_assert(std::is_same_v<Scalar, double> || std::is_same_v<Scalar, float>,
                "sumfact: the scalar type must be double or float");
  static_assert(Kokkos::is_execution_space<Exec>::value,
                "sumfact: the second template argument must be an execution space");

 public:
  /// u(elem, comp, node) -> uq(elem, comp, point)
  template <class In, class Out>
  void interp(const Exec& exec, const In& u, const Out& uq,
              Update update = Update::overwrite) const {
    check_ranks<In, Out, 0>();
    apply(exec, Op::interp, input(u), output(uq), update);
  }

  /// u(elem, comp, node) -> du(elem, comp, dir, point), on the reference element.
  template <class In, class Out>
  void grad(const Exec& exec, const In& u, const Out& du, Update update = Update::overwrite) const {
    check_ranks<In, Out, 1>();
    apply(exec, Op::grad, input(u), output(du), update);
  }

  /// uq(elem, comp, point) -> u(elem, comp, node)
  template <class In, class Out>
  void interp_transpose(const Exec& exec, const In& uq, const Out& u,
                        Update update = Update::overwrite) const {
    check_ranks<Out, In, 0>();
    apply(exec, Op::interp_transpose, input(uq), output(u), update);
  }

  /// du(elem, comp, dir, point) -> u(elem, comp, node), summed over directions.
  template <class In, class Out>
  void grad_transpose(const Exec& exec, const In& du, const Out& u,
                      Update update = Update::overwrite) const {
    check_ranks<Out, In, 1>();
    apply(exec, Op::grad_transpose, input(du), output(u), update);
  }

  /// -> w(elem, point)
  template <class Out>
  void weights(const Exec& exec, const Out& w) const {
    static_assert(rank_of<Out>() == 2, "sumfact: w must have rank 2, (elem, point)");
    apply(exec, Op::weights, {}, output(w), Update::overwrite);
  }

  /// What a verb runs on LayoutRight Views.
  Description describe(Op op) const;

  /// What a verb runs on these Views, given in the order of its arguments. Throws as it would.
  template <class In, class Out>
  requires Kokkos::is_view<In>::value Description describe(Op op, const In& in, const Out& out)
  const { return describe_apply(op, input(in), output(out)); }

  /// The same for `Op::weights`.
  template <class Out>
  requires Kokkos::is_view<Out>::value Description describe(Op op, const Out& w)
  const { return describe_apply(op, {}, output(w)); }

  int dim() const;
  int num_nodes() const;   ///< In an element.
  int num_points() const;  ///< In an element.

 protected:
  explicit Verbs(std::shared_ptr<const Parts<Scalar, Exec>> parts) : parts_(std::move(parts)) {}

 private:
  friend class Parts<Scalar, Exec>;

  template <class View>
  static Array<const Scalar> input(const View& view) {
    return array_of<const Scalar, Exec>(view);
  }

  template <class View>
  static Array<Scalar> output(const View& view) {
    return array_of<Scalar, Exec>(view);
  }

  void apply(const Exec& exec, Op op, const Array<const Scalar>& in, const Array<Scalar>& out,
             Update update) const;
  Description describe_apply(Op op, const Array<const Scalar>& in, const Array<Scalar>& out) const;

  std::shared_ptr<const Parts<Scalar, Exec>> parts_;
};

}  // namespace sumfact::detail
