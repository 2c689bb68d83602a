// This has a file of its own so that the tests can link another definition in its place.
#include <sumfact/detail/team_style.hpp>

namespace sumfact::detail {

TeamStyle style_of_hosts() { return host_style; }

}  // namespace sumfact::detail
