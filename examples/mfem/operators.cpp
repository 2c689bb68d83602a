// Compares operators on faces and in H(curl) and H(div) with MFEM's own, on a curved mesh whose
// elements are turned against each other. With --time, it times curl-curl beside partial assembly.
#include <iostream>

#include "curved_grid.hpp"

using sumfact::field, sumfact::inputs, sumfact::make_operator, sumfact::outputs, sumfact::Rule,
    sumfact::Sides;

constexpr double penalty = 7;

struct Unchanged {
  template <int Dim, class Point>
  KOKKOS_FUNCTION void operator()(const sumfact::Site<double, Dim>& /*at*/, const Point& u,
                                  Point& v) const {
    v = u;
  }
};

/// MFEM's symmetric interior penalty. It takes the size of an element at a point of a face to be
/// det J over the surface measure, so det J comes as a frozen field.
template <int Dim>
struct InteriorPenalty {
  using Point = sumfact::ValuesAndGradients<double, Dim>;
  using Volume = sumfact::Values<double, Dim>;

  Kokkos::View<double*> weights;  ///< Of the points of a face.

  KOKKOS_FUNCTION void operator()(const sumfact::Site<double, Dim>& at, const Point& u,
                                  const Volume& det, Point& v) const {
    v.value[0] = penalty * at.dx / weights(at.point) / det.value[0] * u.value[0];
    v.value[0] -= dot(sumfact::as_tensor(u.grad[0]), sumfact::as_tensor(at.normal));
    assign(v.grad[0], -u.value[0] * sumfact::as_tensor(at.normal));
  }

  /// Between elements it is the same, for the jump of the value and the mean of the gradient.
  KOKKOS_FUNCTION void operator()(const sumfact::Site<double, Dim>& at, const Sides<Point>& u,
                                  const Sides<Volume>& det, Sides<Point>& v) const {
    Point across{{u.minus.value[0] - u.plus.value[0]}, {}};
    assign(across.grad, (sumfact::as_tensor(u.minus.grad) + sumfact::as_tensor(u.plus.grad)) / 2);
    (*this)(at, across, Volume{{2 / (1 / det.minus.value[0] + 1 / det.plus.value[0])}}, v.minus);
    v.plus.value[0] = -v.minus.value[0];
    for (int d = 0; d < Dim; ++d) {
      v.plus.grad[0][d] = v.minus.grad[0][d] /= 2;
    }
  }
};

DeviceVector copy_of(const double* entries, int size) {
  DeviceVector copy("copy", size);
  Kokkos::deep_copy(copy, Kokkos::View<const double*, Kokkos::HostSpace>(entries, size));
  return copy;
}

struct JacobianDeterminant : mfem::Coefficient {
  double Eval(mfem::ElementTransformation& map, const mfem::IntegrationPoint& /*point*/) override {
    return map.Weight();
  }
};

template <int Dim>
class Comparison {
 public:
  /// If it is `timed`, MFEM assembles partially and both are timed.
  Comparison(int cells, int degree, bool timed)
      : degree_(degree),
        points_(degree + 2),
        timed_(timed),
        mesh_(curved_grid(Dim, cells)),
        geometry_(geometry_of<Dim>(mesh_, points_)) {}

  bool all_agree() const { return all_agree_; }

  void boundary_mass() {
    const mfem::H1_FECollection elements(degree_, Dim);
    mfem::FiniteElementSpace space(&mesh_, &elements);
    mfem::BilinearForm theirs(&space);
    theirs.AddBoundaryIntegrator(at_points(new mfem::MassIntegrator, Dim - 1));
    const auto u = scalar_field<sumfact::Values<double, Dim>>(space, Rule::lobatto);
    compare("boundary mass",
            make_operator(Exec(), geometry_.boundary(Exec(), faces_of(mesh_, 1)), inputs(u),
                          outputs(u), Unchanged{}),
            theirs);
  }

  /// Its Gauss nodes do not lie on the faces.
  void interior_penalty() {
    const mfem::L2_FECollection elements(degree_, Dim);
    mfem::FiniteElementSpace space(&mesh_, &elements);
    mfem::BilinearForm theirs(&space);
    theirs.AddDomainIntegrator(at_points(new mfem::DiffusionIntegrator, Dim));
    theirs.AddInteriorFaceIntegrator(
        at_points(new mfem::DGDiffusionIntegrator(-1, penalty), Dim - 1));
    theirs.AddBdrFaceIntegrator(at_points(new mfem::DGDiffusionIntegrator(-1, penalty), Dim - 1));

    const mfem::L2_FECollection exact(2 * Dim - 1, Dim);  // That is the degree of det J.
    mfem::FiniteElementSpace of_det(&mesh_, &exact);
    mfem::GridFunction values(&of_det);
    JacobianDeterminant coefficient;
    values.ProjectCoefficient(coefficient);
    const auto det = frozen(scalar_field<sumfact::Values<double, Dim>>(of_det, Rule::gauss),
                            copy_of(values.HostRead(), values.Size()));
    const mfem::Array<double>& weights = gauss_rule(Dim - 1, points_).GetWeights();
    const InteriorPenalty<Dim> physics{copy_of(weights.HostRead(), weights.Size())};
    const auto flux = scalar_field<sumfact::Gradients<double, Dim>>(space, Rule::gauss);
    const auto u = scalar_field<sumfact::ValuesAndGradients<double, Dim>>(space, Rule::gauss);
    compare("interior penalty",
            make_operator(Exec(), geometry_, inputs(flux), outputs(flux), Unchanged{}) +
                make_operator(Exec(), geometry_.interior(Exec(), faces_of(mesh_, 2)),
                              inputs(u, det), outputs(u), physics) +
                make_operator(Exec(), geometry_.boundary(Exec(), faces_of(mesh_, 1)),
                              inputs(u, det), outputs(u), physics),
            theirs);
  }

  void curl_curl() {
    vector_case<sumfact::VectorsAndCurls<double, Dim>>(
        "curl-curl and mass", mfem::ND_FECollection(degree_, Dim),
        sumfact::VectorBasis<double>::nedelec, new mfem::CurlCurlIntegrator);
  }

  void div_div() {
    vector_case<sumfact::VectorsAndDivergences<double, Dim>>(
        "div-div and mass", mfem::RT_FECollection(degree_ - 1, Dim),
        sumfact::VectorBasis<double>::raviart_thomas, new mfem::DivDivIntegrator);
  }

 private:
  mfem::BilinearFormIntegrator* at_points(mfem::BilinearFormIntegrator* integrator, int dim) const {
    integrator->SetIntRule(&gauss_rule(dim, points_));
    return integrator;
  }

  template <class Point>
  sumfact::Field<Point> scalar_field(const mfem::FiniteElementSpace& space, Rule nodes) const {
    const sumfact::TensorBasis<double> basis(
        Exec(), Dim, line_of(space.FEColl()->GetOrder() + 1, nodes, points_));
    return field<Point>(basis, restriction_of(space, basis.num_nodes()));
  }

  template <class Point, class MakeBasis>
  void vector_case(const char* name, const mfem::FiniteElementCollection& elements,
                   MakeBasis make_basis, mfem::BilinearFormIntegrator* stiffness) {
    mfem::FiniteElementSpace space(&mesh_, &elements);
    mfem::BilinearForm theirs(&space);
    theirs.AddDomainIntegrator(at_points(stiffness, Dim));
    theirs.AddDomainIntegrator(at_points(new mfem::VectorFEMassIntegrator, Dim));
    const auto basis = make_basis(Exec(), Dim, line_of(degree_ + 1, Rule::lobatto, points_),
                                  line_of(degree_, Rule::gauss, points_), {});
    const auto u = field<Point>(basis, restriction_of(space, basis.num_nodes()));
    compare(name, make_operator(Exec(), geometry_, inputs(u), outputs(u), Unchanged{}), theirs);
  }

  void compare(const char* name, const sumfact::Operator<double>& a, mfem::BilinearForm& theirs) {
    theirs.SetAssemblyLevel(timed_ ? mfem::AssemblyLevel::PARTIAL : mfem::AssemblyLevel::LEGACY);
    theirs.Assemble();
    theirs.Finalize();
    const Staged ours(a);
    mfem::Vector x(ours.Width());
    mfem::Vector y(ours.Height());
    mfem::Vector expected(ours.Height());
    x.Randomize(1);
    const auto rate = [&](const mfem::Operator& contender, mfem::Vector& result) {
      std::vector<double> seconds(timed_ ? 11 : 1);
      for (double& sample : seconds) {
        const Kokkos::Timer timer;
        contender.Mult(x, result);
        sample = timer.seconds();
      }
      std::sort(seconds.begin(), seconds.end());
      return 1e-6 * x.Size() / seconds[seconds.size() / 2];
    };
    const double rates[] = {rate(ours, y), rate(theirs, expected)};
    y -= expected;
    const double difference = y.Norml2() / expected.Norml2();
    all_agree_ = all_agree_ && difference < 1e-12;
    std::cout << Dim << "D, degree " << degree_ << ", " << name << ": difference " << difference;
    if (timed_) {
      std::cout << ", " << x.Size() << " unknowns, MDoF/s of sumfact " << rates[0]
                << " and of MFEM " << rates[1];
    }
    std::cout << '\n';
  }

  int degree_;
  int points_;
  bool timed_;
  mfem::Mesh mesh_;
  sumfact::Geometry<double, Dim> geometry_;
  bool all_agree_ = true;
};

template <int Dim>
bool compare_all(int degree) {
  Comparison<Dim> comparison(5 - Dim, degree, false);
  comparison.boundary_mass();
  comparison.interior_penalty();
  comparison.curl_curl();
  comparison.div_div();
  return comparison.all_agree();
}

int main(int argc, char** argv) try {
  bool timed = false;
  mfem::OptionsParser options(argc, argv);
  options.AddOption(&timed, "-t", "--time", "-no-t", "--no-time",
                    "Time curl-curl at degrees 1 to 6.");
  options.Parse();
  if (!options.Good()) {
    options.PrintUsage(std::cout);
    return options.Help() ? 0 : 2;
  }
  const Kokkos::ScopeGuard kokkos;
  bool all_agree = true;
  for (int degree = 1; degree <= (timed ? 6 : 3); ++degree) {
    if (timed) {
      constexpr int points_along_the_mesh = 100;
      Comparison<3> comparison(points_along_the_mesh / (degree + 2), degree, true);
      comparison.curl_curl();
      all_agree = comparison.all_agree() && all_agree;
    } else {
      all_agree = compare_all<2>(degree) && all_agree;
      all_agree = compare_all<3>(degree) && all_agree;
    }
  }
  return all_agree ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "mfem_operators: " << error.what() << '\n';
  return 1;
}
