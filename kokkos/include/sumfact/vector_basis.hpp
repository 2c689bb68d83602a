// Bases of vector-valued functions, for H(curl) and H(div). See docs/vector-bases.md.
#pragma once

#include <memory>
#include <vector>

#include <sumfact/basis_1d.hpp>
#include <sumfact/basis_verbs.hpp>

namespace sumfact {

/// A Nedelec or Raviart-Thomas basis in 2D or 3D. Its verbs work on the reference element, and keep
/// all that BasisVerbs promises of arrays, `update`, asynchrony and errors. They have no index for
/// components. A verb of the other conformity throws std::invalid_argument.
///
/// It is immutable and cheap to copy, and must be destroyed before Kokkos is finalized. The
/// functions that make one allocate, fence `exec`, and may compile kernels. They throw
/// std::invalid_argument unless `dim` is 2 or 3, and otherwise as the constructors of TensorBasis
/// and DenseBasis do.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class VectorBasis {
  static_assert(std::is_same_v<Scalar, double> || std::is_same_v<Scalar, float>,
                "sumfact: the scalar type must be double or float");

 public:
  /// The tensor basis of H(curl). `closed` has P nodes and `open` P - 1, with the same points.
  /// Direction d is open along axis d, and closed along the others. The nodes come one direction
  /// after another, each with axis 0 fastest.
  static VectorBasis nedelec(const Exec& exec, int dim, const Basis1D& closed, const Basis1D& open,
                             Options options = {});

  /// The tensor basis of H(div), in which direction d is closed along axis d and open along the
  /// others.
  static VectorBasis raviart_thomas(const Exec& exec, int dim, const Basis1D& closed,
                                    const Basis1D& open, Options options = {});

  /// A basis for any element. `interp` has its values, and `derivative` its curl or divergence,
  /// each as (dir, point, node) with the last index fastest. A divergence, and a curl in 2D, have
  /// one direction. `weights` has one entry for each point. All three are copied.
  static VectorBasis from_tables(const Exec& exec, int dim, Conformity conformity,
                                 const std::vector<double>& interp,
                                 const std::vector<double>& derivative,
                                 const std::vector<double>& weights, Options options = {});

  ///@{
  /// Moving copies, so that no basis is ever left empty.
  VectorBasis(const VectorBasis&) = default;
  VectorBasis& operator=(const VectorBasis&) = default;
  ~VectorBasis() = default;
  ///@}

  /// Evaluates a field at the quadrature points: u(elem, node) -> uq(elem, dir, point).
  template <class In, class Out>
  void interp(const Exec& exec, const In& u, const Out& uq,
              Update update = Update::overwrite) const {
    apply(exec, Op::interp, nodal<const Scalar>(u), vectors<Scalar>(uq), update);
  }

  /// Evaluates its curl: u(elem, node) -> du(elem, dir, point), with one direction in 2D.
  template <class In, class Out>
  void curl(const Exec& exec, const In& u, const Out& du, Update update = Update::overwrite) const {
    apply(exec, Op::curl, nodal<const Scalar>(u), vectors<Scalar>(du), update);
  }

  /// Evaluates its divergence: u(elem, node) -> du(elem, point).
  template <class In, class Out>
  void div(const Exec& exec, const In& u, const Out& du, Update update = Update::overwrite) const {
    apply(exec, Op::div, nodal<const Scalar>(u), scalars<Scalar>(du), update);
  }

  /// The exact adjoint of `interp`, which therefore applies no weights.
  template <class In, class Out>
  void interp_transpose(const Exec& exec, const In& uq, const Out& u,
                        Update update = Update::overwrite) const {
    apply(exec, Op::interp_transpose, vectors<const Scalar>(uq), nodal<Scalar>(u), update);
  }

  /// The adjoint of `curl`.
  template <class In, class Out>
  void curl_transpose(const Exec& exec, const In& du, const Out& u,
                      Update update = Update::overwrite) const {
    apply(exec, Op::curl_transpose, vectors<const Scalar>(du), nodal<Scalar>(u), update);
  }

  /// The adjoint of `div`.
  template <class In, class Out>
  void div_transpose(const Exec& exec, const In& du, const Out& u,
                     Update update = Update::overwrite) const {
    apply(exec, Op::div_transpose, scalars<const Scalar>(du), nodal<Scalar>(u), update);
  }

  /// Writes the quadrature weights of the reference element to each row of w(elem, point).
  template <class Out>
  void weights(const Exec& exec, const Out& w) const {
    apply(exec, Op::weights, {}, scalars<Scalar>(w), Update::overwrite);
  }

  /// Says which kernels run a verb on LayoutRight Views, and why. It launches nothing. Throws
  /// std::invalid_argument unless `op` is one of this basis's verbs.
  Description describe(Op op) const;

  /// The same for these Views, in the order of the verb's arguments. Throws as the verb would.
  template <class In, class Out>
  Description describe(Op op, const In& in, const Out& out) const {
    return describe_apply(op, detail::array_of<const Scalar, Exec>(in),
                          detail::array_of<Scalar, Exec>(out));
  }

  Conformity conformity() const;  ///< Which derivative it has.
  int dim() const;                ///< It is 2 or 3.
  int num_nodes() const;          ///< Of one element, in all directions together.
  int num_points() const;         ///< The quadrature points of one element.

 private:
  friend struct detail::SharedState;

  using Input = detail::Array<const Scalar>;
  using Output = detail::Array<Scalar>;

  explicit VectorBasis(std::shared_ptr<const detail::BasisImpl<Scalar, Exec>> impl)
      : impl_(std::move(impl)) {}

  template <class T, class View>
  static detail::Array<T> nodal(const View& view) {
    static_assert(detail::rank_of<View>() == 2,
                  "sumfact: u must have rank 2, (elem, node), on a VectorBasis");
    return detail::array_of<T, Exec>(view);
  }

  template <class T, class View>
  static detail::Array<T> vectors(const View& view) {
    static_assert(detail::rank_of<View>() == 3,
                  "sumfact: vectors and curls must have rank 3, (elem, dir, point)");
    return detail::array_of<T, Exec>(view);
  }

  template <class T, class View>
  static detail::Array<T> scalars(const View& view) {
    static_assert(detail::rank_of<View>() == 2,
                  "sumfact: divergences and weights must have rank 2, (elem, point)");
    return detail::array_of<T, Exec>(view);
  }

  void apply(const Exec& exec, Op op, const Input& in, const Output& out, Update update) const;
  Description describe_apply(Op op, const Input& in, const Output& out) const;

  std::shared_ptr<const detail::BasisImpl<Scalar, Exec>> impl_;
};

}  // namespace sumfact
