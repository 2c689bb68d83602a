#include "support/point_subject.hpp"

#include <sumfact/sumfact.hpp>

#include "support/mirror.hpp"

namespace sumfact::tests {
namespace {

template <class Scalar, class Exec>
class AtPoints final : public PointSubject {
  using Words = Mirror<Scalar, Exec>;

 public:
  AtPoints(const std::vector<Basis1D>& axes, Options options) : basis_(exec_, axes, options) {}

  Description apply(Op op, PointCall& call, Update update) const override {
    const Words x(call.x);
    const Words u(call.u);
    const Words up(call.values);
    const Words dup(call.gradients);
    const auto scalar = u.template view<Scalar**, 0, 3>();
    const auto vector = u.template view<Scalar***, 0, 1, 3>();
    const bool drops = call.u.extents[1] == 1;

    Description ran;
    if (call.padded) {
      const PaddedPoints<Scalar, Exec> at(exec_, x.template view<Scalar***, 0, 2, 3>(),
                                          upload(call.counts));
      ran = drops ? run(op, at, scalar, up.template view<Scalar**, 0, 3>(),
                        dup.template view<Scalar***, 0, 2, 3>(), update)
                  : run(op, at, vector, up.template view<Scalar***, 0, 1, 3>(),
                        dup.template view<Scalar****, 0, 1, 2, 3>(), update);
    } else {
      std::vector<std::int64_t> offsets(call.counts.size() + 1);
      std::partial_sum(call.counts.begin(), call.counts.end(), offsets.begin() + 1);
      const Points<Scalar, Exec> at(exec_, x.template view<Scalar**, 0, 2>(), upload(offsets));
      ran = drops ? run(op, at, scalar, up.template view<Scalar*, 0>(),
                        dup.template view<Scalar**, 0, 2>(), update)
                  : run(op, at, vector, up.template view<Scalar**, 0, 1>(),
                        dup.template view<Scalar***, 0, 1, 2>(), update);
    }
    call.u.words = u.words();
    call.values.words = up.words();
    call.gradients.words = dup.words();
    return ran;
  }

 private:
  template <class T>
  static Kokkos::View<T*, Exec> upload(std::vector<T> values) {
    Kokkos::View<T*, Exec> view("bounds", values.size());
    Kokkos::deep_copy(view, Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()));
    return view;
  }

  template <class At, class U, class Up, class Dup>
  Description run(Op op, const At& at, const U& u, const Up& up, const Dup& dup,
                  Update update) const {
    switch (op) {
      case Op::interp:
        basis_.interp(exec_, at, u, up, update);
        break;
      case Op::grad:
        basis_.grad(exec_, at, u, dup, update);
        break;
      case Op::interp_grad:
        basis_.interp_grad(exec_, at, u, up, dup, update);
        break;
      case Op::interp_transpose:
        basis_.interp_transpose(exec_, at, up, u, update);
        break;
      case Op::grad_transpose:
        basis_.grad_transpose(exec_, at, dup, u, update);
        break;
      case Op::interp_grad_transpose:
        basis_.interp_grad_transpose(exec_, at, up, dup, u, update);
        break;
      default:
        if constexpr (detail::rank_of<U>() == 2) {
          basis_.weights(exec_, at, up);
        }
    }
    exec_.fence();
    return basis_.describe(op, at);
  }

  Exec exec_;
  TensorBasis<Scalar, Exec> basis_;
};

}  // namespace

std::unique_ptr<PointSubject> PointSubject::make(const Route& route,
                                                 const std::vector<Basis1D>& axes, bool single) {
  return make_on<PointSubject, AtPoints>(route, single, axes);
}

}  // namespace sumfact::tests
