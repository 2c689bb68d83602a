// Takes the place of the few functions of the HIP runtime that need a GPU. So the library's own
// host code plans, compiles and launches, and run.py gets each launch. Device memory is the host's.
#include <elf.h>

#include <cstring>
#include <deque>
#include <map>
#include <string>

#include <gtest/gtest.h>
#include <hip/hip_runtime_api.h>

namespace {

/// `code` is empty for a kernel that hipcc has compiled. It returns whether the kernel ran to its
/// end.
using Launch = bool (*)(const char* code, std::size_t code_bytes, const char* name,
                        unsigned columns, unsigned rows, unsigned threads, void** arguments);

struct Function {
  const std::string* code;
  std::string name;
};

struct StandIn {
  std::string architecture;
  Launch launch = nullptr;
  std::deque<std::string> modules{std::string()};
  std::deque<Function> loaded;
  std::map<const void*, Function> compiled;

  hipError_t run(const Function& kernel, dim3 grid, unsigned threads, void** arguments) const {
    return launch(kernel.code->data(), kernel.code->size(), kernel.name.c_str(), grid.x, grid.y,
                  threads, arguments)
               ? hipSuccess
               : hipErrorLaunchFailure;
  }
};

/// Kernels are registered before other static objects are made.
StandIn& stand_in() {
  static StandIn only;
  return only;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// readability-named-parameter): HIP's own declarations
extern "C" {

void __hipRegisterFunction(void**, const void* address, char*, const char* name) {
  stand_in().compiled[address] = {&stand_in().modules.front(), name};
}

hipError_t hipGetDevice(int* device) {
  *device = 0;
  return hipSuccess;
}

hipError_t hipSetDevice(int) { return hipSuccess; }
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode*) { return hipSuccess; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int) {
  *properties = {};
  stand_in().architecture.copy(properties->gcnArchName, sizeof(properties->gcnArchName) - 1);
  return hipSuccess;
}

/// A code object is an ELF file, which ends with the headers of its sections.
hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  Elf64_Ehdr header{};
  std::memcpy(&header, image, sizeof(header));
  const std::size_t bytes = header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize;
  *module = reinterpret_cast<hipModule_t>(
      &stand_in().modules.emplace_back(static_cast<const char*>(image), bytes));
  return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  stand_in().loaded.push_back({reinterpret_cast<const std::string*>(module), name});
  *function = reinterpret_cast<hipFunction_t>(&stand_in().loaded.back());
  return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned columns, unsigned rows, unsigned,
                                 unsigned threads, unsigned, unsigned, unsigned, hipStream_t,
                                 void** arguments, void**) {
  return stand_in().run(*reinterpret_cast<const Function*>(function), {columns, rows}, threads,
                        arguments);
}

hipError_t hipLaunchKernel(const void* address, dim3 grid, dim3 block, void** arguments, size_t,
                           hipStream_t) {
  return stand_in().run(stand_in().compiled.at(address), grid, block.x, arguments);
}

/// Runs the cases that a GoogleTest filter names, and returns how many failed, or -1 if none ran.
int sumfact_execute(const char* architecture, const char* filter, Launch launch) {
  stand_in().architecture = architecture;
  stand_in().launch = launch;
  GTEST_FLAG_SET(filter, filter);
  testing::InitGoogleTest();
  const bool passed = RUN_ALL_TESTS() == 0;
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  return tests.test_to_run_count() == 0 ? -1 : passed ? 0 : tests.failed_test_count();
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming,
// readability-named-parameter)
