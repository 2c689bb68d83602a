// The host API of either vendor under one set of names.
#pragma once

#include <string>
#include <vector>

#include <sumfact/detail/kernels/device.hpp>

#include "runtime/runtime.hpp"

#if defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#define SUMFACT_API(name) hip##name
#define SUMFACT_RTC(name) hiprtc##name
#else
#include <cuda_runtime_api.h>
#include <nvrtc.h>
#define SUMFACT_API(name) cuda##name
#define SUMFACT_RTC(name) nvrtc##name
#endif

namespace sumfact::hip::detail::vendor {

#if defined(__HIP_PLATFORM_AMD__)

using DeviceProperties = hipDeviceProp_t;
using Module = hipModule_t;
using Function = hipFunction_t;

inline constexpr auto compiled = HIPRTC_SUCCESS;
inline constexpr auto get_code_size = hiprtcGetCodeSize;
inline constexpr auto get_code = hiprtcGetCode;
inline constexpr auto load_module = hipModuleLoadData;
inline constexpr auto get_function = hipModuleGetFunction;

inline std::string architecture_name(const DeviceProperties& device) { return device.gcnArchName; }

inline std::vector<std::string> compiler_options(const std::string& architecture) {
  return {"-std=c++20", "-O3", "--offload-arch=" + architecture};
}

inline hipError_t allow_lds(const void* /*function*/, int /*bytes*/) { return hipSuccess; }

inline hipError_t launch_loaded(const void* function, Grid grid, void** arguments, void* stream) {
  return hipModuleLaunchKernel(static_cast<Function>(const_cast<void*>(function)), grid.columns,
                               grid.rows, 1, grid.threads, 1, 1, grid.lds_bytes,
                               static_cast<hipStream_t>(stream), arguments, nullptr);
}

#else

using DeviceProperties = cudaDeviceProp;
using Module = cudaLibrary_t;
using Function = cudaKernel_t;

inline constexpr auto compiled = NVRTC_SUCCESS;
inline constexpr auto get_code_size = nvrtcGetCUBINSize;
inline constexpr auto get_code = nvrtcGetCUBIN;
inline constexpr auto get_function = cudaLibraryGetKernel;

inline cudaError_t load_module(Module* module, const void* code) {
  return cudaLibraryLoadData(module, code, nullptr, nullptr, 0, nullptr, nullptr, 0);
}

inline std::string architecture_name(const DeviceProperties& device) {
  return "sm_" + std::to_string(10 * device.major + device.minor);
}

inline std::vector<std::string> compiler_options(const std::string& architecture) {
  return {"-std=c++20", "-default-device", "-arch=" + architecture};
}

/// A kernel must ask for more than the usual amount.
inline cudaError_t allow_lds(const void* function, int bytes) {
  return bytes <= sumfact::detail::usual_shared_bytes
             ? cudaSuccess
             : cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

inline cudaError_t launch_loaded(const void* function, Grid grid, void** arguments, void* stream) {
  return cudaLaunchKernel(function, dim3(grid.columns, grid.rows), dim3(grid.threads), arguments,
                          grid.lds_bytes, static_cast<cudaStream_t>(stream));
}

#endif

}  // namespace sumfact::hip::detail::vendor
