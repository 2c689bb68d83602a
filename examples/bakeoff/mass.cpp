#include "operators.hpp"

namespace bakeoff {

template <int Components>
sumfact::Operator<double> make_mass(const Problem& problem) {
  return make_mass_for<Components, 2, 3, 4, 5, 6, 7, 8, 9>(problem);
}

template sumfact::Operator<double> make_mass<1>(const Problem&);
template sumfact::Operator<double> make_mass<3>(const Problem&);

}  // namespace bakeoff
