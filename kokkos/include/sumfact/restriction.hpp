// The element restriction, which connects the nodes of elements to the global unknowns that an
// Operator acts on.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <sumfact/detail/views.hpp>

namespace sumfact {

namespace detail {
template <class Exec>
struct RestrictionImpl;
template <class Scalar, class Exec>
class OperatorImpl;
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
template <class Exec = Kokkos::DefaultExecutionSpace>
class Restriction {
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
    constexpr bool on_host = std::is_same_v<typename Indices::memory_space, Kokkos::HostSpace>;
    using Reader = std::conditional_t<on_host, Kokkos::DefaultHostExecutionSpace, Exec>;
    connect(exec, detail::integers_of<Reader>(indices), on_host, num_unknowns, scatter);
  }

  // Moving copies, so that no restriction is ever left empty.
  Restriction(const Restriction&) = default;
  Restriction& operator=(const Restriction&) = default;
  ~Restriction() = default;

  int num_elements() const;  ///< The first extent of the indices.
  int num_nodes() const;     ///< The nodes of one element.
  int num_unknowns() const;  ///< The first extent of the vectors that an operator takes.

 private:
  template <class, class>
  friend class detail::OperatorImpl;

  /// The part of the constructor that does not depend on the type of the View, and so is compiled
  /// with the library.
  void connect(const Exec& exec, const detail::Integers& indices, bool on_host,
               std::int64_t num_unknowns, Scatter scatter);

  std::shared_ptr<const detail::RestrictionImpl<Exec>> impl_;
};

}  // namespace sumfact
