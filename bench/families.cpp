// Benchmarks are named family/shape/verb/contender.
#include <sstream>

#include "case.hpp"

namespace bench {
namespace {

using sumfact::Mapping;
using sumfact::Op;

struct Entrant {
  std::string name;
  Contender contender;
};

void run(benchmark::State& state, const Case& c, const Contender& contender) try {
  const std::size_t writes = c.update == sumfact::Update::add ? 2 : 1;
  const std::size_t scalars = c.inputs() + c.coordinates() + writes * c.outputs();
  report(state, static_cast<double>(c.elements() * scalars * c.scalar_bytes()),
         static_cast<double>(c.elements() * c.components * c.nodes()), contender(c));
} catch (const sumfact::Unavailable& error) {
  state.SkipWithError(error.what());
}

enum class Points { as_many, one_more, two_more, all_three };

/// `all_three` is Q = P + 1, Q = P and the collocated basis.
std::vector<Case> shapes(Case c, std::initializer_list<int> dims, int first_p, int last_p,
                         Points points) {
  std::vector<Case> cases;
  for (const int dim : dims) {
    for (c.p = first_p; c.p <= last_p; ++c.p) {
      for (int variant = 0; variant < (points == Points::all_three ? 3 : 1); ++variant) {
        c.dim = dim;
        c.q =
            c.p + (points == Points::all_three ? (variant == 0 ? 1 : 0) : static_cast<int>(points));
        c.collocated = variant == 2;
        cases.push_back(c);
      }
    }
  }
  return cases;
}

std::vector<Case> usual(const Case& c, Points points) { return shapes(c, {2, 3}, 2, 9, points); }

std::vector<Case> cloud(int points, Spread spread = Spread::even) {
  return shapes({.arbitrary_points = points, .spread = spread}, {3}, 2, 5, Points::as_many);
}

/// Degrees 1 to 4, with as many points as a rule of twice the degree takes.
std::vector<Case> tetrahedra() {
  return {{.p = 4, .q = 4, .dense = true},
          {.p = 10, .q = 14, .dense = true},
          {.p = 20, .q = 24, .dense = true},
          {.p = 35, .q = 46, .dense = true}};
}

void add_family(const std::string& name, const std::vector<Case>& cases,
                const std::vector<Entrant>& entrants,
                const std::vector<Op>& ops = {Op::interp, Op::grad, Op::interp_transpose,
                                              Op::grad_transpose}) {
  for (Case c : cases) {
    for (const Op op : ops) {
      c.op = op;
      for (const Entrant& entrant : entrants) {
        if (entrant.contender) {
          std::ostringstream path;
          path << name << '/' << c.shape() << '/' << op << '/' << entrant.name;
          add(path.str(), [=](benchmark::State& state) { run(state, c, entrant.contender); });
        }
      }
    }
  }
}

void add_vector_families(const std::vector<Entrant>& entrants) {
  using sumfact::Conformity;
  add_family("nedelec", shapes({.conformity = Conformity::curl}, {3}, 2, 7, Points::one_more),
             entrants, {Op::interp, Op::curl, Op::interp_transpose, Op::curl_transpose});
  add_family("raviart-thomas", shapes({.conformity = Conformity::div}, {3}, 2, 7, Points::one_more),
             entrants, {Op::interp, Op::div, Op::interp_transpose, Op::div_transpose});
}

Entrant forced(Mapping mapping) {
  std::ostringstream name;
  name << mapping;
  return {name.str(), sumfact_contender({.mapping = mapping})};
}

void add_host_families() {
  const Entrant portable{"portable", sumfact_contender({.path = sumfact::Path::portable})};
  const std::vector<Entrant> all{portable,
                                 {"libceed-avx", ceed_contender("/cpu/self/avx/blocked")},
                                 {"libceed-xsmm", ceed_contender("/cpu/self/xsmm/blocked")}};
  add_family("3d", shapes({}, {3}, 2, 9, Points::one_more), all);
  add_family("2d", shapes({}, {2}, 2, 9, Points::one_more), all);
  add_family("left", usual({.memory = Memory::left}, Points::one_more), {portable});
  add_family("float", usual({.single = true}, Points::one_more), {portable});
  add_family("run-time-sizes", usual({}, Points::two_more), all);
  add_family("run-time-sizes", shapes({}, {3}, 10, 16, Points::one_more), all);
  add_family("teams", shapes({}, {3}, 2, 9, Points::one_more), {forced(Mapping::team)});
  for (const int points : {1, 27}) {
    add_family("points-" + std::to_string(points), cloud(points), all);
  }
  add_family("dense", tetrahedra(), all);
  add_vector_families({portable});
}

void add_gpu_families() {
  const Entrant hip{"hip", sumfact_contender({.path = sumfact::Path::hip})};
  const Entrant portable{"portable", sumfact_contender({.path = sumfact::Path::portable})};
  const Entrant ceed{"libceed", ceed_contender("/gpu/" + gpu_vendor() + "/shared")};
  const std::vector both{hip, portable};
  const std::vector all{hip, portable, ceed};
  const Case adding{.update = sumfact::Update::add};

  add_family("main", usual({}, Points::all_three), all);
  add_family("high", shapes({}, {3}, 10, 16, Points::one_more), all);
  add_family("high", shapes({}, {3}, 10, 16, Points::as_many), both);
  add_family("highest", {{.p = 18, .q = 18}, {.p = 24, .q = 24}, {.p = 32, .q = 32}}, both);
  add_family("unlisted", {{.p = 2, .q = 4}, {.p = 4, .q = 6}, {.p = 6, .q = 9}, {.p = 8, .q = 12}},
             both);
  add_family("float", usual({.single = true}, Points::all_three), both);
  add_family("components", usual({.components = 3}, Points::one_more), all);
  add_family("add", usual(adding, Points::all_three), both);
  add_family("add", usual(adding, Points::all_three), {ceed},
             {Op::interp_transpose, Op::grad_transpose});  // libCEED adds only in a transpose.
  add_family("ceed-order", usual({.components = 3, .memory = Memory::ceed}, Points::one_more), all);
  add_family("1d", shapes({}, {1}, 2, 9, Points::one_more), all);
  add_family("weights", usual({}, Points::one_more), all, {Op::weights});
  add_family("left", usual({.memory = Memory::left}, Points::all_three), both);
  add_family("mappings", shapes({}, {3}, 2, 9, Points::one_more),
             {forced(Mapping::lines), forced(Mapping::slab), forced(Mapping::flat)});
  add_family("matrix-cores", shapes({}, {3}, 12, 16, Points::one_more), {forced(Mapping::mfma)});

  for (const int points : {1, 8, 27, 200}) {
    add_family("points-" + std::to_string(points), cloud(points), all);
  }
  add_family("points-clustered", cloud(27, Spread::clustered), both);
  add_family("points-scattered", cloud(27, Spread::scattered), both);
  add_family("dense", tetrahedra(), all);
  add_family("dense-large", {{.p = 56, .q = 81, .dense = true}, {.p = 84, .q = 124, .dense = true}},
             all);
  add_vector_families(both);
}

}  // namespace

void add_families() { on_gpu ? add_gpu_families() : add_host_families(); }

}  // namespace bench
