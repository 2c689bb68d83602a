// Moves a field between two degrees on one mesh, as the levels of a p-multigrid need. See
// docs/solving.md.
#pragma once

#include <memory>

#include <sumfact/basis_verbs.hpp>
#include <sumfact/restriction.hpp>

namespace sumfact {

namespace detail {
template <class Scalar, class Exec>
class TransferImpl;
}  // namespace detail

/// The interpolation from a coarse space to a fine one, and its adjoint. It is immutable and cheap
/// to copy, and like a View must be destroyed before Kokkos is finalized.
///
/// A vector is a View (unknown, comp) of `Scalar` that `exec` can reach, in any layout and with any
/// number of components. A scalar field may drop `comp`. An apply is queued on `exec`. Any threads
/// may apply it at once, on any instances, each with an output of its own. An apply neither
/// allocates nor fences, except for the first on a further instance. It throws
/// std::invalid_argument, before it writes anything, if the extents do not match, if the output
/// overlaps the input or itself, or if `exec` is on another device.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class Transfer {
 public:
  /// Takes two tensor bases with nodes on the same reference element, whatever their points. Or it
  /// takes two dense bases with the same points, of which the fine one spans the coarse one and has
  /// tables that tell its functions apart. The restrictions have the same elements, and their masks
  /// and signs act as they do in a gather and a scatter. Coarse dependents are resolved, and fine
  /// ones count as constrained.
  ///
  /// Allocates, fences `exec`, and may compile kernels. Throws std::invalid_argument for any other
  /// arguments, and if the bases are forced to different paths.
  Transfer(const Exec& exec, const BasisVerbs<Scalar, Exec>& coarse_basis,
           const Restriction<Exec>& coarse_restriction, const BasisVerbs<Scalar, Exec>& fine_basis,
           const Restriction<Exec>& fine_restriction);

  ///@{
  /// Moving copies, so that no transfer is ever left empty.
  Transfer(const Transfer&) = default;
  Transfer& operator=(const Transfer&) = default;
  ~Transfer() = default;
  ///@}

  /// Interpolates. A fine unknown gets the mean over the element nodes that share it.
  template <class Coarse, class Fine>
  void apply(const Exec& exec, const Coarse& coarse, const Fine& fine,
             Update update = Update::overwrite) const {
    run(exec, Op::interp, vector_of<const Scalar>(coarse), vector_of<Scalar>(fine), update);
  }

  /// The exact adjoint of `apply`, which restricts a residual.
  template <class Fine, class Coarse>
  void apply_transpose(const Exec& exec, const Fine& fine, const Coarse& coarse,
                       Update update = Update::overwrite) const {
    run(exec, Op::interp_transpose, vector_of<const Scalar>(fine), vector_of<Scalar>(coarse),
        update);
  }

  /// Says which kernel interpolates within the elements, and why. It launches nothing.
  Description describe() const;

 private:
  template <class T, class View>
  static detail::Array<T> vector_of(const View& view) {
    static_assert(detail::is_vector<View>,
                  "sumfact: a Transfer takes Views of rank 2, (unknown, comp), or rank 1");
    return detail::array_of<T, Exec>(view);
  }

  void run(const Exec& exec, Op op, const detail::Array<const Scalar>& in,
           const detail::Array<Scalar>& out, Update update) const;

  std::shared_ptr<const detail::TransferImpl<Scalar, Exec>> impl_;
};

}  // namespace sumfact
