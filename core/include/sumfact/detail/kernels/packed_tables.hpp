// How kernels receive their tables. A flow has one array, which holds B and then G for each
// distinct axis. Each table is row-major as that flow applies it, and in the most compact Form that
// the shape allows.
#pragma once

#include <sumfact/detail/kernels/line.hpp>
#include <sumfact/detail/kernels/sweep.hpp>

namespace sumfact::detail {

/// Where one table lies in the packed array.
struct TableSlot {
  int offset;
  int rows;
  int columns;
  Form form;

  SUMFACT_INLINE constexpr int end() const {
    const int stored_rows = form == Form::general ? rows : (rows + 1) / 2;
    return offset + (form == Form::identity ? 0 : stored_rows * columns);
  }
};

SUMFACT_INLINE constexpr Form form_of(const Shape& shape, Factor factor) {
  if (factor == Factor::grad) {
    return shape.symmetric ? Form::odd : Form::general;
  }
  if (shape.collocated) {
    return Form::identity;
  }
  return shape.symmetric ? Form::even : Form::general;
}

SUMFACT_INLINE constexpr TableSlot table_slot(const Shape& shape, Flow flow, int axis,
                                              Factor factor) {
  TableSlot interp{};
  TableSlot grad{};
  for (int a = 0; a <= (shape.uniform ? 0 : axis); ++a) {
    const int rows = flow == Flow::forward ? shape.points[a] : shape.nodes[a];
    const int columns = flow == Flow::forward ? shape.nodes[a] : shape.points[a];
    interp = {grad.end(), rows, columns, form_of(shape, Factor::interp)};
    grad = {interp.end(), rows, columns, form_of(shape, Factor::grad)};
  }
  return factor == Factor::interp ? interp : grad;
}

SUMFACT_INLINE constexpr int packed_size(const Shape& shape, Flow flow) {
  return table_slot(shape, flow, shape.dim - 1, Factor::grad).end();
}

/// The most that tables may take of a kernel's arguments. The rest is for a verb's pointers,
/// strides and counts.
inline constexpr int max_table_argument_bytes = max_functor_bytes - 256;

SUMFACT_INLINE constexpr bool fits_in_arguments(const Shape& shape, Flow flow, int scalar_bytes) {
  return packed_size(shape, flow) * scalar_bytes <= max_table_argument_bytes;
}

/// Packed tables as a kernel argument: the entries themselves, or their address on the device.
///
/// NVIDIA GPUs read arguments as operands, at no cost, so there the entries are best.
template <class Scalar, int Size, bool Inline>
struct PackedTables {
  Scalar entries[Size];

  void set(const Scalar* on_host, const Scalar* /*on_device*/) {
    copy_line<Size>(on_host, entries);
  }

  SUMFACT_INLINE const Scalar* get() const { return entries; }
};

/// The address of a table in global memory that all threads read alike, and that is aligned for
/// `Aligned` entries.
///
/// AMD GPUs read a table through their scalar registers, which hold about 40 doubles. Given the
/// entries, the compiler loads them all at the start and spills. Given an address that it cannot
/// recognize from one contraction to the next, it streams them in as they are used.
template <int Aligned = 1, class Scalar>
SUMFACT_INLINE auto read_only(const Scalar* entries) {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__OPTIMIZE__)
  // The address is the same in all lanes, but at -O1 the compiler cannot always tell, and then
  // fails to put it in scalar registers. Reading it from the first lane tells it so.
  const auto bits = reinterpret_cast<unsigned long long>(entries);
  const unsigned low = __builtin_amdgcn_readfirstlane(static_cast<unsigned>(bits));
  const unsigned high = __builtin_amdgcn_readfirstlane(static_cast<unsigned>(bits >> 32));
  auto address = static_cast<unsigned long long>(high) << 32 | low;
  asm volatile("" : "+s"(address));
  return reinterpret_cast<const __attribute__((address_space(4))) Scalar*>(address);
#elif defined(__CUDA_ARCH__)
  __builtin_assume(__isGlobal(entries));
  return static_cast<const Scalar*>(__builtin_assume_aligned(entries, Aligned * sizeof(Scalar)));
#else
  return entries;
#endif
}

template <class Scalar, int Size>
struct PackedTables<Scalar, Size, false> {
  const Scalar* entries;

  void set(const Scalar* /*on_host*/, const Scalar* on_device) { entries = on_device; }

  SUMFACT_INLINE auto get() const { return read_only(entries); }
};

/// The table of a step, where `Sized::shape` is known at compile time.
template <class Sized, class Step, class Tables>
SUMFACT_INLINE auto fixed_table(const Tables& tables) {
  constexpr TableSlot slot = table_slot(Sized::shape, Step::flow, Step::axis, Step::factor);
  return FixedTable<decltype(tables.get()), slot.rows, slot.columns, slot.form>{tables.get() +
                                                                                slot.offset};
}

}  // namespace sumfact::detail
