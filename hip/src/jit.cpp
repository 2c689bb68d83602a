#include "jit.hpp"

#include <map>
#include <mutex>
#include <utility>

#include <sumfact/detail/environment.hpp>
#include <sumfact/path.hpp>

#include "kernel_cache.hpp"

namespace sumfact::hip::detail {
namespace {

std::string source_of(const Shape& shape) {
  const auto list = [](const int(&sizes)[max_dim]) {
    return text("{", sizes[0], ", ", sizes[1], ", ", sizes[2], "}");
  };
  return text(std::boolalpha, "{.dim = ", shape.dim, ", .nodes = ", list(shape.nodes),
              ", .points = ", list(shape.points), ", .uniform = ", shape.uniform,
              ", .collocated = ", shape.collocated, ", .symmetric = ", shape.symmetric, "}");
}

std::string source_of(const Spec& spec) {
  // Naming every member makes this fail to compile when Spec gains one.
  const auto& [shape, op, order, mapping, items, threads, banks, residents, inline_tables,
               stage_nodes, stage_points, together, streaming, through_points] = spec;
  return text(std::boolalpha, "{", source_of(shape), ", Op::", op,
              order == Order::entries ? ", Order::entries" : ", Order::items",
              ", Mapping::", mapping, ", ", items, ", ", threads, ", ", banks, ", ", residents,
              ", ", inline_tables, ", ", stage_nodes, ", ", stage_points, ", ", together, ", ",
              streaming, ", ", through_points, "}");
}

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

}  // namespace

Program make_program(const Spec& spec, int scalar_bytes, std::string architecture) {
  const std::string name = text("sumfact_", spec.mapping, "_", spec.op);
  return {text("#include <kernels/kernel.hpp>\n"
               "using namespace sumfact;\n"
               "using namespace sumfact::hip::detail;\n"
               "struct Compiled {\n"
               "  using Scalar = ",
               scalar_bytes == 8 ? "double" : "float",
               ";\n"
               "  static constexpr Spec spec",
               source_of(spec),
               ";\n"
               "  static constexpr Shape shape = spec.shape;\n"
               "};\n"
               "extern \"C\" SUMFACT_KERNEL(",
               name, ", Compiled)\n"),
          embedded_headers(), name, std::move(architecture)};
}

KernelHandle obtain_kernel(int device, const Program& program) {
  if (environment_choice("TensorBasis", "SUMFACT_JIT", {"on", "off"}) == 1) {
    throw Unavailable(
        "its kernels were not built with the library and SUMFACT_JIT is off: unset that, or add "
        "the shape to SUMFACT_SHAPES and leave the mapping automatic");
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

}  // namespace sumfact::hip::detail
