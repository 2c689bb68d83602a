// The disk cache of kernels that were compiled at run time. It is only an optimization, so a file
// that cannot be read or written is no error: it costs another compilation.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>

namespace sumfact::hip::detail {

/// A folder of compiled code, which any number of processes may share. A key is a text that holds
/// everything the code depends on.
class KernelCache {
 public:
  /// An empty path switches the cache off.
  explicit KernelCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// The cache that the user has configured. SUMFACT_CACHE=off switches it off. Otherwise its
  /// folder is the first of $SUMFACT_CACHE_DIR, $XDG_CACHE_HOME/sumfact and $HOME/.cache/sumfact
  /// whose variable is set. Throws std::invalid_argument for a bad value of SUMFACT_CACHE.
  static KernelCache from_environment();

  const std::filesystem::path& folder() const { return folder_; }

  /// The code that is stored under a key, or nothing if its file is missing or damaged.
  std::optional<std::string> find(const std::string& key) const;

  /// Stores code under a key. Readers see an entry whole or not at all, however many processes
  /// store it at once.
  void store(const std::string& key, const std::string& code) const;

 private:
  std::filesystem::path file_of(const std::string& key) const;

  std::filesystem::path folder_;
};

}  // namespace sumfact::hip::detail
