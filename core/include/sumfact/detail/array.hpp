// Users' arrays without their View types, and the checks that every array argument must pass.
#pragma once

#include <array>
#include <initializer_list>

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

inline constexpr int max_rank = 4;

/// The extents and strides of an array. Strides count entries, not bytes, and rank 0 stands for an
/// array that is absent.
struct Layout {
  int rank = 0;
  std::array<Index, max_rank> extents{};
  std::array<Index, max_rank> strides{};
};

/// The number of entries in an array, which is 0 for an absent one.
Index count_of(const Layout& layout);

/// The distance from an array's first entry to just past its last, or 0 if it has none.
Index span_of(const Layout& layout);

/// What is left of a View once its type is erased. It does not own its memory.
template <class T>
struct Array {
  T* data = nullptr;
  Layout layout;
};

/// The same without the type of its entries.
struct UntypedArray {
  const void* data;
  Index bytes;  ///< Of an entry.
  Layout layout;
};

template <class T>
UntypedArray untyped(const Array<T>& array) {
  return {array.data, sizeof(T), array.layout};
}

// These two are exact. For strides so intricate that a search gives up, they say yes.
bool has_coinciding_entries(const Layout& layout);
bool share_memory(const UntypedArray& a, const UntypedArray& b);

/// What one index of an argument stands for, and the extent that it must have.
struct Dimension {
  const char* name;  ///< Null for an index that this call's array does not have.
  Index extent;
};

/// An array as an argument of a public call, with the names that error messages give the two. Each
/// check throws std::invalid_argument.
class Argument {
 public:
  template <class T>
  Argument(const char* call, const char* name, const Array<T>& array)
      : Argument(call, name, untyped(array)) {}

  Argument(const char* call, const char* name, const UntypedArray& array)
      : call_(call), name_(name), array_(array) {}

  /// Checks that the array has the extents of the named `dimensions`, in order. Returns a stride
  /// for each of `dimensions`, which is 0 if it has no name or its extent is 1. A View that was
  /// never allocated is accepted where the first extent should be 0.
  ///
  /// In a template, nvcc 13 writes bad host code for braces around a type-dependent expression
  /// here. Give such an extent a name first.
  std::array<Index, max_rank> match(std::initializer_list<Dimension> dimensions) const;

  /// Refuses an output whose strides put two of its entries at one address.
  void check_distinct() const;

  /// Refuses an output that shares memory with another argument. Arrays with gaps may interleave.
  void check_apart_from(const Argument& other) const;

 private:
  const char* call_;
  const char* name_;
  UntypedArray array_;
};

}  // namespace sumfact::detail
