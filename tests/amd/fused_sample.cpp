// Each of the bake-off's operators at its highest degree, where it takes the most registers.
// Degree 7 has lines of 8 nodes, which LLVM optimizes in another order than any others.
#include "../../examples/bakeoff/operators.hpp"

namespace bakeoff {

template sumfact::Operator<double> make_mass_for<1, 8, 9>(const Discretization<double>&, Form);
template sumfact::Operator<double> make_mass_for<3, 9>(const Discretization<double>&, Form);
template sumfact::Operator<double> make_poisson_for<1, 9>(const Discretization<double>&, Form);
template sumfact::Operator<double> make_poisson_for<3, 9>(const Discretization<double>&, Form);

}  // namespace bakeoff
