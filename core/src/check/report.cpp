#include <sumfact/report.hpp>

#include <algorithm>
#include <iomanip>
#include <ostream>

#include <sumfact/detail/check/oracle.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/path.hpp>

namespace sumfact {

using detail::text;

bool Report::passed() const { return worst().passed(); }

Finding Report::worst() const {
  const auto found = std::max_element(findings.begin(), findings.end(), detail::is_better);
  return found == findings.end() ? Finding{} : *found;
}

Mismatch::Mismatch(Finding finding)
    : std::runtime_error(text("sumfact: SUMFACT_VERIFY found a mismatch in ", finding)),
      finding_(std::move(finding)) {}

std::ostream& operator<<(std::ostream& out, const Finding& f) {
  const bool nodal = detail::flow_of(f.op) == detail::Flow::transposed;
  const std::string place =
      f.op == Op::apply
          ? text("output ", f.field, ", unknown ", f.unknown, ", component ", f.component,
                 f.element < 0 ? "" : text(" (node ", f.point, " of element ", f.element, ")"))
          : text("element ", f.element, ", component ", f.component,
                 f.direction < 0 ? "" : text(", direction ", f.direction),
                 nodal ? ", node " : ", point ", f.point);
  return out << text(f.op, " (", f.call, ") at ", place, std::setprecision(3), ": error ", f.error,
                     ", tolerance ", f.tolerance, std::setprecision(17), "\n  ", f.value, " from ",
                     f.kernel, "\n  ", f.expected, " from ", f.against);
}

std::ostream& operator<<(std::ostream& out, const Report& report) {
  const auto passed = std::count_if(report.findings.begin(), report.findings.end(),
                                    [](const Finding& finding) { return finding.passed(); });
  out << text(report.passed() ? "" : "FAILED: ", passed, " of ", report.findings.size(),
              " comparisons passed. The worst is ", report.worst());
  for (const std::string& reason : report.skipped) {
    out << "\nSkipped: " << reason;
  }
  return out;
}

}  // namespace sumfact
