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
  return text(std::hex, std::setw(16), std::setfill('0'), value);
}

/// What precedes the code in an entry. The whole key rules out a clash of file names, and the
/// checksum a damaged file. Its length does not depend on the code.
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

  // Process numbers repeat among the nodes that share a home folder, so the draft's name is random.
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
