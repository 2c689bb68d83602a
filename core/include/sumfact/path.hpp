// Choosing whose kernels run, and learning what was chosen.
#pragma once

#include <iosfwd>
#include <stdexcept>
#include <string>

#include <sumfact/enums.hpp>

namespace sumfact {

struct Options {
  Path path = Path::automatic;
  Mapping mapping = Mapping::automatic;  ///< Naming one forces its path too.
};

/// What an apply runs. The texts are for people, and their wording may change.
struct Description {
  Path path = Path::portable;  ///< Never `automatic`.
  std::string kernel;
  std::string reason;  ///< Why it is this path.
};

/// A forced path or mapping cannot run. The message says what would make it available.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Enumerators print as their names.
std::ostream& operator<<(std::ostream& out, Op op);
std::ostream& operator<<(std::ostream& out, Path path);
std::ostream& operator<<(std::ostream& out, Mapping mapping);
std::ostream& operator<<(std::ostream& out, const Description& description);

}  // namespace sumfact
