// The README's Laplacian with its set-up, beside MFEM's partial assembly and libCEED's operator.
//
//   peers_bench DEGREE CELLS    On a curved cube of CELLS^3 elements. The degree is 2, 3 or 5.
//
// Each library starts from the mesh on the host, and its set-up ends with the first apply. All
// three must give one result.
#include <algorithm>
#include <iostream>
#include <map>

#include <mfem.hpp>

#include <sumfact/sumfact.hpp>

#include "ceed_backend.hpp"
#include "timing.hpp"

namespace bench {
namespace {

using sumfact::command::Exec, sumfact::command::on_gpu;
using Apply = std::function<void()>;

constexpr const char* usage = "usage: peers_bench DEGREE CELLS, with a degree of 2, 3 or 5";

template <class Data>
using OnHost = Kokkos::View<Data, Kokkos::LayoutRight, Kokkos::HostSpace>;

/// MFEM draws the mesh in the field's basis, and numbers the unknowns for all three.
struct Problem {
  Problem(int degree, int cells)
      : p(degree + 1),
        mesh(mfem::Mesh::MakeCartesian3D(cells, cells, cells, mfem::Element::HEXAHEDRON)),
        elements(degree, 3),
        space(&mesh, &elements),
        indices("indices", mesh.GetNE(), p * p * p),
        coordinates("coordinates", mesh.GetNE(), 3, p * p * p),
        x("x", space.GetNDofs()),
        y("y", space.GetNDofs()) {
    mesh.SetCurvature(degree, false, 3, mfem::Ordering::byNODES);
    const auto nodes = mfem::Reshape(mesh.GetNodes()->HostReadWrite(), space.GetNDofs(), 3);
    for (int k = 0; k < space.GetNDofs(); ++k) {
      const double at[] = {nodes(k, 0), nodes(k, 1), nodes(k, 2)};
      for (int d = 0; d < 3; ++d) {
        nodes(k, d) +=
            0.05 * std::sin(3 * at[0] + d) * std::sin(2 * at[1] + 1) * std::sin(3 * at[2] + 2);
      }
    }
    const auto& order = dynamic_cast<const mfem::TensorBasisElement&>(*space.GetFE(0)).GetDofMap();
    mfem::Array<int> unknowns;
    for (int e = 0; e < mesh.GetNE(); ++e) {
      space.GetElementDofs(e, unknowns);
      for (int k = 0; k < 3 * p * p * p; ++k) {
        coordinates(e, k % 3, k / 3) = nodes(indices(e, k / 3) = unknowns[order[k / 3]], k % 3);
      }
    }
    sumfact::command::fill_randomly(x.data(), std::ssize(x));
  }

  int p;
  mfem::Mesh mesh;
  mfem::H1_FECollection elements;
  mfem::FiniteElementSpace space;
  OnHost<int**> indices;
  OnHost<double***> coordinates;
  Kokkos::View<double*> x;
  Kokkos::View<double*> y;
};

template <int P>
Apply with_sumfact(Problem& c) {
  const Exec exec;
  const auto [coordinates, indices, num_unknowns] =
      std::tuple(c.coordinates, c.indices, c.x.extent_int(0));

  const sumfact::TensorBasis<double> basis(exec, 3,
                                           sumfact::lagrange({.nodes = P, .points = P + 1}));
  const sumfact::Geometry<double, 3> mesh(exec, basis, coordinates);
  const sumfact::Restriction<> unknowns(exec, indices, num_unknowns);

  using G = sumfact::Gradients<double, 3>;
  const auto t = sumfact::field<G, sumfact::Sizes<P, P + 1>>(basis, unknowns);
  const auto laplace = make_operator(
      exec, mesh, inputs(t), outputs(t),
      KOKKOS_LAMBDA(const sumfact::Site<double, 3>&, const G& u, G& v) { v = u; });
  return [=, x = c.x, y = c.y] { laplace.apply(exec, x, y); };
}

Apply with_mfem(Problem& c) {
  const auto form = std::make_shared<mfem::BilinearForm>(&c.space);
  form->SetAssemblyLevel(mfem::AssemblyLevel::PARTIAL);
  form->AddDomainIntegrator(
      new mfem::DiffusionIntegrator(&mfem::IntRules.Get(mfem::Geometry::CUBE, 2 * c.p + 1)));
  form->Assemble();
  const auto borrow = [](const Kokkos::View<double*>& view) {
    const auto vector = std::make_shared<mfem::Vector>();
    const mfem::MemoryType type = on_gpu ? mfem::MemoryType::DEVICE : mfem::MemoryType::HOST;
    vector->NewMemoryAndSize({view.data(), view.extent_int(0), type, false}, view.extent_int(0),
                             true);
    vector->UseDevice(true);
    return vector;
  };
  return [form, x = borrow(c.x), y = borrow(c.y)] { form->Mult(*x, *y); };
}

/// One operator of libCEED's gallery finds the data at the points, and another applies them.
Apply with_ceed(const CeedBackend& ceed, Problem& c) {
  const int nodes = c.p * c.p * c.p;
  const CeedInt by_element[] = {1, nodes, 3 * nodes};
  const int points = (c.p + 1) * (c.p + 1) * (c.p + 1);
  const auto strided = [&](int size, int components, const CeedInt* strides) {
    return ceed.make(CeedElemRestrictionCreateStrided, CeedElemRestrictionDestroy, c.mesh.GetNE(),
                     size, components, CeedSize{c.mesh.GetNE()} * size * components, strides);
  };
  const auto basis = [&](int components) {
    return ceed.make(CeedBasisCreateTensorH1Lagrange, CeedBasisDestroy, 3, components, c.p, c.p + 1,
                     CEED_GAUSS);
  };
  const auto borrow = [&](const auto& view, CeedMemType memory) {
    auto vector = ceed.vector(view.size());
    ceed.check(CeedVectorSetArray(vector.get(), memory, CEED_USE_POINTER, view.data()));
    return vector;
  };
  const auto of_gallery = [&](const char* name) {
    const auto physics = ceed.make(CeedQFunctionCreateInteriorByName, CeedQFunctionDestroy, name);
    return ceed.make(CeedOperatorCreate, CeedOperatorDestroy, physics.get(), CEED_QFUNCTION_NONE,
                     CEED_QFUNCTION_NONE);
  };
  const auto set = [&](const Owned<CeedOperator>& op, auto... field) {
    ceed.check(CeedOperatorSetField(op.get(), field...));
  };
  const auto at_points = strided(points, 6, CEED_STRIDES_BACKEND);
  const auto data = ceed.vector(std::size_t{6} * points * c.mesh.GetNE());
  const auto shape = basis(3);
  const auto build = of_gallery("Poisson3DBuild");
  set(build, "dx", strided(nodes, 3, by_element).get(), shape.get(), CEED_VECTOR_ACTIVE);
  set(build, "weights", CEED_ELEMRESTRICTION_NONE, shape.get(), CEED_VECTOR_NONE);
  set(build, "qdata", at_points.get(), CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  ceed.check(CeedOperatorApply(build.get(), borrow(c.coordinates, CEED_MEM_HOST).get(), data.get(),
                               CEED_REQUEST_IMMEDIATE));

  const auto unknowns =
      ceed.make(CeedElemRestrictionCreate, CeedElemRestrictionDestroy, c.mesh.GetNE(), nodes, 1, 1,
                CeedSize{c.space.GetNDofs()}, CEED_MEM_HOST, CEED_USE_POINTER, c.indices.data());
  const auto field = basis(1);
  const auto laplace = of_gallery("Poisson3DApply");
  set(laplace, "du", unknowns.get(), field.get(), CEED_VECTOR_ACTIVE);
  set(laplace, "qdata", at_points.get(), CEED_BASIS_NONE, data.get());
  set(laplace, "dv", unknowns.get(), field.get(), CEED_VECTOR_ACTIVE);
  return [&ceed, laplace, x = borrow(c.x, ceed.memory()), y = borrow(c.y, ceed.memory())] {
    ceed.check(CeedOperatorApply(laplace.get(), x.get(), y.get(), CEED_REQUEST_IMMEDIATE));
  };
}

bool agree(const Kokkos::View<double*>& a, const Kokkos::View<double*>& b) {
  int misses = 0;
  Kokkos::parallel_reduce(
      "compare", a.size(),
      KOKKOS_LAMBDA(int k, int& count) { count += fabs(a(k) - b(k)) < 1e-11 ? 0 : 1; }, misses);
  return misses == 0;
}

/// Each round makes everything anew. The first also loads kernels, or compiles them.
void compare(int degree, int cells) {
  const std::map<int, Apply (*)(Problem&)> by_degree{
      {2, with_sumfact<3>}, {3, with_sumfact<4>}, {5, with_sumfact<6>}};
  if (!by_degree.contains(degree) || cells < 1) {
    throw std::invalid_argument(usage);
  }
  const bool is_nvidia = sumfact::detail::is_nvidia<Exec>;
  const mfem::Device device(!on_gpu ? "cpu" : is_nvidia ? "cuda" : "hip");
  const CeedBackend ceed(!on_gpu     ? "/cpu/self/opt/blocked"
                         : is_nvidia ? "/gpu/cuda/gen"
                                     : "/gpu/hip/gen");
  const std::map<std::string, std::function<Apply(Problem&)>> libraries{
      {"sumfact", by_degree.at(degree)}, {"MFEM", with_mfem}, {"libCEED", [&](Problem& c) {
                                                                 return with_ceed(ceed, c);
                                                               }}};
  for (int round = 0; round < 4; ++round) {
    Problem problem(degree, cells);
    const Kokkos::View<double*> expected("expected", problem.y.size());
    for (const auto& [name, set_up] : libraries) {
      Kokkos::deep_copy(problem.y, std::nan(""));
      const Kokkos::Timer timer;
      const Apply apply = set_up(problem);
      apply();
      Kokkos::fence();
      const double seconds = timer.seconds();
      std::cout << name << " round=" << round << " unknowns=" << problem.y.size()
                << " setup_ms=" << 1e3 * seconds
                << " apply_ms=" << 1e3 * sumfact::command::median_seconds(apply) << '\n'
                << std::flush;
      if (name == libraries.begin()->first) {
        Kokkos::deep_copy(expected, problem.y);
      }
      if (!agree(problem.y, expected)) {
        throw std::runtime_error(name + " gives another result");
      }
    }
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc != 3) {
    throw std::invalid_argument(bench::usage);
  }
  bench::compare(std::stoi(argv[1]), std::stoi(argv[2]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
