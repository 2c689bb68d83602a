#include "operators.hpp"

namespace bakeoff {

sumfact::Operator<double> make_poisson(const Problem& problem, Form form) {
  return make_poisson_for<1, 2, 3, 4, 5, 6, 7, 8, 9>(problem, form);
}

}  // namespace bakeoff
