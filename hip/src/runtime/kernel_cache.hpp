// Compiled kernels on disk. The cache is disposable: whatever goes wrong here is a miss.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>

namespace sumfact::hip::detail {

class KernelCache {
 public:
  /// An empty folder switches the cache off.
  explicit KernelCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Follows SUMFACT_CACHE, SUMFACT_CACHE_DIR, XDG_CACHE_HOME and HOME, in that order.
  static KernelCache from_environment();

  const std::filesystem::path& folder() const { return folder_; }

  std::optional<std::string> find(const std::string& key) const;

  /// Readers see an entry whole or not at all, however many processes store it at once.
  void store(const std::string& key, const std::string& code) const;

 private:
  std::filesystem::path file_of(const std::string& key) const;

  std::filesystem::path folder_;
};

}  // namespace sumfact::hip::detail
