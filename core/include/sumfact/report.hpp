// What cross_check and SUMFACT_VERIFY find.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <vector>

#include <sumfact/enums.hpp>

namespace sumfact {

/// One comparison of a verb's results, by the entry that is furthest out of its tolerance. The
/// texts are for people, and their wording may change.
struct Finding {
  Op op = Op::interp;
  std::string call;     ///< The kind of points and the update.
  std::string kernel;   ///< Whose result `value` is.
  std::string against;  ///< Whose `expected` is: another kernel's, or the reference's.

  std::int64_t element = 0;
  std::int64_t component = 0;
  int direction = -1;      ///< -1 unless the entry is a derivative.
  std::int64_t point = 0;  ///< As the output numbers it. In a transpose it is a node.

  double value = 0;
  double expected = 0;
  double error = 0;  ///< Infinite if either of the two is not finite.
  double tolerance = 0;

  bool passed() const { return error <= tolerance; }
};

struct Report {
  std::vector<Finding> findings;
  std::vector<std::string> skipped;  ///< What could not run, and why.

  bool passed() const;

  /// The finding whose error is the largest share of its tolerance.
  Finding worst() const;
};

/// What a verb throws under SUMFACT_VERIFY=1 if its result is wrong. The output is written by then.
class Mismatch : public std::runtime_error {
 public:
  explicit Mismatch(Finding finding);

  const Finding& finding() const { return finding_; }

 private:
  Finding finding_;
};

std::ostream& operator<<(std::ostream& out, const Finding& finding);

/// The verdict, the worst finding, and what was skipped.
std::ostream& operator<<(std::ostream& out, const Report& report);

}  // namespace sumfact
