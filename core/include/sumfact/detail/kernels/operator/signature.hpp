// What the physics of an operator takes and returns at a point, as plain values, for code that is
// not a template on its types.
//
// The scalars at a point are numbered in two ways, each of which starts again for the outputs. A
// *slot* is one component of one field. A *plane* is one scalar: one of the Derivatives that the
// field has, of one slot.
#pragma once

#include <sumfact/detail/kernels/derivatives.hpp>

namespace sumfact::detail {

/// The most inputs, and the most outputs. An apply keeps them on the stack, so as not to allocate.
inline constexpr int most_fields = 32;

/// What a user can list among the inputs or the outputs.
enum class ArgumentKind { field, frozen, linearized, point_data, integral, maximum };

SUMFACT_INLINE constexpr bool is_field(ArgumentKind kind) {
  return kind <= ArgumentKind::linearized;
}

/// What one field holds at a point.
struct Quantities {
  int components = 0;
  Derivatives derivatives{};

  /// The planes of one component, and of all.
  SUMFACT_INLINE constexpr int parts() const { return derivatives.size(); }
  SUMFACT_INLINE constexpr int planes() const { return components * parts(); }

  /// The plane of one part of a component, counted from the field's first.
  SUMFACT_INLINE constexpr int plane(int component, int part) const {
    return component * parts() + derivatives.rank(part);
  }
};

/// All inputs or all outputs.
struct FieldSet {
  int count = 0;
  Quantities fields[most_fields] = {};

  SUMFACT_INLINE constexpr int first_plane(int field) const {
    int planes = 0;
    for (int k = 0; k < field; ++k) {
      planes += fields[k].planes();
    }
    return planes;
  }

  SUMFACT_INLINE constexpr int planes() const { return first_plane(count); }
};

struct Signature {
  int dim;
  FieldSet in;
  FieldSet out;
  int direct_planes = 0;  ///< See arguments.hpp.

  /// Most kernels let the outputs replace the inputs, and so need room for the larger of the two.
  SUMFACT_INLINE constexpr int planes() const { return larger(in.planes(), out.planes()); }

  /// Where the physics runs by itself on rows or planes, the direct ones follow those of `out`.
  SUMFACT_INLINE constexpr int outputs_with_direct() const { return out.planes() + direct_planes; }
  SUMFACT_INLINE constexpr int planes_with_direct() const {
    return larger(in.planes(), outputs_with_direct());
  }

  SUMFACT_INLINE constexpr const FieldSet& side(Flow flow) const {
    return flow == Flow::forward ? in : out;
  }
};

}  // namespace sumfact::detail
