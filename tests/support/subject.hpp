// A basis of any scalar type on any path and space, behind an interface without Kokkos.
#pragma once

#include <memory>
#include <vector>

#include <sumfact/detail/check/reference.hpp>
#include <sumfact/detail/kernels/batch.hpp>

#include "support/route.hpp"
#include "support/storage.hpp"

namespace sumfact::tests {

class Subject {
 public:
  static std::unique_ptr<Subject> make(const Route& route, const std::vector<Basis1D>& axes,
                                       bool single = false);
  static std::unique_ptr<Subject> make(const Route& route, const detail::DenseData& tables,
                                       bool single = false);
  virtual ~Subject() = default;

  /// With one component, the Views drop that index. `weights` ignores `in`.
  virtual Description apply(Op op, const Storage& in, Storage& out, Update update) const = 0;

  /// How many items a block, a team or a host's thread takes at a time.
  virtual int items_in_block(Op op, detail::Order order) const = 0;

  virtual Extents input_of(Op op, int elements, int components) const = 0;
  virtual Extents output_of(Op op, int elements, int components) const = 0;

  /// Overwrites a new LayoutRight output.
  Storage apply(Op op, const Storage& in) const {
    Storage out(output_of(op, in.extents[0], in.extents[1]), layout_right);
    apply(op, in, out, Update::overwrite);
    return out;
  }
};

}  // namespace sumfact::tests
