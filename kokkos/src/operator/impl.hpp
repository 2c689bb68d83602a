// What the copies of an Operator share.
#pragma once

#include <sumfact/operator.hpp>

#include "operator/runner.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
class TermChecker;

/// A sum of terms that take the same vectors. It checks those, and applies one term after another.
template <class Scalar, class Exec>
class OperatorImpl {
 public:
  struct Summand {
    std::shared_ptr<const TermRunner<Scalar, Exec>> runner;
    std::shared_ptr<const TermChecker<Scalar, Exec>>
        verifier;  ///< Null unless SUMFACT_VERIFY is on.
  };

  explicit OperatorImpl(std::vector<Summand> all);

  void apply(const Exec& exec, std::span<const Array<const Scalar>> x,
             std::span<const Array<Scalar>> y, Update update) const;

  std::vector<Summand> summands;
  std::vector<VectorSize> input_sizes;
  std::vector<VectorSize> output_sizes;

 private:
  void check_apart(std::span<const Array<const Scalar>> x, std::span<const Array<Scalar>> y) const;

  // What messages call each vector.
  std::vector<std::string> x_names_;
  std::vector<std::string> y_names_;
};

}  // namespace sumfact::detail
