#include "operators.hpp"

namespace bakeoff {

template <class Scalar>
sumfact::Operator<Scalar> make_mass(const Discretization<Scalar>& given, Form form) {
  return given.components == 1 ? make_mass_for<1, 2, 3, 4, 5, 6, 7, 8, 9>(given, form)
                               : make_mass_for<3, 2, 3, 4, 5, 6, 7, 8, 9>(given, form);
}

template sumfact::Operator<double> make_mass(const Discretization<double>&, Form);
template sumfact::Operator<float> make_mass(const Discretization<float>&, Form);

}  // namespace bakeoff
