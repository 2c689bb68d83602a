// What `sumfact check` and `sumfact bench` do with the operators of applications, at one degree.
#pragma once

#include <sumfact/report.hpp>

#include "commands.hpp"

namespace sumfact::command {

/// On both paths, and with both plans of the HIP path.
Report check_applications(int degree);

/// Gives a row for each operator, with its speed on each of those.
Json time_applications(int degree, double bytes);

/// Prints such rows, and says whether the plan of this GPU's vendor is the faster.
void print_applications(const Json& rows, std::ostream& out);

}  // namespace sumfact::command
