// A sumfact Operator as a Tpetra::Operator, which Belos and the other solvers of Trilinos take. It
// fails unless a Laplacian on the cells of all ranks has the right energy.
#include <Tpetra_Core.hpp>
#include <Tpetra_Import.hpp>
#include <Tpetra_Operator.hpp>
#include <Tpetra_Vector.hpp>

#include <sumfact/sumfact.hpp>

using Map = Teuchos::RCP<const Tpetra::Map<>>;
using Vectors = Tpetra::MultiVector<double>;

/// `local` acts on the unknowns of this rank's cells, which `with_ghosts` lists in their order.
class TpetraOperator : public Tpetra::Operator<double> {
 public:
  TpetraOperator(const sumfact::Operator<double>& local, const Map& owned, const Map& with_ghosts)
      : local_(local),
        ghosts_(owned, with_ghosts),
        x_(with_ghosts, 1),
        y_(with_ghosts, 1),
        sum_(owned, 1) {}

  Map getDomainMap() const override { return ghosts_.getSourceMap(); }
  Map getRangeMap() const override { return ghosts_.getSourceMap(); }

  void apply(const Vectors& x, Vectors& y, Teuchos::ETransp mode, double alpha,
             double beta) const override {
    TEUCHOS_ASSERT(mode == Teuchos::NO_TRANS);
    for (std::size_t k = 0; k < x.getNumVectors(); ++k) {
      x_.doImport(*x.getVector(k), ghosts_, Tpetra::INSERT);
      local_.apply(Kokkos::DefaultExecutionSpace(), x_.getLocalViewDevice(Tpetra::Access::ReadOnly),
                   y_.getLocalViewDevice(Tpetra::Access::OverwriteAll));
      sum_.putScalar(0);
      sum_.doExport(y_, ghosts_, Tpetra::ADD_ASSIGN);
      y.getVectorNonConst(k)->update(alpha, sum_, beta);
    }
  }

 private:
  sumfact::Operator<double> local_;
  Tpetra::Import<> ghosts_;
  mutable Vectors x_, y_, sum_;
};

using Flux = sumfact::Gradients<double, 1>;

struct Laplace {
  KOKKOS_FUNCTION void operator()(const sumfact::Site<double, 1>& /*at*/, const Flux& u,
                                  Flux& v) const {
    v = u;
  }
};

/// Rank r has the interval [r, r + 1] as one quadratic element, so unknown k lies at k / 2.
double energy_of_a_parabola(const Teuchos::RCP<const Teuchos::Comm<int>>& comm) {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<int**, Kokkos::HostSpace> indices("indices", 1, 3);
  const Kokkos::View<double***, Kokkos::HostSpace> coordinates("coordinates", 1, 1, 3);
  std::vector<Tpetra::Map<>::global_ordinal_type> unknowns;
  for (int node = 0; node < 3; ++node) {
    indices(0, node) = node;
    coordinates(0, 0, node) =
        0.5 * static_cast<double>(unknowns.emplace_back(2 * comm->getRank() + node));
  }
  const sumfact::TensorBasis<double> basis(exec, 1, sumfact::lagrange({.nodes = 3, .points = 3}));
  const auto u = sumfact::field<Flux>(basis, sumfact::Restriction<>(exec, indices, 3));
  const auto local = make_operator(exec, sumfact::Geometry<double, 1>(exec, basis, coordinates),
                                   inputs(u), outputs(u), Laplace{});

  const Map with_ghosts =
      Tpetra::createNonContigMap<int, Tpetra::Map<>::global_ordinal_type>(unknowns, comm);
  const Map owned = Tpetra::createOneToOne(with_ghosts);
  Tpetra::Vector<double> x(owned);
  Tpetra::Vector<double> y(owned);
  for (const auto unknown : unknowns) {
    if (owned->isNodeGlobalElement(unknown)) {
      x.replaceGlobalValue(unknown, 0.25 * static_cast<double>(unknown * unknown));
    }
  }
  TpetraOperator(local, owned, with_ghosts).apply(x, y, Teuchos::NO_TRANS, 1, 0);
  return x.dot(y);
}

int main(int argc, char** argv) try {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const auto comm = Tpetra::getDefaultComm();
  const double ratio = energy_of_a_parabola(comm) / (4 * std::pow(comm->getSize(), 3) / 3);
  std::cout << "The energy is " << ratio << " of the exact one\n";
  return std::abs(ratio - 1) < 1e-13 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
