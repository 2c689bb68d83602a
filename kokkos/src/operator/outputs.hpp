// What must come before and after the kernels that write the outputs of a term.
#pragma once

#include <span>

#include "labels.hpp"
#include "operator/term.hpp"
#include "restriction/scatterer.hpp"

namespace sumfact::detail {

/// A Scatterer for each subfield. `y` has a vector for each output.
template <class Scalar, class Exec>
class TermOutputs {
 public:
  /// Allocates and fences `exec` if an output is summed in order. The term must outlive this.
  TermOutputs(const Exec& exec, const Term<Scalar, Exec>& term) : term_(term) {
    for (const Subfield<Scalar, Exec>& subfield : term.out) {
      scatterers_.emplace_back(exec, kernel_labels().sum, *subfield.restriction,
                               subfield.quantities.components);
    }
  }

  /// Writes to `accesses` how a kernel is to write each subfield.
  void begin(const Exec& exec, std::span<const Vector<Scalar>> y, Update update,
             FieldAccess<Scalar>* accesses, Constraints constraints = Constraints::in_signs) const {
    for (std::size_t k = 0; k < scatterers_.size(); ++k) {
      accesses[k] =
          scatterers_[k].begin(exec, y[term_.out[k].field], update_of(k, update), constraints);
    }
  }

  void finish(const Exec& exec, std::span<const Vector<Scalar>> y, Update update) const {
    for (std::size_t k = 0; k < scatterers_.size(); ++k) {
      scatterers_[k].finish(exec, y[term_.out[k].field], update_of(k, update));
    }
  }

 private:
  /// Only the first subfield of a field may overwrite. Either all of them sum in order, or none.
  Update update_of(std::size_t k, Update update) const {
    return k > 0 && term_.out[k].field == term_.out[k - 1].field ? Update::add : update;
  }

  const Term<Scalar, Exec>& term_;
  std::vector<Scatterer<Scalar, Exec>> scatterers_;
};

}  // namespace sumfact::detail
