// The results of `cross_check` and SUMFACT_VERIFY. docs/checking.md says what they compare, and how
// the tolerance is derived.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <vector>

#include <sumfact/enums.hpp>

namespace sumfact {

/// One comparison of two results of a verb or an operator, represented by the entry whose error is
/// the largest share of its tolerance. The texts are for people, and their wording may change.
struct Finding {
  Op op = Op::interp;   ///< The verb, or Op::apply for an operator.
  std::string call;     ///< The kind of points, and whether the verb overwrote or added.
  std::string kernel;   ///< The kernel that computed `value`.
  std::string against;  ///< What computed `expected`: another kernel, or the reference.

  // These locate the entry in the verb's output.
  std::int64_t element = 0;    ///< The element.
  std::int64_t component = 0;  ///< The component of the field.
  int direction = -1;          ///< Of a derivative or a vector, or -1 if the entry has none.
  std::int64_t point = 0;  ///< The index of the point in the output, or of the node in a transpose.

  double value = 0;      ///< What `kernel` gave.
  double expected = 0;   ///< What `against` gave.
  double error = 0;      ///< Their absolute difference, which is infinite if either is not finite.
  double tolerance = 0;  ///< The largest error that rounding can explain.

  // With `component`, these locate an entry of an operator's result. They are -1 for a verb.
  // `element` and `point` are then an element that has the unknown and its node there, or -1.
  int field = -1;             ///< Among the outputs.
  std::int64_t unknown = -1;  ///< The row of that output.

  /// Whether rounding can explain the error.
  bool passed() const { return error <= tolerance; }
};

/// What `cross_check` returns.
struct Report {
  std::vector<Finding> findings;     ///< One for each comparison, whether it passed or not.
  std::vector<std::string> skipped;  ///< What could not run, and why. That is not a failure.

  /// Whether every finding passed.
  bool passed() const;

  /// The finding whose error is the largest share of its tolerance. If there are no findings, it is
  /// a default Finding, which passes.
  Finding worst() const;
};

/// What a verb or an operator throws under SUMFACT_VERIFY=1 if its result is wrong. It has already
/// written that result to its output.
class Mismatch : public std::runtime_error {
 public:
  /// Its message is the finding, as that is printed.
  explicit Mismatch(Finding finding);

  /// The comparison that failed.
  const Finding& finding() const { return finding_; }

 private:
  Finding finding_;
};

/// Prints the entry with its error and tolerance, and then both values with their sources.
std::ostream& operator<<(std::ostream& out, const Finding& finding);

/// Prints how many comparisons passed, the worst finding, and what was skipped.
std::ostream& operator<<(std::ostream& out, const Report& report);

}  // namespace sumfact
