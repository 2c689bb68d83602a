#include <sumfact/dense_basis.hpp>

#include "basis/device_store.hpp"
#include "basis/impl.hpp"
#include "planned_launch.hpp"

namespace sumfact {
namespace detail {
namespace {

template <class Scalar, class Exec>
class DenseImpl final : public BasisImpl<Scalar, Exec> {
  using Base = BasisImpl<Scalar, Exec>;

 public:
  DenseImpl(const Exec& exec, int dim, const std::vector<double>& interp,
            const std::vector<double>& grad, const std::vector<double>& weights, Options options,
            std::shared_ptr<const SimplexTables> on_simplex = nullptr)
      : Base(exec, "DenseBasis", options),
        tables_(dim, interp, grad, weights, store_.uploader_in_parts(exec)),
        simplex_(std::move(on_simplex)) {
    this->choose_engine(exec, tables_);
    this->serve_operators(
        std::make_unique<OperatorBasis<Scalar>>(tables_, this->dispatcher(), style_of<Exec>()));
  }

  std::span<const Basis1D> axes() const override { return {}; }
  const PointVerbs<Scalar, Exec>* at_points() const override { return nullptr; }
  const SimplexTables* simplex() const override { return simplex_.get(); }

  Oracle make_oracle(const Exec& exec) const override {
    return {std::make_shared<const DenseData>(download(exec)), Base::precision};
  }

  std::shared_ptr<const Base> remake(const Exec& exec, Options options) const override {
    const DenseData data = download(exec);
    return std::make_shared<const DenseImpl>(exec, data.dim, data.interp, data.grad, data.weights,
                                             options);
  }

 private:
  /// Only checks need the tables on the host, so no copy is kept there.
  DenseData download(const Exec& exec) const {
    const auto fetch = [&](const Scalar* table, Index size) {
      const std::vector<Scalar> entries = to_host(exec, table, size);
      return std::vector<double>(entries.begin(), entries.end());
    };
    const ElementSizes sizes = tables_.sizes();
    const Index entries = Index{sizes.nodes} * sizes.points;
    return {sizes.dim, fetch(tables_.matrix(Op::interp_transpose), entries),
            fetch(tables_.matrix(Op::grad_transpose), sizes.dim * entries),
            fetch(tables_.point_weights(), sizes.points)};
  }

  DeviceStore<Scalar, Exec> store_;
  DenseTables<Scalar> tables_;
  std::shared_ptr<const SimplexTables> simplex_;
};

}  // namespace
}  // namespace detail

template <class Scalar, class Exec>
DenseBasis<Scalar, Exec>::DenseBasis(const Exec& exec, int dim, const std::vector<double>& interp,
                                     const std::vector<double>& grad,
                                     const std::vector<double>& weights, Options options)
    : BasisVerbs<Scalar, Exec>(std::make_shared<const detail::DenseImpl<Scalar, Exec>>(
          exec, dim, interp, grad, weights, options)) {}

template <class Scalar, class Exec>
DenseBasis<Scalar, Exec> DenseBasis<Scalar, Exec>::on_simplex(const Exec& exec, int dim,
                                                              const Quadrature& cell_rule,
                                                              const Quadrature& face_rule,
                                                              const Tabulate& tabulate,
                                                              Options options) {
  const auto tables =
      std::make_shared<const detail::SimplexTables>(dim, cell_rule, face_rule, tabulate);
  const detail::DenseData& cell = tables->cell;
  return DenseBasis(std::make_shared<const detail::DenseImpl<Scalar, Exec>>(
      exec, dim, cell.interp, cell.grad, cell.weights, options, tables));
}

SUMFACT_INSTANTIATE_CLASS(DenseBasis)

}  // namespace sumfact
