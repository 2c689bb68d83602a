// What the copies of an Operator share.
#pragma once

#include <functional>

#include <sumfact/operator.hpp>

#include "operator/runner.hpp"

namespace sumfact::detail {

/// What a term keeps from one diagonal or assembly to the next. The layer of matrices defines it.
template <class Scalar, class Exec>
struct TermMatrix;

/// A sum of terms that take the same vectors. It checks those, and applies one term after another.
template <class Scalar, class Exec>
class OperatorImpl {
 public:
  struct Summand {
    std::shared_ptr<const TermRunner<Scalar, Exec>> runner;
    std::shared_ptr<const TermMatrix<Scalar, Exec>> matrix;

    /// Applies the runner and checks its result. It is empty unless SUMFACT_VERIFY is on.
    std::function<void(const Exec&, const TermRunner<Scalar, Exec>&, const TermVectors<Scalar>&,
                       Update)>
        verify{};

    const Term<Scalar, Exec>& term() const { return *runner->term(); }
  };

  explicit OperatorImpl(std::vector<Summand> all);

  static Operator<Scalar, Exec> sum_of(std::vector<Summand> all) {
    return SharedState::wrap<Operator<Scalar, Exec>>(
        std::make_shared<const OperatorImpl>(std::move(all)));
  }

  void apply(const Exec& exec, std::span<const Array<const Scalar>> x,
             std::span<const Array<Scalar>> y, Update update) const;

  /// Refuses, in the name of `call`, an output that overlaps itself or an array to which a term is
  /// bound.
  void check_output(const char* call, const Argument& output) const;

  /// The sizes for a message, as in "(81 x 2, 25 x 1) -> (81 x 2)".
  std::string sizes() const;

  std::vector<Summand> summands;
  std::vector<VectorSize> input_sizes;
  std::vector<VectorSize> output_sizes;
  std::vector<ArgumentKind> output_kinds;  ///< Of each vector in y.

 private:
  void check_apart(std::span<const Array<const Scalar>> x, std::span<const Array<Scalar>> y) const;
  void check_additions(std::span<const Array<Scalar>> y, Update update) const;

  /// The arrays of one apply for the direct outputs of a term.
  void find_direct(const Term<Scalar, Exec>& term, std::span<const Array<Scalar>> y,
                   PointField<Scalar>* direct) const;

  // What messages call each vector.
  std::vector<std::string> x_names_;
  std::vector<std::string> y_names_;

  // Where in y the vector of each output field lies, and that of each integral or maximum.
  std::vector<std::size_t> field_places_;
  std::vector<std::size_t> total_places_;
};

}  // namespace sumfact::detail
