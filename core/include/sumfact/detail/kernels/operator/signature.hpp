// What the physics of an operator takes and returns at a point, as plain values, for code that is
// not a template on its types.
//
// The scalars at a point are numbered in two ways, each of which starts again for the outputs. A
// *slot* is one component of one field. A *plane* is one scalar: the value of a slot, or one of its
// derivatives, if the field has that.
#pragma once

#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

/// The most inputs, and the most outputs. An apply keeps them on the stack, so as not to allocate.
inline constexpr int most_fields = 32;

/// What one field holds at a point.
struct Quantities {
  int components = 0;
  bool values = false;
  bool gradients = false;

  /// Whether it has the value (part 0) or a derivative.
  SUMFACT_INLINE constexpr bool has(int part) const { return part == 0 ? values : gradients; }

  /// The planes of one component.
  SUMFACT_INLINE constexpr int parts(int dim) const {
    return (values ? 1 : 0) + (gradients ? dim : 0);
  }

  /// The plane of a component's value (part 0) or of its derivative along axis d (part 1 + d),
  /// counted from the field's first.
  SUMFACT_INLINE constexpr int plane(int dim, int component, int part) const {
    return component * parts(dim) + part - (values ? 0 : 1);
  }
};

/// All inputs or all outputs.
struct FieldSet {
  int count = 0;
  Quantities fields[most_fields] = {};

  SUMFACT_INLINE constexpr int first_slot(int field) const {
    int slots = 0;
    for (int k = 0; k < field; ++k) {
      slots += fields[k].components;
    }
    return slots;
  }

  SUMFACT_INLINE constexpr int first_plane(int dim, int field) const {
    int planes = 0;
    for (int k = 0; k < field; ++k) {
      planes += fields[k].components * fields[k].parts(dim);
    }
    return planes;
  }

  SUMFACT_INLINE constexpr int slots() const { return first_slot(count); }
  SUMFACT_INLINE constexpr int planes(int dim) const { return first_plane(dim, count); }

  SUMFACT_INLINE constexpr bool gradients() const {
    bool any = false;
    for (int k = 0; k < count; ++k) {
      any = any || fields[k].gradients;
    }
    return any;
  }
};

/// Most kernels let the outputs replace the inputs, and so need room for the larger of the two.
struct Signature {
  int dim;
  FieldSet in;
  FieldSet out;

  SUMFACT_INLINE constexpr int slots() const { return larger(in.slots(), out.slots()); }
  SUMFACT_INLINE constexpr int planes() const { return larger(in.planes(dim), out.planes(dim)); }
  SUMFACT_INLINE constexpr bool gradients() const { return in.gradients() || out.gradients(); }
};

}  // namespace sumfact::detail
