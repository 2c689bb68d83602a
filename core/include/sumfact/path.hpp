// The types with which you choose the kernels that a basis runs, and learn which were chosen.
// docs/paths.md explains the choices.
#pragma once

#include <iosfwd>
#include <stdexcept>
#include <string>

#include <sumfact/enums.hpp>

namespace sumfact {

/// The last argument of a basis's constructor. The constructor throws Unavailable if a path or
/// mapping that is named here cannot run, and std::invalid_argument if the mapping belongs to
/// another path than the one named.
struct Options {
  Path path = Path::automatic;           ///< The set of kernels.
  Mapping mapping = Mapping::automatic;  ///< Naming a mapping forces its path too.
};

/// What `describe` says about an apply. The texts are for people, and their wording may change.
struct Description {
  Path path = Path::portable;  ///< The path that runs, which is never `automatic`.
  std::string kernel;          ///< The kernel, with its sizes and how it is launched.
  std::string reason;          ///< Why this path, or for an operator this kernel, was chosen.
};

/// Thrown when a forced path or mapping cannot run. The message says what would make it available.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

///@{
/// Prints an enumerator's name, or "invalid" for a value that is no enumerator.
std::ostream& operator<<(std::ostream& out, Op op);
std::ostream& operator<<(std::ostream& out, Path path);
std::ostream& operator<<(std::ostream& out, Mapping mapping);
///@}

/// Prints "path: kernel (reason)".
std::ostream& operator<<(std::ostream& out, const Description& description);

}  // namespace sumfact
