// Applies an operator with one field of gradients in and one out, in 3D and at a low degree.
//
// A thread holds a *slice* of an element: all its points that have one index along axis 0. Only
// that axis then passes through LDS, where columns take two. That pays where the kernel is not
// bound by memory, and needs registers for the square of the points on an axis.
#pragma once

#include <sumfact/detail/kernels/operator/column_fields.hpp>
#include <sumfact/detail/kernels/team.hpp>

namespace sumfact::hip::detail {

using namespace sumfact::detail;  // NOLINT(google-build-using-namespace): one internal vocabulary

/// One thread's part of the kernel. `Kernel` is the FusedKernel of a SliceEvaluator.
template <class Kernel, TeamLike Team>
class SliceSweep {
  using Physics = typename Kernel::Physics;
  using Scalar = typename Physics::Scalar;
  using Fields = typename Kernel::Fields;

  static constexpr int q = Kernel::Sizes::points;
  static constexpr int slots = Physics::slots;

  /// One part at the points of a slice, for each component. Axis 1 is the faster.
  using Slice = Scalar[slots][q * q];

 public:
  /// The block has `count` elements, which start at `element`. Threads past the last gather it
  /// again, which spares a branch, but they neither call the physics nor scatter.
  SUMFACT_INLINE SliceSweep(const Kernel& kernel, const Team& team, Scalar* scratch, int element,
                            int count)
      : kernel_(kernel),
        team_(team),
        own_(scratch + team.team_rank()),
        slice_(modulo(team.team_rank(), q)),
        element_(element + smaller(quotient(team.team_rank(), q), count - 1)),
        exists_(team.team_rank() < count * q) {}

  template <class Call>
  SUMFACT_INLINE void run(const Call& physics) const {
    Fields::template each<Flow::forward>([&](auto input) {
      Fields::template each<Flow::transposed>([&](auto output) { apply(physics, input, output); });
    });
  }

 private:
  template <class Call, class In, class Out>
  SUMFACT_INLINE void apply(const Call& physics, In /*input*/, Out /*output*/) const {
    const auto cell = kernel_.domain.element(element_);
    if (exists_ && slice_ == 0) {
      kernel_.prefetch_maps(0, element_, 1);
    }
    int indices[In::p * In::p] = {};
    Slice values = {};
    gather<In>(indices, values);
    if constexpr (In::tiled) {
      each_slot([&](int s) { copy_line<In::p * In::p>(values[s], in_lds(s)); });
      contract_lines<In, Factor::interp, In::p * In::p>();
      each_slot([&](int s) {
        repeat<In::p>([&](int k) {
          multiply<In, Factor::interp, 1>(in_lds(s, k * In::p), values[s] + k * q);
        });
        interpolate_columns<In>(values[s]);
      });
    }
    each_slot([&](int s) { copy_line<q * q>(values[s], in_lds(s)); });
    contract_lines<In, Factor::grad, q * q>();
    Slice sums = {};
    if (exists_) {
      kernel_.domain.template with_kind<false>(cell, [&](const auto& element) {
        apply_physics<In, Out>(physics, element, values, sums);
      });
    }
    contract_lines<Out, Factor::grad, q * q>();
    each_slot([&](int s) { add_line<q * q>(in_lds(s), sums[s]); });
    if constexpr (Out::tiled) {
      each_slot([&](int s) {
        interpolate_columns<Out>(sums[s]);
        repeat<Out::p>([&](int k) {
          multiply<Out, Factor::interp, 1>(sums[s] + k * q, in_lds(s, k * Out::p));
        });
      });
      contract_lines<Out, Factor::interp, Out::p * Out::p>();
      each_slot([&](int s) { copy_line<Out::p * Out::p>(in_lds(s), sums[s]); });
    }
    scatter<In, Out>(indices, sums);
  }

  /// Finds the derivatives within the slice, calls the physics at each point, and sums the
  /// transposes of those derivatives. The one along axis 0 is in LDS.
  template <class In, class Out, class Call, class Element>
  SUMFACT_INLINE void apply_physics(const Call& physics, const Element& element, Slice& values,
                                    Slice& sums) const {
    Slice along_rows;
    each_row([&](int s, int k) {
      multiply<In, Factor::grad, 1>(values[s] + k * q, along_rows[s] + k * q);
    });
    repeat<q>([&](int j) {
      Scalar along_column[slots][q];
      each_slot(
          [&](int s) { multiply<In, Factor::grad, 2>(column(values[s], j), &along_column[s][0]); });
      repeat<q>([&](int k) {
        const auto at = [&](PointEntry entry) -> Scalar& {
          return entry.part == 0   ? values[entry.slot][k * q + j]
                 : entry.part == 1 ? in_lds(entry.slot)[k * q + j]
                 : entry.part == 2 ? along_rows[entry.slot][k * q + j]
                                   : along_column[entry.slot][k];
        };
        Fields::call(physics, element.at((k * q + j) * q + slice_, j * q + slice_), at);
      });
      each_slot(
          [&](int s) { multiply<Out, Factor::grad, 2>(along_column[s], column(sums[s], j)); });
    });
    each_row([&](int s, int k) {
      multiply<Out, Factor::grad, 1>(along_rows[s] + k * q, sums[s] + k * q, Update::add);
    });
    if constexpr (Out::derivatives.has_value()) {
      each_slot([&](int s) { add_line<q * q>(values[s], sums[s]); });
    }
  }

  template <class Visit>
  SUMFACT_INLINE static void each_slot(const Visit& visit) {
    repeat<slots>(visit);
  }

  template <class Visit>
  SUMFACT_INLINE static void each_row(const Visit& visit) {
    repeat<slots * q>([&](int row) { visit(row / q, row % q); });
  }

  SUMFACT_INLINE static Strided<Scalar*> column(Scalar* slice, int j) { return {slice + j, q}; }

  /// This thread's slice of a slot, from one entry on. Those of neighbouring threads interleave.
  SUMFACT_INLINE Strided<Scalar*> in_lds(int slot, int entry = 0) const {
    return {own_ + (slot * q * q + entry) * Kernel::row, Kernel::row};
  }

  template <class F, Factor factor, int Axis, class From, class To>
  SUMFACT_INLINE void multiply(const From& from, const To& to,
                               Update update = Update::overwrite) const {
    F::template multiply<factor, Axis>(kernel_.tables, from, to, update);
  }

  template <class F>
  SUMFACT_INLINE void interpolate_columns(Scalar* slice) const {
    repeat<q>([&](int j) { multiply<F, Factor::interp, 2>(column(slice, j), column(slice, j)); });
  }

  /// The threads of an element share out its lines along axis 0, and contract them in place.
  template <class F, Factor factor, int Lines>
  SUMFACT_INLINE void contract_lines() const {
    team_.team_barrier();
    repeat<divide_up(Lines, q)>([&](int round) {
      if (const int line = round * q + slice_; line < Lines) {
        each_slot([&](int s) {
          Scalar* const first = in_lds(s, line).first - slice_;
          multiply<F, factor, 0>(first, first);
        });
      }
    });
    team_.team_barrier();
  }

  template <class F>
  SUMFACT_INLINE auto slice_of_nodes() const {
    return [e = element_, i = slice_](int k) { return ElementNode{e, k * F::p + i}; };
  }

  template <class F>
  SUMFACT_INLINE void gather(int* indices, Slice& values) const {
    constexpr int nodes = F::p * F::p;
    const auto& field = kernel_.access.in[0];
    if (slice_ < F::p) {
      locate_nodes<nodes>(field, slice_of_nodes<F>(), indices);
      each_slot(
          [&](int c) { start_gather<nodes>(field, slice_of_nodes<F>(), indices, c, values[c]); });
      each_slot(
          [&](int c) { finish_gather<nodes>(field, slice_of_nodes<F>(), indices, c, values[c]); });
    }
  }

  /// The output often has the restriction of the input, whose indices are then kept.
  template <class In, class F>
  SUMFACT_INLINE void scatter(const int* of_input, Slice& values) const {
    constexpr int nodes = F::p * F::p;
    const auto& field = kernel_.access.out[0];
    if (exists_ && slice_ < F::p) {
      int indices[nodes];
      copy_line<(In::p == F::p ? nodes : 0)>(of_input, indices);
      if (In::p != F::p || !kernel_.access.shares_first_indices()) {
        locate_nodes<nodes>(field, slice_of_nodes<F>(), indices);
      }
      each_slot(
          [&](int c) { scatter_nodes<nodes>(field, slice_of_nodes<F>(), indices, c, values[c]); });
    }
  }

  const Kernel& kernel_;
  const Team& team_;
  Scalar* own_;
  int slice_;
  int element_;
  bool exists_;
};

}  // namespace sumfact::hip::detail
