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
  static constexpr bool is_vector = std::is_same_v<Basis<Scalar, Exec>, VectorBasis<Scalar, Exec>>;

 public:
  explicit WorkloadOf(const Basis<Scalar, Exec>& basis) : basis_(basis) {}

  detail::ElementSizes sizes() const override {
    detail::ElementSizes found{basis_.dim(), basis_.num_nodes(), basis_.num_points()};
    if constexpr (is_vector) {
      found.space = basis_.conformity() == Conformity::curl ? detail::FunctionSpace::curl
                                                            : detail::FunctionSpace::div;
    }
    return found;
  }

  Report cross_check(std::ostream& progress) const override {
    constexpr double seconds_between_lines = 2;
    Kokkos::Timer since_last_line;
    Report report = detail::cross_check_with_progress(
        Exec(), detail::state_of(basis_), [&](const std::string& step) {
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
    const int directions = sizes().directions(detail::differentiates(op));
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
    const auto seconds = [&](std::initializer_list<std::function<void()>> verbs) {
      return median_seconds(verbs.begin()[detail::index_of(op)]);
    };
    const Exec exec;
    const double moved = bytes * static_cast<double>(elements);
    if constexpr (is_vector) {
      const bool is_curl = basis_.conformity() == Conformity::curl;
      return moved / seconds({[&] { basis_.interp(exec, u, du); },
                              [&] { is_curl ? basis_.curl(exec, u, du) : basis_.div(exec, u, uq); },
                              [&] { basis_.interp_transpose(exec, du, u); },
                              [&] {
                                is_curl ? basis_.curl_transpose(exec, du, u)
                                        : basis_.div_transpose(exec, uq, u);
                              }});
    } else {
      return moved /
             seconds({[&] { basis_.interp(exec, u, uq); }, [&] { basis_.grad(exec, u, du); },
                      [&] { basis_.interp_transpose(exec, uq, u); },
                      [&] { basis_.grad_transpose(exec, du, u); }});
    }
  }

  Basis<Scalar, Exec> basis_;
};

template <class Scalar>
std::unique_ptr<Workload> make_in(const NamedShape& shape, Options options) {
  if (shape.axes.empty()) {
    const auto& [dim, interp, grad, weights] = shape.dense;
    return std::make_unique<WorkloadOf<DenseBasis, Scalar>>(
        DenseBasis<Scalar>(Exec(), dim, interp, grad, weights, options));
  }
  if (shape.conformity) {
    const Basis1D& closed = shape.axes[0];
    const Basis1D open = lagrange(
        {.nodes = closed.num_nodes() - 1, .points = closed.num_points(), .node_rule = Rule::gauss});
    const auto make = shape.conformity == Conformity::curl ? VectorBasis<Scalar>::nedelec
                                                           : VectorBasis<Scalar>::raviart_thomas;
    return std::make_unique<WorkloadOf<VectorBasis, Scalar>>(
        make(Exec(), static_cast<int>(shape.axes.size()), closed, open, options));
  }
  return std::make_unique<WorkloadOf<TensorBasis, Scalar>>(
      TensorBasis<Scalar>(Exec(), shape.axes, options));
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
