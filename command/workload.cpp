#include "workload.hpp"

#include <sumfact/dense_basis.hpp>
#include <sumfact/detail/check/progress.hpp>
#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/tensor_basis.hpp>

#include "operator_check.hpp"

namespace sumfact::command {
namespace {

template <template <class, class> class Basis, class Scalar>
class WorkloadOf final : public Workload {
 public:
  template <class... Arguments>
  explicit WorkloadOf(const Arguments&... arguments) : basis_(Exec(), arguments...) {}

  Report cross_check(std::ostream& progress) const override {
    constexpr double seconds_between_lines = 2;
    Kokkos::Timer since_last_line;
    Report report = detail::cross_check_with_progress(Exec(), basis_, [&](const std::string& step) {
      if (since_last_line.seconds() > seconds_between_lines) {
        progress << "  " << step << '\n';
        since_last_line.reset();
      }
    });
    check_operators(basis_, report);
    return report;
  }

  double bandwidth(Op op, detail::Order order, const Memory& memory) const override {
    return order == detail::Order::entries ? bandwidth_in<Kokkos::LayoutRight>(op, memory)
                                           : bandwidth_in<Kokkos::LayoutLeft>(op, memory);
  }

 private:
  template <class Layout>
  double bandwidth_in(Op op, const Memory& memory) const {
    const int directions = detail::differentiates(op) ? basis_.dim() : 1;
    const double bytes = sizeof(Scalar) * (basis_.num_nodes() + directions * basis_.num_points());
    const auto elements = static_cast<std::int64_t>(memory.bytes / bytes);
    if (elements == 0) {
      throw std::invalid_argument(
          detail::text("--megabytes must hold an element, of ", bytes, " bytes"));
    }
    auto* const in = reinterpret_cast<Scalar*>(memory.in.data());
    auto* const out = reinterpret_cast<Scalar*>(memory.out.data());
    fill_randomly(in, static_cast<std::int64_t>(memory.bytes / sizeof(Scalar)));

    const bool forward = detail::flow_of(op) == detail::Flow::forward;
    const Kokkos::View<Scalar**, Layout> u(forward ? in : out, elements, basis_.num_nodes());
    const Kokkos::View<Scalar**, Layout> uq(forward ? out : in, elements, basis_.num_points());
    const Kokkos::View<Scalar***, Layout> du(uq.data(), elements, directions, basis_.num_points());
    const std::function<void()> verbs[] = {[&] { basis_.interp(Exec(), u, uq); },
                                           [&] { basis_.grad(Exec(), u, du); },
                                           [&] { basis_.interp_transpose(Exec(), uq, u); },
                                           [&] { basis_.grad_transpose(Exec(), du, u); }};
    return bytes * static_cast<double>(elements) / median_seconds(verbs[detail::index_of(op)]);
  }

  Basis<Scalar, Exec> basis_;
};

template <class Scalar>
std::unique_ptr<Workload> make_in(const NamedShape& shape, Options options) {
  if (shape.axes.empty()) {
    const auto& [dim, interp, grad, weights] = shape.dense;
    return std::make_unique<WorkloadOf<DenseBasis, Scalar>>(dim, interp, grad, weights, options);
  }
  return std::make_unique<WorkloadOf<TensorBasis, Scalar>>(shape.axes, options);
}

}  // namespace

Memory::Memory(double bytes_of_call)
    : bytes(bytes_of_call),
      in("in", static_cast<std::size_t>(bytes / sizeof(double)) + 1),
      out("out", in.size()) {
  fill_randomly(in.data(), static_cast<std::int64_t>(in.size()));
}

std::unique_ptr<Workload> Workload::make(const NamedShape& shape, Options options) {
  return shape.single ? make_in<float>(shape, options) : make_in<double>(shape, options);
}

}  // namespace sumfact::command
