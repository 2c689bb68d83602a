#include "runtime/runtime.hpp"

#include <unistd.h>

#include <map>
#include <mutex>

#include <sumfact/detail/environment.hpp>
#include <sumfact/path.hpp>

#include "runtime/vendor_names.hpp"

namespace sumfact::hip::detail::runtime {
namespace {

using sumfact::detail::text;

template <class Exception = std::runtime_error>
void check(SUMFACT_API(Error_t) status, const char* action) {
  if (status != SUMFACT_API(Success)) {
    // Left standing, the error would be blamed on the application's next kernel.
    static_cast<void>(SUMFACT_API(GetLastError)());
    throw Exception(text("sumfact could not ", action, ": ", SUMFACT_API(GetErrorString)(status)));
  }
}

/// Asking costs less than setting, and this is on the path of every launch.
void select(int device) {
  if (current_device() != device) {
    check(SUMFACT_API(SetDevice)(device), "select the device");
  }
}

/// While it lives, this thread may load code although a stream is being captured in a graph. A verb
/// at points compiles at its first use, which can be during a capture.
class OutsideCapture {
 public:
  OutsideCapture() { exchange(); }
  OutsideCapture(const OutsideCapture&) = delete;
  OutsideCapture& operator=(const OutsideCapture&) = delete;
  ~OutsideCapture() { exchange(); }

 private:
  void exchange() { static_cast<void>(SUMFACT_API(ThreadExchangeStreamCaptureMode)(&mode_)); }

  SUMFACT_API(StreamCaptureMode) mode_ = SUMFACT_API(StreamCaptureModeRelaxed);
};

/// hiprtc works through temporary files, and fails with an empty log where it cannot write them.
std::string temporary_folder_fault() {
  const std::string named = environment("TMPDIR");
  const std::string folder = named.empty() ? "/tmp" : named;
  return access((folder + "/.").c_str(), W_OK) == 0
             ? ""
             : text("\nIt needs a temporary folder, and \"", folder,
                    "\" cannot be written to: set TMPDIR to one that can.");
}

/// One run of the run-time compiler.
class Compilation {
 public:
  explicit Compilation(const Program& program) {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const Header& header : program.headers) {
      names.push_back(header.name);
      texts.push_back(header.text);
    }
    check(SUMFACT_RTC(CreateProgram)(&handle_, program.source.c_str(), "sumfact_kernels.cu",
                                     static_cast<int>(names.size()), texts.data(), names.data()));
  }

  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation() { SUMFACT_RTC(DestroyProgram)(&handle_); }

  std::string run(const std::vector<std::string>& options) {
    std::vector<const char*> words;
    words.reserve(options.size());
    for (const std::string& option : options) {
      words.push_back(option.c_str());
    }
    check(SUMFACT_RTC(CompileProgram)(handle_, static_cast<int>(words.size()), words.data()));
    std::size_t size = 0;
    check(vendor::get_code_size(handle_, &size));
    std::string code(size, '\0');
    check(vendor::get_code(handle_, code.data()));
    return code;
  }

 private:
  void check(SUMFACT_RTC(Result) status) const {
    if (status == vendor::compiled) {
      return;
    }
    std::size_t size = 0;
    std::string log;
    if (handle_ != nullptr && SUMFACT_RTC(GetProgramLogSize)(handle_, &size) == vendor::compiled) {
      log.resize(size);
      SUMFACT_RTC(GetProgramLog)(handle_, log.data());
    }
    throw Unavailable(text("run-time compilation failed: ", SUMFACT_RTC(GetErrorString)(status),
                           temporary_folder_fault(), "\n", log.c_str()));
  }

  SUMFACT_RTC(Program) handle_ = nullptr;
};

/// A runtime takes milliseconds to answer, and every basis asks.
const vendor::DeviceProperties& properties_of(int device) {
  static std::mutex mutex;
  static std::map<int, vendor::DeviceProperties> known;
  const std::lock_guard lock(mutex);
  if (!known.contains(device)) {
    vendor::DeviceProperties properties{};
    check(SUMFACT_API(GetDeviceProperties)(&properties, device), "query the device");
    known.emplace(device, properties);
  }
  return known.at(device);
}

}  // namespace

Memory memory() { return Memory::device; }

int current_device() {
  int current = -1;
  check(SUMFACT_API(GetDevice)(&current), "query the device");
  return current;
}

std::string architecture(int device) { return vendor::architecture_name(properties_of(device)); }

std::string device_name(int device) { return properties_of(device).name; }

void launch(Queue queue, KernelHandle kernel, Grid grid, void** arguments) {
  select(queue.device);
  check(vendor::allow_lds(kernel.address, grid.lds_bytes), "give a kernel its shared memory");
  check(kernel.loaded ? vendor::launch_loaded(kernel.address, grid, arguments, queue.stream)
                      : SUMFACT_API(LaunchKernel)(kernel.address, dim3(grid.columns, grid.rows),
                                                  dim3(grid.threads), arguments, grid.lds_bytes,
                                                  static_cast<SUMFACT_API(Stream_t)>(queue.stream)),
        "launch a kernel");
}

int spilled_bytes(const void* kernel) {
  const OutsideCapture allowed;  // The runtime may load the kernel only now.
  SUMFACT_API(FuncAttributes) attributes{};
  check(SUMFACT_API(FuncGetAttributes)(&attributes, kernel), "query a kernel");
  return static_cast<int>(attributes.localSizeBytes);
}

std::string compiler() {
  int major = 0;
  int minor = 0;
  int release = 0;
  SUMFACT_RTC(Version)(&major, &minor);
  // hiprtc keeps its version over many releases of ROCm. A failure leaves the release at 0.
  static_cast<void>(SUMFACT_API(RuntimeGetVersion)(&release));
  std::string identity = text(major, ".", minor, " ", release);
  for (const std::string& option : vendor::compiler_options("")) {
    identity += text(" ", option);
  }
  // hiprtc takes further options from these.
  for (const char* name :
       {"HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND", "GPU_ENABLE_WGP_MODE"}) {
    identity += text(" ", sumfact::detail::environment(name));
  }
  return identity;
}

std::string compile(const Program& program) {
  return Compilation(program).run(vendor::compiler_options(program.architecture));
}

std::vector<KernelHandle> load(int device, const Program& program, const std::string& code) {
  const OutsideCapture allowed;
  check(SUMFACT_API(SetDevice)(device), "select the device");
  vendor::Module module = nullptr;
  check<Unavailable>(vendor::load_module(&module, code.data()), "load compiled kernels");
  std::vector<KernelHandle> kernels;
  for (const std::string& name : program.kernels) {
    vendor::Function function = nullptr;
    check<Unavailable>(vendor::get_function(&function, module, name.c_str()), "find a kernel");
    kernels.push_back({function, true});
  }
  return kernels;
}

}  // namespace sumfact::hip::detail::runtime
