// An operator in libCEED, with the functions of its gallery where that has them.
#include <numeric>

#include "ceed_backend.hpp"
#include "ceed_curl.h"
#include "ceed_stokes.h"
#include "operators.hpp"

namespace bench {
namespace {

class CeedCall {
  using Task = OperatorCase::Task;

 public:
  CeedCall(const CeedBackend& ceed, const OperatorCase& c) : ceed_(ceed), c_(c) {
    const Owned<CeedElemRestriction> data =
        c.points.extent(0) > 0 ? make_at_points() : make_at_quadrature();
    auto* const numbers = const_cast<double*>(c.data.data());  // libCEED only reads them.
    set_field("qdata", data.get(), CEED_BASIS_NONE, borrow(numbers, c.data.size()).get());

    // The vectors of all spaces follow each other, so libCEED takes them as one.
    std::size_t size = 0;
    for (const Space& space : c.spaces) {
      size += space.x.size();
    }
    x_ = borrow(c.spaces[0].x.data(), size);
    y_ = borrow(c.spaces[0].y.data(), size);
    const bool mass = c.physics == OperatorCase::Physics::mass;
    if (c.physics == OperatorCase::Physics::curl_curl) {
      add_space(c.spaces[0], size, {"u", "du", "v", "dv"});
    } else {
      add_space(c.spaces[0], size, {mass ? "u" : "du", mass ? "v" : "dv"});
    }
    if (c.spaces.size() > 1) {
      add_space(c.spaces[1], size, {"p", "r"});
    }
    if (c.task == Task::assemble) {
      const std::size_t nodes = c.spaces[0].indices.extent(1);
      y_ = ceed.vector(c.elements() * nodes * nodes);
    }
  }

  void operator()() const {
    CeedOperator a = operator_.get();
    ceed_.check(c_.task == Task::diagonal
                    ? CeedOperatorLinearAssembleDiagonal(a, y_.get(), CEED_REQUEST_IMMEDIATE)
                : c_.task == Task::assemble
                    ? CeedOperatorLinearAssemble(a, y_.get())
                    : CeedOperatorApply(a, x_.get(), y_.get(), CEED_REQUEST_IMMEDIATE));
  }

 private:
  Owned<CeedVector> borrow(double* data, std::size_t size) const {
    Owned<CeedVector> vector = ceed_.vector(size);
    ceed_.check(CeedVectorSetArray(vector.get(), ceed_.memory(), CEED_USE_POINTER, data));
    return vector;
  }

  void set_field(const char* name, CeedElemRestriction restriction, CeedBasis basis,
                 CeedVector vector) const {
    ceed_.check(CeedOperatorSetField(operator_.get(), name, restriction, basis, vector));
  }

  Owned<CeedQFunction> physics() const {
    if (c_.physics == OperatorCase::Physics::curl_curl) {
      auto curl = ceed_.make(CeedQFunctionCreateInterior, CeedQFunctionDestroy, 1, ceed_curl,
                             ceed_curl_loc);
      ceed_.check(CeedQFunctionAddInput(curl.get(), "u", 3, CEED_EVAL_INTERP));
      ceed_.check(CeedQFunctionAddInput(curl.get(), "du", 3, CEED_EVAL_CURL));
      ceed_.check(CeedQFunctionAddInput(curl.get(), "qdata", 12, CEED_EVAL_NONE));
      ceed_.check(CeedQFunctionAddOutput(curl.get(), "v", 3, CEED_EVAL_INTERP));
      ceed_.check(CeedQFunctionAddOutput(curl.get(), "dv", 3, CEED_EVAL_CURL));
      return curl;
    }
    if (c_.physics != OperatorCase::Physics::stokes) {
      const std::string name =
          std::string(c_.spaces[0].x.extent(1) == 3 ? "Vector3" : "") +
          (c_.physics == OperatorCase::Physics::mass ? "MassApply" : "Poisson3DApply");
      return ceed_.make(CeedQFunctionCreateInteriorByName, CeedQFunctionDestroy, name.c_str());
    }
    auto stokes = ceed_.make(CeedQFunctionCreateInterior, CeedQFunctionDestroy, 1, ceed_stokes,
                             ceed_stokes_loc);
    ceed_.check(CeedQFunctionAddInput(stokes.get(), "du", 9, CEED_EVAL_GRAD));
    ceed_.check(CeedQFunctionAddInput(stokes.get(), "p", 1, CEED_EVAL_INTERP));
    ceed_.check(CeedQFunctionAddInput(stokes.get(), "qdata", 10, CEED_EVAL_NONE));
    ceed_.check(CeedQFunctionAddOutput(stokes.get(), "dv", 9, CEED_EVAL_GRAD));
    ceed_.check(CeedQFunctionAddOutput(stokes.get(), "r", 1, CEED_EVAL_INTERP));
    return stokes;
  }

  // These two make the operator, and return the restriction of its point data.

  /// It reads the data in the order that it likes best, since their values do not affect the time.
  Owned<CeedElemRestriction> make_at_quadrature() {
    operator_ = ceed_.make(CeedOperatorCreate, CeedOperatorDestroy, physics().get(),
                           CEED_QFUNCTION_NONE, CEED_QFUNCTION_NONE);
    return ceed_.make(CeedElemRestrictionCreateStrided, CeedElemRestrictionDestroy, c_.elements(),
                      c_.data.extent_int(2), c_.data.extent_int(1),
                      static_cast<CeedSize>(c_.data.size()), CEED_STRIDES_BACKEND);
  }

  Owned<CeedElemRestriction> make_at_points() {
#if CEED_VERSION_GE(0, 12, 1)
    // One list has where each element starts in it, and then the points of the elements.
    const int points = c_.points.extent_int(0);
    std::vector<CeedInt> list(c_.elements() + 1 + points);
    for (int e = 0; e <= c_.elements(); ++e) {
      list[e] = c_.elements() + 1 + e * c_.data.extent_int(2);
    }
    std::iota(list.end() - points, list.end(), 0);
    const auto restriction = [&](int components) {
      return ceed_.make(CeedElemRestrictionCreateAtPoints, CeedElemRestrictionDestroy,
                        c_.elements(), points, components, CeedSize{points} * components,
                        CEED_MEM_HOST, CEED_COPY_VALUES, list.data());
    };
    operator_ = ceed_.make(CeedOperatorCreateAtPoints, CeedOperatorDestroy, physics().get(),
                           CEED_QFUNCTION_NONE, CEED_QFUNCTION_NONE);
    ceed_.check(CeedOperatorAtPointsSetPoints(operator_.get(), restriction(3).get(),
                                              borrow(c_.points.data(), c_.points.size()).get()));
    return restriction(1);
#else
    throw sumfact::Unavailable("libCEED 0.12.0 has no operators at points");
#endif
  }

  Owned<CeedBasis> basis_of(const Space& space) const {
    const int components = space.x.extent_int(1);
    if (c_.physics == OperatorCase::Physics::curl_curl) {
      const Case whole{.p = space.indices.extent_int(1), .q = c_.data.extent_int(2)};
      const std::vector<double> table = whole.table(3);
      return ceed_.make(CeedBasisCreateHcurl, CeedBasisDestroy, CEED_TOPOLOGY_HEX, 1, whole.p,
                        whole.q, table.data(), table.data(), table.data(), table.data());
    }
    const Case sizes{.p = space.p, .q = c_.q};
    return c_.dense ? ceed_.make(CeedBasisCreateH1, CeedBasisDestroy, CEED_TOPOLOGY_TET, components,
                                 space.p, c_.q, sizes.table(1).data(), sizes.table(3).data(),
                                 sizes.table(1).data(), sizes.table(1).data())
                    : ceed_.make(CeedBasisCreateTensorH1Lagrange, CeedBasisDestroy, 3, components,
                                 space.p, c_.q, c_.collocated ? CEED_GAUSS_LOBATTO : CEED_GAUSS);
  }

  /// `names` are those of the fields of the physics that lie in the space.
  void add_space(const Space& space, std::size_t size,
                 std::initializer_list<const char*> names) const {
    const int components = space.x.extent_int(1);
    const Owned<CeedBasis> basis = basis_of(space);
    std::vector<CeedInt> offsets(space.indices.data(), space.indices.data() + space.indices.size());
    for (CeedInt& offset : offsets) {
      offset += static_cast<CeedInt>(space.x.data() - c_.spaces[0].x.data());
    }
    const auto nodes =
        ceed_.make(CeedElemRestrictionCreate, CeedElemRestrictionDestroy, c_.elements(),
                   space.indices.extent_int(1), components, space.x.extent_int(0),
                   static_cast<CeedSize>(size), CEED_MEM_HOST, CEED_COPY_VALUES, offsets.data());
    for (const char* const name : names) {
      set_field(name, nodes.get(), basis.get(), CEED_VECTOR_ACTIVE);
    }
  }

  const CeedBackend& ceed_;
  const OperatorCase& c_;
  Owned<CeedOperator> operator_;
  Owned<CeedVector> x_;
  Owned<CeedVector> y_;
};

}  // namespace

std::function<Call(const OperatorCase&)> ceed_operator(const std::string& resource) {
  return [ceed = std::make_shared<CeedBackend>(resource)](const OperatorCase& c) {
    return CeedCall(*ceed, c);
  };
}

}  // namespace bench
