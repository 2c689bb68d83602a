#include "runtime/jit.hpp"

#include <future>
#include <map>
#include <mutex>
#include <utility>

#include <sumfact/detail/architecture.hpp>
#include <sumfact/detail/environment.hpp>
#include <sumfact/path.hpp>

#include "runtime/kernel_cache.hpp"

namespace sumfact::hip::detail {
namespace {

using sumfact::detail::text;
using Kernels = std::vector<KernelHandle>;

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

  Kernels find(const Key& key) {
    const std::lock_guard lock(mutex_);
    return modules_[key].kernels;
  }

  Kernels load(const Key& key, const Program& program, std::string code) {
    const std::lock_guard lock(mutex_);
    Module& module = modules_[key];
    if (module.kernels.empty()) {
      module.code = std::move(code);
      module.kernels = runtime::load(key.first, program, module.code);
    }
    return module.kernels;
  }

 private:
  struct Module {
    std::string code;  ///< A runtime may put off reading it until the first launch.
    Kernels kernels;
  };

  std::mutex mutex_;
  std::map<Key, Module> modules_;
};

Kernels find_or_compile(int device, const Program& program) {
  if (sumfact::detail::environment_choice("hip", "SUMFACT_JIT", {"on", "off"}) == 1) {
    throw Unavailable(
        "it needs kernels that were not built with the library, and SUMFACT_JIT is off: unset "
        "that. SUMFACT_SHAPES builds those of a TensorBasis's automatic mapping, but not at "
        "points");
  }
  const KernelCache cache = KernelCache::from_environment();

  static Loaded loaded;
  const Loaded::Key key{device, key_of(program)};
  if (Kernels kernels = loaded.find(key); !kernels.empty()) {
    return kernels;
  }
  std::optional<std::string> code = cache.find(key.second);
  if (!code) {
    code = runtime::compile(program);
    cache.store(key.second, *code);
  }
  return loaded.load(key, program, std::move(*code));
}

}  // namespace

std::vector<Program> group_programs(std::vector<Program> programs) {
  Program& all = programs.front();
  if (architecture_of(all.architecture).vendor == Vendor::amd) {
    for (std::size_t k = 1; k < programs.size(); ++k) {
      all.source += programs[k].source;
      all.kernels.insert(all.kernels.end(), programs[k].kernels.begin(), programs[k].kernels.end());
    }
    programs.resize(1);
  }
  return programs;
}

Kernels obtain_kernels(int device, std::vector<Program> programs) {
  std::vector<std::future<Kernels>> pending;
  for (Program& program : group_programs(std::move(programs))) {
    // The first program, which is hiprtc's only one, is compiled on the caller's thread. A new
    // thread may have as little as 2 MB of stack, where clang expects 8.
    const auto how = pending.empty() ? std::launch::deferred : std::launch::async;
    pending.push_back(std::async(how, find_or_compile, device, std::move(program)));
  }
  Kernels all;
  for (std::future<Kernels>& part : pending) {
    const Kernels kernels = part.get();
    all.insert(all.end(), kernels.begin(), kernels.end());
  }
  return all;
}

}  // namespace sumfact::hip::detail
