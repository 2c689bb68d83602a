// What `sumfact` can do. Each command prints for people as it goes, and returns the same as JSON.
#pragma once

#include <filesystem>
#include <ostream>
#include <vector>

#include <nlohmann/json.hpp>

#include "shapes.hpp"

namespace sumfact::command {

using Json = nlohmann::ordered_json;

struct Job {
  std::vector<NamedShape> shapes;  ///< Empty for the command's own choice.
  double bytes;                    ///< That a timed call moves.
  std::filesystem::path file;
  std::ostream& out;
  std::ostream& progress;
};

Json info(const Job& job);

/// Its "passed" says whether all was right.
Json check(const Job& job);

Json bench(const Job& job);

// These two have one definition for builds with the HIP path, and one for those without.

/// Throws Unavailable where there is no HIP path.
Json tune(const Job& job);

/// The device, the kernel cache and the tuning file.
Json describe_hip_path();

}  // namespace sumfact::command
