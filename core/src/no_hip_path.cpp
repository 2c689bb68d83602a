// Stands in for the HIP path in builds without it.
#include <sumfact/detail/hip_backend.hpp>

namespace sumfact::hip::detail {

template <class Scalar>
const Backend<Scalar>* backend_for(Memory /*memory*/) {
  return nullptr;
}

template const Backend<float>* backend_for(Memory);
template const Backend<double>* backend_for(Memory);

}  // namespace sumfact::hip::detail
