// Says which entries of a physics' matrix are wanted at the points, and in which planes.
#pragma once

#include <vector>

#include "operator/term.hpp"

namespace sumfact::detail {

/// An entry is named by the plane of its input and that of its output. Those that are not kept are
/// only checked, and cost no memory.
template <class Scalar, class Exec>
class EntryPlanes {
  using Field = Subfield<Scalar, Exec>;

 public:
  static constexpr int nowhere = Probes<Scalar>::Destination::nowhere;

  explicit EntryPlanes(const Term<Scalar, Exec>& term)
      : outputs_(term.form.signature.out.planes()),
        planes_(Index{term.form.signature.in.planes()} * outputs_, nowhere) {
    for (const Field& input : term.in) {
      if (term.inputs[input.field].is_frozen()) {  // It is evaluated in its own planes.
        count_ = input.first_plane + input.quantities.planes();
      }
    }
  }

  /// The planes in use, which come first in the work space.
  int count() const { return count_; }

  bool has_blocks() const { return has_blocks_; }

  int of(int input, int output) const { return planes_[Index{input} * outputs_ + output]; }

  /// Adds a plane, which is to hold the sum of some entries, and returns it.
  int add_plane() { return count_++; }

  void keep(int input, int output, int plane) { planes_[Index{input} * outputs_ + output] = plane; }

  /// Keeps each entry between two subfields in a plane of its own, as (input, output).
  void keep_block(const Field& input, const Field& output) {
    for (int from = 0; from < input.quantities.planes(); ++from) {
      for (int to = 0; to < output.quantities.planes(); ++to) {
        keep(input.first_plane + from, output.first_plane + to, add_plane());
      }
    }
    has_blocks_ = true;
  }

 private:
  int outputs_;
  std::vector<int> planes_;
  int count_ = 0;
  bool has_blocks_ = false;
};

}  // namespace sumfact::detail
