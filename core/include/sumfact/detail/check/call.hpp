// One call of a verb, copied to the host, so that any kernel and the reference can repeat it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

/// Where the points of a call are.
enum class Sites { quadrature, ragged, padded };

/// The arrays that a verb can have.
enum class Role { x, nodes, values, gradients };

inline constexpr Role roles[] = {Role::x, Role::nodes, Role::values, Role::gradients};

template <class T>
struct ByRole {
  std::array<T, 4> all{};

  T& operator[](Role role) { return all[index_of(role)]; }
  const T& operator[](Role role) const { return all[index_of(role)]; }
};

/// The entries of each array, as (element, comp, dir, point), the last fastest and with no padding.
using Entries = ByRole<std::vector<double>>;

/// The arguments of a verb, for some or all of the caller's elements.
struct Call {
  struct Element {
    Index number;  ///< In the caller's arrays.
    Index first;   ///< Its first point in those, if they are ragged.
    Index count;   ///< Of its points.
    Index before;  ///< The points of the call's earlier elements.
  };

  Op op;
  Update update;
  Sites sites;
  ElementSizes sizes;
  Index components = 1;
  std::vector<Element> elements{};
  Entries entries{};  ///< The inputs, and the outputs as they were before.

  void add_element(Index number, Index first, Index count);

  /// Whether the verb has such an array, and whether that is an output.
  bool has(Role role) const;
  bool writes(Role role) const;

  /// Whether its result depends on what the array held.
  bool reads(Role role) const { return has(role) && (!writes(role) || update == Update::add); }

  int directions(Role role) const;

  /// Where one component of one element lies in an array of `Entries`.
  struct Item {
    Index start;
    int directions;
    Index length;

    template <class Vector>
    auto of(Vector& values) const {
      return std::span(values).subspan(start, directions * length);
    }
  };
  Item item(Role role, Index k, Index component) const;

  Index size(Role role) const;
  std::string describe() const;
};

/// The call's entries of an array on the host, which is the caller's own or like it.
template <class Scalar>
std::vector<double> read(const Call& call, Role role, const Array<const Scalar>& array);

/// The same call on arrays that hold its elements alone.
Call renumbered(Call call);

/// What the padded slots of an output hold. It is not NaN, since adding to that would go unseen.
inline constexpr double padding_mark = -12345;

/// A padded slot that a verb has written to.
struct Stray {
  Index element;  ///< Among those of the call.
  Index component;
  int direction;  ///< -1 for a value.
  Index slot;
  double value;
};

/// The first padded slot of an output that no longer holds `padding_mark`.
template <class Scalar>
std::optional<Stray> find_stray(const Call& call, Role role, const Array<const Scalar>& array);

/// An array for a renumbered call. It is NaN wherever the verb must not read, except that the
/// padded slots of an output hold `padding_mark`.
template <class Scalar>
struct Arranged {
  Arranged(const Call& call, Role role, Order order);

  Layout layout;
  std::vector<Scalar> scalars;
};

/// The offsets or counts of a renumbered call.
std::vector<std::int64_t> bounds_of(const Call& call);

/// A call on seeded random data, with a number of elements that no block or pack divides.
Call random_call(Op op, Update update, Sites sites, ElementSizes sizes);

}  // namespace sumfact::detail
