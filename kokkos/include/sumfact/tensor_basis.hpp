#pragma once

#include <vector>

#include <Kokkos_Core.hpp>

#include <sumfact/basis_1d.hpp>
#include <sumfact/basis_verbs.hpp>
#include <sumfact/detail/points/views.hpp>
#include <sumfact/device_tables.hpp>
#include <sumfact/path.hpp>
#include <sumfact/points.hpp>

namespace sumfact {

/// A tensor product of 1D bases. Nodes and points are numbered with the first axis fastest. It has
/// the verbs of BasisVerbs at its quadrature points, and those below at arbitrary points.
///
/// A basis is immutable and cheap to copy, and serves any instance on the device that it was made
/// for. Like a View, it must be destroyed before Kokkos is finalized.
///
/// **At arbitrary points**, `at` is a Points or a PaddedPoints, and u is (elem, comp, node).
///
/// | View | At Points | At PaddedPoints |
/// |---|---|---|
/// | up | (point, comp) | (elem, comp, slot) |
/// | dup | (point, comp, dir) | (elem, comp, dir, slot) |
/// | w | (point) | (elem, slot) |
///
/// What BasisVerbs says of arrays, `update`, asynchrony and errors holds there too. The HIP path
/// compiles a verb's kernel at its first use, so that call takes long, and throws Unavailable if
/// the path is forced and compilation fails.
///
/// Such a verb throws std::invalid_argument if the basis cannot be evaluated accurately. An axis
/// from `Basis1D::from_tables` serves if Q >= P and polynomials through its points give back both B
/// and G. Rounding errors grow with the product of the axes' Lebesgue constants, each on the span
/// of its nodes and points, and a basis does not serve if it could lose more than half of its
/// digits. Lobatto and Gauss nodes on any interval are far from that, but the constant of
/// equispaced ones grows exponentially.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class TensorBasis : public BasisVerbs<Scalar, Exec> {
  using AtQuadrature = BasisVerbs<Scalar, Exec>;

  /// Points or PaddedPoints.
  template <int Rank>
  using At = detail::PointsOfRank<Scalar, Exec, Rank>;

 public:
  /// Has the same 1D basis on each of `dim` axes. Allocates, fences `exec`, and may compile
  /// kernels.
  ///
  /// Throws std::invalid_argument unless `dim` is 1 to 3, an axis in 2D or 3D has at most 32 nodes
  /// and points, and the options and the environment are valid. Throws Unavailable if a forced path
  /// or mapping cannot run.
  TensorBasis(const Exec& exec, int dim, const Basis1D& line, Options options = {});

  /// Has a 1D basis of its own on each axis. Otherwise it is like the constructor above.
  TensorBasis(const Exec& exec, std::vector<Basis1D> axes, Options options = {});

  ///@{
  /// Moving copies, so that no basis is ever left empty.
  TensorBasis(const TensorBasis&) = default;
  TensorBasis& operator=(const TensorBasis&) = default;
  ~TensorBasis() = default;
  ///@}

  /// The 1D basis of axis `d`. Throws std::invalid_argument unless 0 <= d < dim().
  const Basis1D& axis(int d) const;

  /// The tables in the memory of the device, for the functions of <sumfact/hip/element.hpp> or for
  /// kernels of your own. They are valid while any copy of this basis lives.
  DeviceTables<Scalar> device_tables() const;

  using AtQuadrature::describe;
  using AtQuadrature::grad;
  using AtQuadrature::grad_transpose;
  using AtQuadrature::interp;
  using AtQuadrature::interp_transpose;
  using AtQuadrature::weights;

  /// Evaluates a field at the points: u -> up.
  template <int Rank, class U, class Up>
  void interp(const Exec& exec, const At<Rank>& at, const U& u, const Up& up,
              Update update = Update::overwrite) const {
    apply_at<Op::interp>(exec, at, u, up, detail::Absent{}, update);
  }

  /// Evaluates its derivatives along the axes of the reference element: u -> dup.
  template <int Rank, class U, class Dup>
  void grad(const Exec& exec, const At<Rank>& at, const U& u, const Dup& dup,
            Update update = Update::overwrite) const {
    apply_at<Op::grad>(exec, at, u, detail::Absent{}, dup, update);
  }

  /// Does both in one pass: u -> up and dup.
  template <int Rank, class U, class Up, class Dup>
  void interp_grad(const Exec& exec, const At<Rank>& at, const U& u, const Up& up, const Dup& dup,
                   Update update = Update::overwrite) const {
    apply_at<Op::interp_grad>(exec, at, u, up, dup, update);
  }

  /// The adjoint of `interp`: up -> u. An element with no points gets zeros.
  template <int Rank, class Up, class U>
  void interp_transpose(const Exec& exec, const At<Rank>& at, const Up& up, const U& u,
                        Update update = Update::overwrite) const {
    apply_at<Op::interp_transpose>(exec, at, u, up, detail::Absent{}, update);
  }

  /// The adjoint of `grad`: dup -> u.
  template <int Rank, class Dup, class U>
  void grad_transpose(const Exec& exec, const At<Rank>& at, const Dup& dup, const U& u,
                      Update update = Update::overwrite) const {
    apply_at<Op::grad_transpose>(exec, at, u, detail::Absent{}, dup, update);
  }

  /// The sum of both adjoints, in one pass: up and dup -> u.
  template <int Rank, class Up, class Dup, class U>
  void interp_grad_transpose(const Exec& exec, const At<Rank>& at, const Up& up, const Dup& dup,
                             const U& u, Update update = Update::overwrite) const {
    apply_at<Op::interp_grad_transpose>(exec, at, u, up, dup, update);
  }

  /// Writes 1 at every point of w, since arbitrary points have no quadrature weights.
  template <int Rank, class W>
  void weights(const Exec& exec, const At<Rank>& at, const W& w) const {
    static_assert(detail::rank_of<W>() == Rank - 1,
                  "sumfact: w must be (point), or (elem, slot) if padded");
    run_at_points(exec, Op::weights, *detail::SharedState::of(at),
                  {{}, detail::point_array_of<Scalar, Exec>(w), {}}, Update::overwrite);
  }

  /// Says which kernel runs a verb at points, and why. No View changes that, so they may be left
  /// out. It launches nothing, but counts as the verb's first use, and throws as that would.
  template <int Rank, class... Views>
  Description describe(Op op, const At<Rank>& /*at*/, const Views&... /*views*/) const {
    return describe_at_points(op);
  }

 private:
  template <Op op, int Rank, class U, class Up, class Dup>
  void apply_at(const Exec& exec, const At<Rank>& at, const U& u, const Up& up, const Dup& dup,
                Update update) const {
    run_at_points(exec, op, *detail::SharedState::of(at),
                  detail::point_arrays_of<Scalar, Exec, Rank, detail::flow_of(op)>(u, up, dup),
                  update);
  }

  void run_at_points(const Exec& exec, Op op, const detail::PointSet<Scalar, Exec>& at,
                     const detail::PointArrays<Scalar>& arrays, Update update) const;
  Description describe_at_points(Op op) const;
};

/// Whether this build has `path` for the execution space of `exec`. A particular basis may still
/// need kernels that cannot be compiled. Throws std::invalid_argument for a value that is no Path.
template <class Exec>
bool available(const Exec& exec, Path path);

}  // namespace sumfact
