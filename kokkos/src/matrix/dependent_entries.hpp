// The entries of S^T A S, where A is the term of the elements that touch a dependent, and S fills
// its side vectors.
#pragma once

#include "matrix/term_assembly.hpp"
#include "operator/side_fields.hpp"

namespace sumfact::detail {

/// Multiplied out entry by entry, an element with one hanging face of degree 4 would have thirty
/// times as many as any other. So the host forms the product, which has each place once.
template <class Scalar, class Exec>
class DependentEntries {
 public:
  /// `fields` are the user's, and `of_slots` assembles A. Allocates and fences `exec`. Throws
  /// std::invalid_argument in the name of `call` if the physics is not linear.
  DependentEntries(const Exec& exec, const char* call, const TermFields<Scalar, Exec>& fields,
                   const SideFields<Scalar, Exec>& side,
                   const TermAssembly<Scalar, Exec>& of_slots) {
    const auto count = static_cast<Index>(of_slots.entries());
    const auto places = allocate<std::int64_t>(exec, "sumfact::rows", 2 * count);
    const auto values = allocate<Scalar>(exec, "sumfact::values", count);
    {
      const auto held = side.fill_states(exec);
      of_slots.write(exec, call, Linearity::to_be_tested, values.data(), places.data(),
                     places.data() + count);
    }
    const std::vector<std::int64_t> numbers = to_host(exec, places);
    std::vector<SparseEntry> middle;
    for (const Scalar value : to_host(exec, values)) {
      middle.push_back({numbers[middle.size()], numbers[count + middle.size()], value});
    }
    for (const SparseEntry& entry :
         triple_product(side_matrix(fields, side, Flow::transposed), middle,
                        side_matrix(fields, side, Flow::forward))) {
      rows_.push_back(entry.row);
      columns_.push_back(entry.column);
      values_.push_back(static_cast<Scalar>(entry.weight));
    }
  }

  Index entries() const { return std::ssize(values_); }

  // These two are as in TermAssembly.

  void check(const Exec& exec, const char* call, const std::int64_t* rows,
             const std::int64_t* columns) const {
    if (to_host(exec, rows, entries()) != rows_ || to_host(exec, columns, entries()) != columns_) {
      refuse(call, another_pattern);
    }
  }

  void write(const Exec& exec, Scalar* values, std::int64_t* rows, std::int64_t* columns) const {
    const auto upload = [&]<class T>(T* to, const std::vector<T>& from) {
      Kokkos::deep_copy(exec, Borrowed<T, typename Exec::memory_space>(to, from.size()),
                        Borrowed<const T>(from.data(), from.size()));
    };
    upload(values, values_);
    if (rows != nullptr) {
      upload(rows, rows_);
      upload(columns, columns_);
    }
    fence(exec, "sumfact::assemble");
  }

 private:
  /// The maps of all fields that are not frozen, as one matrix with the numbering of a Coo.
  static std::vector<SparseEntry> side_matrix(const TermFields<Scalar, Exec>& fields,
                                              const SideFields<Scalar, Exec>& side, Flow flow) {
    std::vector<SparseEntry> all;
    Index first_slot = 0;
    Index first_unknown = 0;
    for (std::size_t k = 0; k < fields.wholes(flow).size(); ++k) {
      if (const TermField<Scalar, Exec>& field = fields.wholes(flow)[k]; !field.is_frozen()) {
        for (const auto& [slot, unknown, weight] : side.map(flow, k).entries(field.components)) {
          all.push_back({first_slot + slot, first_unknown + unknown, weight});
        }
        first_slot += Index{side.map(flow, k).numbering().size()} * field.components;
        first_unknown += Index{field.restriction->unknowns} * field.components;
      }
    }
    return all;
  }

  std::vector<std::int64_t> rows_;
  std::vector<std::int64_t> columns_;
  std::vector<Scalar> values_;
};

}  // namespace sumfact::detail
