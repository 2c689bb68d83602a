#include <sumfact/detail/dispatcher.hpp>

#include <sumfact/detail/environment.hpp>
#include <sumfact/detail/kernels/device.hpp>

namespace sumfact::detail {

Dispatcher::Dispatcher(const char* owner, Options options, Paths paths, int device)
    : owner_(owner), path_(options.path), mapping_(options.mapping), device_(device) {
  const auto from_environment = static_cast<Path>(
      environment_choice(owner, "SUMFACT_PATH", {"automatic", "portable", "hip"}));
  if (path_ < Path::automatic || path_ > Path::hip || mapping_ < Mapping::automatic ||
      mapping_ > Mapping::team) {
    refuse(owner, "expected options to name a path and a mapping, got ", index_of(path_), " and ",
           index_of(mapping_));
  }
  if (mapping_ != Mapping::automatic) {
    const Path implied = mapping_ == Mapping::team ? Path::portable : Path::hip;
    if (path_ != Path::automatic && path_ != implied) {
      refuse(owner, "expected a mapping of Path::", path_, ", got Mapping::", mapping_);
    }
    path_ = implied;
    forced_by_ = "Options::mapping";
  } else if (path_ == Path::automatic && paths == Paths::two) {
    path_ = from_environment;
    forced_by_ = "SUMFACT_PATH";
  }
  is_forced_ = path_ != Path::automatic;
  reason_ = is_forced_ ? text("forced by ", forced_by_) : "the HIP path serves this basis";
}

const Dispatcher* Dispatcher::stricter(const char* call, const Dispatcher* a, const Dispatcher* b) {
  if (a->is_forced_ && b->is_forced_ && a->path_ != b->path_) {
    refuse(call, "expected all bases on one path, but ", a->forced_by_, " forces one to the ",
           a->path_, " path and ", b->forced_by_, " another to the ", b->path_, " path");
  }
  return a->is_forced_ || (!b->is_forced_ && b->wants_hip()) ? a : b;
}

void Dispatcher::check_device(const char* call, const char* what, int device) const {
  if (device != device_) {
    refuse(call, "expected ", what, " to be on device ", device_, " like the basis, got device ",
           device);
  }
}

std::string Dispatcher::reason_to_fall_back(const Unavailable& error) const {
  if (path_ == Path::hip) {
    throw Unavailable(text("sumfact::", owner_, ": ", forced_by_,
                           " forces the HIP path, which cannot run: ", error.what()));
  }
  return text("the HIP path cannot run: ", error.what());
}

}  // namespace sumfact::detail
