// Users' arrays without their View types, and the checks that any of them must pass.
#pragma once

#include <array>
#include <initializer_list>

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

inline constexpr int max_rank = 4;

struct Layout {
  int rank = 0;
  std::array<Index, max_rank> extents{};
  std::array<Index, max_rank> strides{};
};

/// The entries of an array. Rank 0 stands for no array.
Index count_of(const Layout& layout);

/// From its first entry to just past its last, or 0.
Index span_of(const Layout& layout);

template <class T>
struct Array {
  T* data = nullptr;
  Layout layout;
};

/// What one index of an argument stands for, and the extent that it must have.
struct Dimension {
  const char* name;  ///< Null for an index that the call leaves out.
  Index extent;
};

/// An array as an argument of a public call. Each check throws std::invalid_argument.
class Argument {
 public:
  template <class T>
  Argument(const char* call, const char* name, const Array<T>& array)
      : call_(call), name_(name), data_(array.data), bytes_(sizeof(T)), layout_(array.layout) {}

  /// Checks the extents. Returns a stride for each of `dimensions`: 0 where it is left out, or has
  /// one entry. An array that was never allocated passes for one with no entries.
  std::array<Index, max_rank> match(std::initializer_list<Dimension> dimensions) const;

  /// Refuses an output whose strides make its own entries coincide.
  void check_distinct() const;

  /// Refuses an output that shares memory with another argument, where that is certain.
  void check_apart_from(const Argument& other) const;

 private:
  Index count() const { return count_of(layout_); }
  Index span() const { return span_of(layout_); }
  bool contains_an_end_of(const Argument& other) const;

  const char* call_;
  const char* name_;
  const void* data_;
  Index bytes_;
  const Layout& layout_;
};

}  // namespace sumfact::detail
