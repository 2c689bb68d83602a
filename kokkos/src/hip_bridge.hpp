// The one place where the Kokkos side meets hip/.
#pragma once

#include <cstdint>
#include <string>

#include <sumfact/detail/hip_backend.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/detail/spaces.hpp>
#include <sumfact/path.hpp>

namespace sumfact::detail {

/// Null if this build has no HIP path for the space.
template <class Scalar, class Exec>
const hip::detail::Backend<Scalar>* find_hip_backend() {
  using hip::detail::Memory;
  return hip::detail::backend_for<Scalar>(is_host<Exec> ? Memory::host : Memory::device);
}

/// Throws Unavailable in that case.
template <class Scalar, class Exec>
const hip::detail::Backend<Scalar>& hip_backend() {
  const auto* const backend = find_hip_backend<Scalar, Exec>();
  if (backend == nullptr) {
    throw Unavailable(text("it is not built for ", Exec::name(),
                           "; it needs Kokkos::HIP or Kokkos::Cuda, and SUMFACT_HIP=ON in CMake"));
  }
  return *backend;
}

/// A raw launch on an instance's stream. While it lives, Kokkos Tools see it as one kernel.
class RawLaunch {
 public:
  template <class Exec>
  RawLaunch(const Exec& exec, const std::string& label) : queue_{device_of(exec), stream_of(exec)} {
    if (Kokkos::Tools::profileLibraryLoaded()) {
      Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(exec), &id_);
    }
  }

  RawLaunch(const RawLaunch&) = delete;
  RawLaunch& operator=(const RawLaunch&) = delete;

  ~RawLaunch() {
    if (Kokkos::Tools::profileLibraryLoaded()) {
      Kokkos::Tools::endParallelFor(id_);
    }
  }

  hip::detail::Queue queue() const { return queue_; }

 private:
  hip::detail::Queue queue_;
  std::uint64_t id_ = 0;
};

}  // namespace sumfact::detail
