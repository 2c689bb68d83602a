// Makes the portable team kernels on a host run the plans that a GPU would.
#include <sumfact/detail/team_style.hpp>

namespace sumfact::detail {

TeamStyle style_of_hosts() { return gpu_like_host_style; }

}  // namespace sumfact::detail
