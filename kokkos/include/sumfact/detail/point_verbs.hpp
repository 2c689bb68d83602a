// The verbs of a tensor basis at arbitrary points.
#pragma once

#include <memory>
#include <utility>

#include <sumfact/detail/points/arguments.hpp>
#include <sumfact/path.hpp>
#include <sumfact/points.hpp>

namespace sumfact::detail {

template <class Scalar, class Exec>
class Parts;

/// u is (elem, comp, node). At Points, up is (point, comp) and dup (point, comp, dir). At
/// PaddedPoints, they are (elem, comp, slot) and (elem, comp, dir, slot).
///
/// All that verbs.hpp says holds here too, but that the HIP path compiles a kernel at its first
/// use. If that fails on a forced path, the verb throws Unavailable.
template <class Scalar, class Exec>
class PointVerbs {
  template <int Rank>
  using At = PointsOfRank<Scalar, Exec, Rank>;

 public:
  template <int Rank, class U, class Up>
  void interp(const Exec& exec, const At<Rank>& at, const U& u, const Up& up,
              Update update = Update::overwrite) const {
    apply(exec, Op::interp, *at.set_, {nodal<const Scalar>(u), values<Scalar, Rank, U>(up), {}},
          update);
  }

  template <int Rank, class U, class Dup>
  void grad(const Exec& exec, const At<Rank>& at, const U& u, const Dup& dup,
            Update update = Update::overwrite) const {
    apply(exec, Op::grad, *at.set_, {nodal<const Scalar>(u), {}, gradients<Scalar, Rank, U>(dup)},
          update);
  }

  /// Both in one pass.
  template <int Rank, class U, class Up, class Dup>
  void interp_grad(const Exec& exec, const At<Rank>& at, const U& u, const Up& up, const Dup& dup,
                   Update update = Update::overwrite) const {
    apply(exec, Op::interp_grad, *at.set_,
          {nodal<const Scalar>(u), values<Scalar, Rank, U>(up), gradients<Scalar, Rank, U>(dup)},
          update);
  }

  template <int Rank, class Up, class U>
  void interp_transpose(const Exec& exec, const At<Rank>& at, const Up& up, const U& u,
                        Update update = Update::overwrite) const {
    apply(exec, Op::interp_transpose, *at.set_,
          {nodal<Scalar>(u), values<const Scalar, Rank, U>(up), {}}, update);
  }

  template <int Rank, class Dup, class U>
  void grad_transpose(const Exec& exec, const At<Rank>& at, const Dup& dup, const U& u,
                      Update update = Update::overwrite) const {
    apply(exec, Op::grad_transpose, *at.set_,
          {nodal<Scalar>(u), {}, gradients<const Scalar, Rank, U>(dup)}, update);
  }

  /// The sum of both transposes, in one pass.
  template <int Rank, class Up, class Dup, class U>
  void interp_grad_transpose(const Exec& exec, const At<Rank>& at, const Up& up, const Dup& dup,
                             const U& u, Update update = Update::overwrite) const {
    apply(exec, Op::interp_grad_transpose, *at.set_,
          {nodal<Scalar>(u), values<const Scalar, Rank, U>(up),
           gradients<const Scalar, Rank, U>(dup)},
          update);
  }

  /// 1 at every point: w is (point), or (elem, slot).
  template <int Rank, class W>
  void weights(const Exec& exec, const At<Rank>& at, const W& w) const {
    static_assert(rank_of<W>() == Rank - 1,
                  "sumfact: w must be (point), or (elem, slot) if padded");
    apply(exec, Op::weights, *at.set_, {{}, erased<Scalar>(w), {}}, Update::overwrite);
  }

  /// What a verb runs at points, which no View changes. Compiles its kernel if it has not been.
  template <int Rank, class... Views>
  Description describe(Op op, const At<Rank>& /*at*/, const Views&... /*views*/) const {
    return describe_at_points(op);
  }

 protected:
  explicit PointVerbs(std::shared_ptr<const Parts<Scalar, Exec>> parts)
      : parts_(std::move(parts)) {}

 private:
  /// `T` is const for an input.
  template <class T, class View>
  static Array<const Scalar> erased(const View& view) {
    const Array<T> array = array_of<T, Exec>(view);
    return {array.data, array.layout};
  }

  template <class T, class U>
  static Array<const Scalar> nodal(const U& u) {
    check_ranks<U, U, 0>();
    return erased<T>(u);
  }

  template <class T, int Rank, class U, class Up>
  static Array<const Scalar> values(const Up& up) {
    static_assert(
        rank_of<Up>() == rank_of<U>() + Rank - 3,
        "sumfact: up must be (point, comp), or (elem, comp, slot) if padded, and have comp "
        "just if u has");
    return erased<T>(up);
  }

  template <class T, int Rank, class U, class Dup>
  static Array<const Scalar> gradients(const Dup& dup) {
    static_assert(
        rank_of<Dup>() == rank_of<U>() + Rank - 2,
        "sumfact: dup must be (point, comp, dir), or (elem, comp, dir, slot) if padded, and "
        "have comp just if u has");
    return erased<T>(dup);
  }

  void apply(const Exec& exec, Op op, const PointSet<Scalar, Exec>& at,
             const PointArrays<Scalar>& arrays, Update update) const;
  Description describe_at_points(Op op) const;

  std::shared_ptr<const Parts<Scalar, Exec>> parts_;
};

}  // namespace sumfact::detail
