#include "operators.hpp"

namespace bakeoff {

sumfact::Operator<double> make_mass(const Problem& problem, Form form) {
  return problem.components == 1 ? make_mass_for<1, 2, 3, 4, 5, 6, 7, 8, 9>(problem, form)
                                 : make_mass_for<3, 2, 3, 4, 5, 6, 7, 8, 9>(problem, form);
}

}  // namespace bakeoff
