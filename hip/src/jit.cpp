#include "jit.hpp"

#include <map>
#include <mutex>
#include <utility>

#include <sumfact/detail/environment.hpp>
#include <sumfact/path.hpp>

#include "kernel_cache.hpp"

namespace sumfact::hip::detail {
namespace {

using sumfact::detail::text;

std::string key_of(const Program& program) {
  std::string key = text(runtime::compiler(), "\n", program.architecture, "\n");
  for (const Header& header : program.headers) {
    key += text(header.name, " ", std::hash<std::string_view>{}(header.text), "\n");
  }
  return key + program.source;
}

/// The kernels that this process has loaded, by device and key.
class Loaded {
 public:
  using Key = std::pair<int, std::string>;

  KernelHandle find(const Key& key) {
    const std::lock_guard lock(mutex_);
    return modules_[key].kernel;
  }

  KernelHandle load(const Key& key, const Program& program, std::string code) {
    const std::lock_guard lock(mutex_);
    Module& module = modules_[key];
    if (!module.kernel.loaded) {
      module.code = std::move(code);
      module.kernel = runtime::load(key.first, program, module.code);
    }
    return module.kernel;
  }

 private:
  struct Module {
    std::string code;  ///< A runtime may put off reading it until the first launch.
    KernelHandle kernel;
  };

  std::mutex mutex_;
  std::map<Key, Module> modules_;
};

KernelHandle find_or_compile(int device, const Program& program) {
  if (sumfact::detail::environment_choice("hip", "SUMFACT_JIT", {"on", "off"}) == 1) {
    throw Unavailable(
        "it needs kernels that were not built with the library, and SUMFACT_JIT is off: unset "
        "that. SUMFACT_SHAPES builds those of a TensorBasis's automatic mapping, but not at "
        "points");
  }
  const KernelCache cache = KernelCache::from_environment();

  static Loaded loaded;
  const Loaded::Key key{device, key_of(program)};
  if (const KernelHandle kernel = loaded.find(key); kernel.loaded) {
    return kernel;
  }
  std::optional<std::string> code = cache.find(key.second);
  if (!code) {
    code = runtime::compile(program);
    cache.store(key.second, *code);
  }
  return loaded.load(key, program, std::move(*code));
}

}  // namespace

std::shared_future<KernelHandle> obtain_kernel(int device, Program program) {
  return std::async(std::launch::async, find_or_compile, device, std::move(program));
}

}  // namespace sumfact::hip::detail
