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
  atomic,      ///< As they arrive. The fastest, but the last bits may differ from run to run.
  repeatable,  ///< In the order of the elements, through an array that holds them all.
};

/// Which unknown each node of each element stands for. It is immutable and cheap to copy.
template <class Exec = Kokkos::DefaultExecutionSpace>
class Restriction {
 public:
  /// indices(elem, node) is of int or std::int64_t, on the host or where `exec` reaches it, and is
  /// copied. Allocates and fences `exec`. Throws std::invalid_argument, naming the first index that
  /// is not from 0 to num_unknowns - 1, or if there are 2^31 or more elements or unknowns.
  template <class Indices>
  Restriction(const Exec& exec, const Indices& indices, std::int64_t num_unknowns,
              Scatter scatter = Scatter::atomic) {
    static_assert(detail::rank_of<Indices>() == 2,
                  "sumfact: indices must be a View of rank 2, (elem, node)");
    constexpr bool on_host = std::is_same_v<typename Indices::memory_space, Kokkos::HostSpace>;
    using Reader = std::conditional_t<on_host, Kokkos::DefaultHostExecutionSpace, Exec>;
    connect(exec, detail::integers_of<Reader>(indices), on_host, num_unknowns, scatter);
  }

  // With no move, no restriction is ever left empty.
  Restriction(const Restriction&) = default;
  Restriction& operator=(const Restriction&) = default;
  ~Restriction() = default;

  int num_elements() const;
  int num_nodes() const;  ///< In an element.
  int num_unknowns() const;

 private:
  template <class, class>
  friend class detail::OperatorImpl;

  void connect(const Exec& exec, const detail::Integers& indices, bool on_host,
               std::int64_t num_unknowns, Scatter scatter);

  std::shared_ptr<const detail::RestrictionImpl<Exec>> impl_;
};

}  // namespace sumfact
