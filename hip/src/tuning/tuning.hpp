// Launch shapes that were timed on a device, and the file that holds them. docs/command.md gives
// the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "basis/launch_table.hpp"

namespace sumfact::hip::detail {

/// One kernel's.
struct Tuned {
  std::string shape;  ///< As `name_of` has it.
  int scalar_bytes;
  Op op;
  Order order;
  Mapping mapping;
  Block block;

  bool operator==(const Tuned&) const = default;
};

struct Tuning {
  std::string architecture;
  std::string device;
  std::vector<Tuned> kernels{};
  std::filesystem::path file{};  ///< That it was read from.

  static Tuning empty_for(int device);

  /// Throws std::invalid_argument if the file is damaged, or from another kind of device.
  static Tuning read(const std::filesystem::path& file, int device);

  /// From the file that SUMFACT_TUNING names, if any. Throws likewise.
  static Tuning from_environment(int device);

  /// Throws std::invalid_argument.
  void write(const std::filesystem::path& to) const;

  /// Throws std::invalid_argument if the file asks for a block that cannot run.
  std::optional<Spec> find(Request request) const;
};

/// As the file names a layout.
std::string word_of(Order order);

/// What is worth timing in place of the launch table's choice.
std::vector<Tuned> candidates(Request request);

}  // namespace sumfact::hip::detail
