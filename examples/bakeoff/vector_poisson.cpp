#include "operators.hpp"

namespace bakeoff {

template <class Scalar>
sumfact::Operator<Scalar> make_vector_poisson(const Discretization<Scalar>& given, Form form) {
  return make_poisson_for<3, 2, 3, 4, 5, 6, 7, 8, 9>(given, form);
}

template sumfact::Operator<double> make_vector_poisson(const Discretization<double>&, Form);
template sumfact::Operator<float> make_vector_poisson(const Discretization<float>&, Form);

}  // namespace bakeoff
