// The runtime of hip/src/runtime.hpp on the emulator. Its run-time compiler is the host's.
#include "runtime/runtime.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>

#include <sumfact/detail/message.hpp>
#include <sumfact/path.hpp>

#include "emulator.hpp"
#include "vendor.hpp"

namespace sumfact::emulator {
namespace {

using detail::text;

std::atomic<int> compilation_count = 0;

/// A temporary folder.
class TemporaryFolder {
 public:
  TemporaryFolder() { std::filesystem::create_directories(folder_); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ / name; }

  void write(const std::string& name, const std::string& contents) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << contents;
  }

  std::string read(const std::string& name) const {
    return text(std::ifstream(folder_ / name, std::ios::binary).rdbuf());
  }

 private:
  static inline std::atomic<int> count = 0;
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / text("sumfact-emulator-", getpid(), "-", count++);
};

std::string shell_word(const std::string& word) {
  std::string quoted = "'";
  for (const char c : word) {
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  }
  return quoted + "'";
}

std::string vendor_header() { return text(std::ifstream(SUMFACT_VENDOR_HEADER).rdbuf()); }

}  // namespace

Settings& settings() {
  static Settings current;
  return current;
}

int compilations() { return compilation_count; }

const void* remember(const Kernel& kernel) {
  static std::mutex mutex;
  static std::map<void (*)(), Kernel> kernels;
  const std::lock_guard lock(mutex);
  return &kernels.try_emplace(kernel.function, kernel).first->second;
}

}  // namespace sumfact::emulator

namespace sumfact::hip::detail::runtime {

using sumfact::detail::text;

Memory memory() { return Memory::host; }

int current_device() { return 0; }

std::string architecture(int /*device*/) { return emulator::settings().architecture; }

std::string device_name(int /*device*/) { return emulator::settings().device_name; }

int spilled_bytes(const void* /*kernel*/) { return emulator::settings().spilled_bytes; }

void launch(Queue /*queue*/, KernelHandle kernel, Grid grid, void** arguments) {
  const auto& entry = *static_cast<const emulator::Kernel*>(kernel.address);
  if (entry.argument_bytes >
      (emulator::settings().architecture.starts_with("sm_") ? 32764 : 4096)) {
    throw emulator::Fault(text("a kernel takes ", entry.argument_bytes, " bytes of arguments"));
  }
  emulator::run_grid(grid, [&] { entry.call(entry.function, arguments); });
}

std::string compiler() {
  return text(SUMFACT_HOST_COMPILER, SUMFACT_HOST_FLAGS, emulator::settings().source_suffix,
              std::hash<std::string>{}(emulator::vendor_header()));
}

std::string compile(const Program& program) {
  ++emulator::compilation_count;
  const emulator::TemporaryFolder folder;
  for (const Header& header : program.headers) {
    folder.write(header.name, header.text);
  }
  folder.write("emulator.hpp", emulator::vendor_header());
  std::string source = "#define SUMFACT_VENDOR_HEADER <emulator.hpp>\n" + program.source;
  for (const std::string& name : program.kernels) {
    source += text("extern \"C\" [[gnu::visibility(\"default\")]] const void* address_of_", name,
                   "() { return address_of(", name, "_parts::", name, "); }\n");
  }
  folder.write("kernel.cpp", source + emulator::settings().source_suffix);
  const std::string command =
      text("cd ", emulator::shell_word(folder.path(".")), " && ",
           emulator::shell_word(SUMFACT_HOST_COMPILER), " ", SUMFACT_HOST_FLAGS,
           " -std=c++20 -shared -fPIC -fvisibility=hidden -I. kernel.cpp -o kernel.so 2>log");
  // NOLINTNEXTLINE(bugprone-command-processor): every path in it is quoted
  if (std::system(command.c_str()) != 0) {
    throw Unavailable("run-time compilation failed:\n" + folder.read("log"));
  }
  return folder.read("kernel.so");
}

std::vector<KernelHandle> load(int /*device*/, const Program& program, const std::string& code) {
  const emulator::TemporaryFolder folder;
  folder.write("kernel.so", code);
  void* const library = dlopen(folder.path("kernel.so").c_str(), RTLD_NOW);
  if (library == nullptr) {
    throw Unavailable(dlerror());
  }
  std::vector<KernelHandle> kernels;
  for (const std::string& name : program.kernels) {
    void* const address_of = dlsym(library, text("address_of_", name).c_str());
    kernels.push_back({reinterpret_cast<const void* (*)()>(address_of)(), true});
  }
  return kernels;
}

}  // namespace sumfact::hip::detail::runtime
