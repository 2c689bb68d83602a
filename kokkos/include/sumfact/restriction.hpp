// The element restriction, which connects the nodes of elements to the global unknowns that an
// Operator acts on.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/shared_state.hpp>
#include <sumfact/detail/views.hpp>
#include <sumfact/enums.hpp>

namespace sumfact {

namespace detail {
template <class Exec>
struct RestrictionImpl;

/// The members of a Restriction that take vectors, as the library compiles them.
template <class Scalar, class Exec>
class RestrictionVerbs {
 public:
  RestrictionVerbs(const Exec& exec, const RestrictionImpl<Exec>& restriction)
      : exec_(exec), restriction_(restriction) {
    static_assert(std::is_same_v<Scalar, double> || std::is_same_v<Scalar, float>,
                  "sumfact: the scalar type must be double or float");
  }

  void gather(const Array<const Scalar>& x, const Array<Scalar>& u) const;
  void scatter(const Array<const Scalar>& u, const Array<Scalar>& y, Update update) const;
  void distribute(const Array<Scalar>& x) const;
  void multiplicity(const Array<Scalar>& m) const;

  /// Copies from x, or where that is absent writes `value`.
  void set_constrained(const Array<const Scalar>& x, Scalar value, const Array<Scalar>& y) const;

 private:
  const Exec& exec_;
  const RestrictionImpl<Exec>& restriction_;
};
}  // namespace detail

/// How the results of elements that share an unknown are summed.
enum class Scatter {
  /// They are added atomically as they arrive. This is the faster way, but the last bits of a sum
  /// may differ from run to run.
  atomic,

  /// They are stored in an array that holds them all, and a second kernel sums them in the order of
  /// the elements. Every run gives the same bits.
  repeatable,
};

/// Says which unknown each node of each element stands for. It is immutable and cheap to copy, and
/// like a View must be destroyed before Kokkos is finalized.
///
/// Its members that take vectors take Views of double or float that `exec` can reach, in any
/// layout. A scalar field may drop `comp`. They are queued on `exec`, and neither allocate nor
/// fence. They throw std::invalid_argument, before they write anything, if the extents do not
/// match, if the output overlaps the input or itself, or if `exec` is on another device.
template <class Exec = Kokkos::DefaultExecutionSpace>
class Restriction {
  template <class View>
  using ScalarOf = typename View::non_const_value_type;

 public:
  /// `indices(elem, node)` is the unknown of each node, in the basis's order of nodes. It is a View
  /// of int or std::int64_t, in Kokkos::HostSpace or in memory that `exec` can reach, and is
  /// copied.
  ///
  /// Allocates and fences `exec`. Throws std::invalid_argument if an index is not from 0 to
  /// num_unknowns - 1, and names the first such. It also throws that if `num_unknowns` is negative,
  /// if there are 2^31 or more elements, nodes in an element or unknowns, or if `scatter` is no
  /// enumerator.
  template <class Indices>
  Restriction(const Exec& exec, const Indices& indices, std::int64_t num_unknowns,
              Scatter scatter = Scatter::atomic) {
    static_assert(detail::rank_of<Indices>() == 2,
                  "sumfact: indices must be a View of rank 2, (elem, node)");
    connect(exec, detail::integers_of<detail::ReaderOf<Exec, Indices>>(indices),
            detail::is_on_host<Indices>, num_unknowns, scatter);
  }

  ///@{
  /// Moving copies, so that no restriction is ever left empty.
  Restriction(const Restriction&) = default;
  Restriction& operator=(const Restriction&) = default;
  ~Restriction() = default;
  ///@}

  /// The same restriction, with the entries constrained at which `mask(unknown)` or
  /// `mask(unknown, comp)` is true. Such an entry is gathered as zero, and a scatter adds nothing
  /// to it. The mask is a View of bool on the host or the device, and is copied. It unites with any
  /// earlier mask. If it has components, all vectors must have as many.
  ///
  /// Allocates and fences `exec`. Throws std::invalid_argument if its extents do not match.
  template <class Mask>
  Restriction constrained(const Exec& exec, const Mask& mask) const {
    static_assert(detail::is_vector<Mask> && std::is_same_v<ScalarOf<Mask>, bool>,
                  "sumfact: the mask must be a View of bool, (unknown) or (unknown, comp)");
    return with_mask(exec, detail::array_of<const bool, detail::ReaderOf<Exec, Mask>>(mask),
                     detail::is_on_host<Mask>);
  }

  /// The same restriction, with each entry multiplied by `signs(elem, node)` in both gather and
  /// scatter. That is a View of int on the host or the device, and is copied. It multiplies any
  /// earlier signs.
  ///
  /// Allocates and fences `exec`. Throws std::invalid_argument if its extents do not match, or if
  /// an entry is neither 1 nor -1.
  template <class Signs>
  Restriction with_signs(const Exec& exec, const Signs& signs) const {
    static_assert(detail::rank_of<Signs>() == 2,
                  "sumfact: signs must be a View of rank 2, (elem, node)");
    return times_signs(exec, detail::integers_of<detail::ReaderOf<Exec, Signs>>(signs),
                       detail::is_on_host<Signs>);
  }

  /// The same restriction, in which each unknown among `rows` depends on others, as a hanging node
  /// does: in each component, x(rows(k)) is the sum of weights(k) x(columns(k)). The three are
  /// Views of rank 1 on the host or the device, of int or std::int64_t and of double, and are
  /// copied. Repeated entries sum, also with those of earlier calls, and a column may itself be a
  /// dependent.
  ///
  /// A gather ignores what x holds at a dependent, and a scatter hands its share on. Otherwise it
  /// counts as constrained. A mask wins over a dependence, and a masked entry is zero in a chain.
  ///
  /// Allocates and fences `exec`. Throws std::invalid_argument if the sizes differ, and, naming the
  /// entry, for an index out of range, a weight that is not finite, or a cycle.
  template <class Rows, class Columns, class Weights>
  Restriction with_dependents(const Exec& exec, const Rows& rows, const Columns& columns,
                              const Weights& weights) const {
    static_assert(detail::rank_of<Rows>() == 1 && detail::rank_of<Columns>() == 1 &&
                      detail::rank_of<Weights>() == 1 && std::is_same_v<ScalarOf<Weights>, double>,
                  "sumfact: rows, columns and weights must be Views of rank 1, the last of double");
    return with_entries(
        exec, detail::integers_of<detail::ReaderOf<Exec, Rows>>(rows),
        detail::integers_of<detail::ReaderOf<Exec, Columns>>(columns),
        detail::array_of<const double, detail::ReaderOf<Exec, Weights>>(weights),
        {detail::is_on_host<Rows>, detail::is_on_host<Columns>, detail::is_on_host<Weights>});
  }

  /// Writes each dependent entry of x(unknown, comp) from the others, whatever the masks.
  template <class X>
  void distribute(const Exec& exec, const X& x) const {
    static_assert(detail::is_vector<X>,
                  "sumfact: x must be a View of rank 2, (unknown, comp), or rank 1");
    verbs<X>(exec).distribute(output<X>(x));
  }

  /// Gives each node its unknown: x(unknown, comp) -> u(elem, comp, node).
  template <class X, class U>
  void gather(const Exec& exec, const X& x, const U& u) const {
    check_ranks<X, U>();
    verbs<X>(exec).gather(input<X>(x), output<X>(u));
  }

  /// The adjoint of `gather`, which sums over the nodes that share an unknown:
  /// u(elem, comp, node) -> y(unknown, comp).
  template <class U, class Y>
  void scatter(const Exec& exec, const U& u, const Y& y, Update update = Update::overwrite) const {
    check_ranks<Y, U>();
    verbs<Y>(exec).scatter(input<Y>(u), output<Y>(y), update);
  }

  /// Writes to m(unknown) how many element nodes stand for it, whatever the signs and constraints.
  template <class M>
  void multiplicity(const Exec& exec, const M& m) const {
    static_assert(detail::rank_of<M>() == 1, "sumfact: m must be a View of rank 1, (unknown)");
    verbs<M>(exec).multiplicity(output<M>(m));
  }

  /// Sets y(unknown, comp) to x at the constrained entries, and leaves the others alone.
  template <class X, class Y>
  void copy_constrained(const Exec& exec, const X& x, const Y& y) const {
    static_assert(detail::is_vector<X> && detail::is_vector<Y>,
                  "sumfact: x and y must be Views of rank 2, (unknown, comp), or rank 1");
    verbs<Y>(exec).set_constrained(input<Y>(x), 0, output<Y>(y));
  }

  /// Sets y(unknown, comp) to `value` at the constrained entries, and leaves the others alone.
  template <class Y>
  void fill_constrained(const Exec& exec, const Y& y, ScalarOf<Y> value) const {
    static_assert(detail::is_vector<Y>,
                  "sumfact: y must be a View of rank 2, (unknown, comp), or rank 1");
    verbs<Y>(exec).set_constrained({}, value, output<Y>(y));
  }

  int num_elements() const;  ///< The first extent of the indices.
  int num_nodes() const;     ///< The nodes of one element.
  int num_unknowns() const;  ///< The first extent of a vector.

 private:
  friend struct detail::SharedState;

  template <class X, class U>
  static constexpr void check_ranks() {
    static_assert(detail::is_vector<X> && detail::rank_of<U>() == detail::rank_of<X>() + 1,
                  "sumfact: a vector (unknown, comp) goes with u(elem, comp, node), and one "
                  "without comp with u(elem, node)");
  }

  // In these three, the View `Like` gives the scalar type.
  template <class Like>
  detail::RestrictionVerbs<ScalarOf<Like>, Exec> verbs(const Exec& exec) const {
    return {exec, *impl_};
  }

  template <class Like, class View>
  static detail::Array<const ScalarOf<Like>> input(const View& view) {
    return detail::array_of<const ScalarOf<Like>, Exec>(view);
  }

  template <class Like, class View>
  static detail::Array<ScalarOf<Like>> output(const View& view) {
    return detail::array_of<ScalarOf<Like>, Exec>(view);
  }

  Restriction with_mask(const Exec& exec, const detail::Array<const bool>& mask,
                        bool on_host) const;
  Restriction times_signs(const Exec& exec, const detail::Integers& signs, bool on_host) const;
  Restriction with_entries(const Exec& exec, const detail::Integers& rows,
                           const detail::Integers& columns,
                           const detail::Array<const double>& weights,
                           const std::array<bool, 3>& on_host) const;

  /// The part of the constructor that does not depend on the type of the View, and so is compiled
  /// with the library.
  void connect(const Exec& exec, const detail::Integers& indices, bool on_host,
               std::int64_t num_unknowns, Scatter scatter);

  std::shared_ptr<const detail::RestrictionImpl<Exec>> impl_;
};

}  // namespace sumfact
