#pragma once

#include <string>

namespace sumfact::detail {

/// What an engine says of the kernel that runs a verb.
struct KernelInfo {
  std::string name;  ///< For people.
  int items;         ///< How many items a block, a team or a host's thread takes at a time.
  bool gains_from_listing =
      false;  ///< Whether its shape would have a faster kernel if it were listed.
};

}  // namespace sumfact::detail
