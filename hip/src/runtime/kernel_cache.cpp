// The files of the kernel cache. Each is named by the hash of its key, and holds the key, a
// checksum and the compiled code.
#include "runtime/kernel_cache.hpp"

#include <fstream>
#include <functional>
#include <iomanip>
#include <random>
#include <sstream>

#include <sumfact/detail/environment.hpp>

namespace sumfact::hip::detail {
namespace {

using sumfact::detail::environment;
using sumfact::detail::text;

std::string hex(std::size_t value) {
  constexpr int hash_digits = 16;  // Every 64-bit hash is padded to this length.
  return text(std::hex, std::setw(hash_digits), std::setfill('0'), value);
}

/// The text that precedes the code in a file. It has the whole key, to detect two keys that hash to
/// one file name, and a checksum of the code, to detect damage. Its length does not depend on the
/// code, which is how `find` knows where the code starts.
std::string preamble(const std::string& key, const std::string& code) {
  return key + "\n" + hex(std::hash<std::string>{}(code)) + "\n";
}

}  // namespace

KernelCache KernelCache::from_environment() {
  using Folder = std::filesystem::path;
  if (sumfact::detail::environment_choice("hip", "SUMFACT_CACHE", {"on", "off"}) == 1) {
    return KernelCache({});
  }
  if (const Folder named = environment("SUMFACT_CACHE_DIR"); !named.empty()) {
    return KernelCache(named);
  }
  if (const Folder caches = environment("XDG_CACHE_HOME"); !caches.empty()) {
    return KernelCache(caches / "sumfact");
  }
  const Folder home = environment("HOME");
  return KernelCache(home.empty() ? home : home / ".cache" / "sumfact");
}

std::optional<std::string> KernelCache::find(const std::string& key) const {
  if (folder_.empty()) {
    return std::nullopt;
  }
  std::ostringstream contents;
  contents << std::ifstream(file_of(key), std::ios::binary).rdbuf();
  const std::string entry = contents.str();
  std::string code = entry.substr(std::min(entry.size(), preamble(key, "").size()));
  if (!entry.starts_with(preamble(key, code))) {
    return std::nullopt;
  }
  return code;
}

void KernelCache::store(const std::string& key, const std::string& code) const {
  if (folder_.empty()) {
    return;
  }
  std::error_code error;
  std::filesystem::create_directories(folder_, error);

  // The entry is written to a temporary file and then renamed, which is atomic. That file's name is
  // random because process IDs repeat among the cluster nodes that share a home folder.
  std::random_device random;
  const std::filesystem::path draft = folder_ / text(random(), "-", random(), ".draft");
  std::ofstream out(draft, std::ios::binary);
  out << preamble(key, code) << code;
  out.close();
  if (out.good()) {
    std::filesystem::rename(draft, file_of(key), error);
  }
  std::filesystem::remove(draft, error);
}

std::filesystem::path KernelCache::file_of(const std::string& key) const {
  return folder_ / (hex(std::hash<std::string>{}(key)) + ".kernel");
}

}  // namespace sumfact::hip::detail
