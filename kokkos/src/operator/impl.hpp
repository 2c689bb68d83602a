// What the copies of an Operator share.
#pragma once

#include <functional>

#include <sumfact/operator.hpp>

#include "operator/side_fields.hpp"

namespace sumfact::detail {

/// What a term keeps from one diagonal or assembly to the next. The layer of matrices defines it.
template <class Scalar, class Exec>
struct TermMatrix;

/// One term of a sum, with all that runs it.
template <class Scalar, class Exec>
struct OperatorSummand {
  std::shared_ptr<const Definition<Scalar, Exec>> definition;
  std::shared_ptr<const TermRunner<Scalar, Exec>> runner;
  std::shared_ptr<const TermMatrix<Scalar, Exec>> matrix;

  /// Applies the runner and checks its result. It is empty unless SUMFACT_VERIFY is on.
  std::function<void(const Exec&, const TermRunner<Scalar, Exec>&, const TermVectors<Scalar>&,
                     Update)>
      verify{};

  // The elements that touch a dependent are not among the runner's. They are a summand of their
  // own, on side vectors. Both are null if there are none.
  std::shared_ptr<const OperatorSummand> touching{};
  std::shared_ptr<const SideFields<Scalar, Exec>> side{};

  /// Chooses the engine, and throws std::invalid_argument. It is defined in make_operator.cpp.
  static OperatorSummand of(const Exec& exec,
                            const std::shared_ptr<const Definition<Scalar, Exec>>& definition,
                            TermPiece<Scalar, Exec> piece);

  const Term<Scalar, Exec>& term() const { return *runner->term(); }

  void apply(const Exec& exec, const TermVectors<Scalar>& vectors, Update update) const {
    verify ? verify(exec, *runner, vectors, update) : runner->apply(exec, vectors, update);
    if (touching) {
      const auto on_side = [&](const TermVectors<Scalar>& own, Update how) {
        touching->apply(exec, own, how);
      };
      side->apply(exec, vectors, std::cref(on_side));  // A reference takes no allocation.
    }
  }

  OperatorSummand unfused() const {
    OperatorSummand other = *this;
    other.runner = std::make_shared<const TermRunner<Scalar, Exec>>(
        term().instance(), runner->term(), EngineKind::unfused);
    other.touching =
        touching ? std::make_shared<const OperatorSummand>(touching->unfused()) : nullptr;
    return other;
  }
};

/// A sum of terms that take the same vectors. It checks those, and applies one term after another.
template <class Scalar, class Exec>
class OperatorImpl {
 public:
  using Summand = OperatorSummand<Scalar, Exec>;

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

  /// Those of the summands, and of their elements that touch a dependent.
  std::vector<const Term<Scalar, Exec>*> all_terms() const;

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
