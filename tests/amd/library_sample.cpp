// A user's operator, and the kernels of one listed shape on each path. It only has to compile.
#include "basis/listed_kernels.hpp"
#include "basis/listed_teams.hpp"
#include "operator_sample.hpp"
#include "points/listed_teams.hpp"

SUMFACT_SAMPLE(3, double)

struct Listed {
  using Scalar = double;
  static constexpr sumfact::detail::Shape shape{
      .dim = 2, .nodes = {3, 3, 1}, .points = {3, 3, 1}, .uniform = true};
};

template void sumfact::hip::detail::register_shape<Listed>(BuiltRegistry&);
template void sumfact::detail::register_shape<Listed>(TeamRegistry&);
template void sumfact::detail::register_shape<Listed>(PointTeamRegistry&);
