// Matrix-free operators, y = R^T B^T f(B R x). The restrictions R gather the unknowns of an
// element, the bases B evaluate them at its points, and your physics f acts at each point. See
// docs/operators.md.
//
// Your source file compiles the kernels, since they contain your physics.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include <sumfact/coo.hpp>
#include <sumfact/detail/operator/compiled.hpp>
#include <sumfact/detail/operator/listings.hpp>
#include <sumfact/evaluator.hpp>
#include <sumfact/field.hpp>
#include <sumfact/fusion.hpp>
#include <sumfact/geometry.hpp>

namespace sumfact {

namespace detail {
template <class Scalar, class Exec>
class OperatorImpl;

/// One View, or a tuple of them, as plain arrays.
template <class T, class Exec, class Views>
auto vectors_of(const Views& views) {
  if constexpr (Kokkos::is_view<Views>::value) {
    return vectors_of<T, Exec>(std::tie(views));
  } else if constexpr (!requires { std::tuple_size<Views>::value; }) {
    static_assert(std::is_void_v<T>, "sumfact: x and y must each be a View, or a tuple of Views");
    return std::array<Array<T>, 0>{};
  } else {
    return std::apply(
        [](const auto&... view) {
          static_assert((is_vector<std::remove_cvref_t<decltype(view)>> && ...),
                        "sumfact: x and y must be Views of rank 2, (unknown, comp), or rank 1");
          return std::array<Array<T>, sizeof...(view)>{array_of<T, Exec>(view)...};
        },
        views);
  }
}
}  // namespace detail

/// The extents of a vector that an operator takes.
struct VectorSize {
  int unknowns;    ///< The first extent.
  int components;  ///< The second, which a View may drop if it is 1.

  bool operator==(const VectorSize&) const = default;  ///< Compares both.
};

/// The operator that `make_operator` returns. It is cheap to copy, and keeps its fields, its point
/// data, its domain, its physics and the Views named after the physics alive.
///
/// On a GPU it runs the first of these kernels that serves, and otherwise unfused. `describe` says
/// why each earlier one has declined. Listed sizes are those that all fields name by Sizes, and
/// such a field must have one 1D basis on all axes, apart from the open one of a vector field.
///
/// **columns** serves cells with listed sizes and symmetric tensor bases, with P <= Q <= 17. Q
/// times the components of all inputs, or of all outputs, may be up to 48, and an element must fit
/// 48 KB of scratch memory. The HIP path serves more where a thread has one component: an element
/// then takes its components times Q threads, or times Q * Q in 3D, up to 832, and the nodes along
/// one line for each thread must fit a block's scratch memory.
///
/// **faces** serves faces in 2D and 3D, with scalar fields of listed sizes on such bases, up to Q
/// = 16.
///
/// **points** serves arbitrary points or padded slots, if an element has 24 or more on average and
/// they are not clustered in a few. The fields must be scalar and of listed sizes, with P <= 16,
/// and the inputs may have up to 100 nodal values in an element.
///
/// **tiles** serves cells and faces with tensor bases of any sizes up to 16, whose axes may differ,
/// if an element fits 46 KB and takes at most 36 contractions.
///
/// **dense** serves cells and faces with scalar dense bases of up to 2048 nodes times points, if
/// the values of a few elements at all nodes and points fit 32,000 bytes.
template <class Scalar, class Exec = Kokkos::DefaultExecutionSpace>
class Operator {
 public:
  ///@{
  /// Moving copies, so that no operator is ever left empty.
  Operator(const Operator&) = default;
  Operator& operator=(const Operator&) = default;
  ~Operator() = default;
  ///@}

  /// Applies the operator. `x` is a tuple, such as `std::tie(xu, xp)`, with a vector for each input
  /// field that is not frozen. `y` likewise has one for each output but point data. A single vector
  /// needs no tuple. A vector is a View (unknown, comp) of `Scalar` that `exec` can reach, in any
  /// layout, and may drop `comp` if it has only one. That of an integral or a maximum is a View
  /// (entry). `update` says whether the result overwrites y or is added to it.
  ///
  /// The work is queued on `exec`, and the call may return before it has run. Any threads may call
  /// it at once, on any instances, each with outputs of its own. So one that writes point data
  /// takes one apply at a time. It neither allocates nor fences, unless SUMFACT_VERIFY is on, or it
  /// needs work space and is the first on a further instance.
  ///
  /// Throws std::invalid_argument, before it writes anything, if the number or the extents of the
  /// vectors do not match, if an output overlaps itself, another vector, point data or a View that
  /// is named after the physics, if consecutive unknowns lie 2^31 or more entries apart, if the GPU
  /// cannot add to the memory of an output, or if `exec` is on another device than the operator.
  /// Under SUMFACT_VERIFY it throws Mismatch for a wrong result.
  template <class X, class Y>
  void apply(const Exec& exec, const X& x, const Y& y, Update update = Update::overwrite) const {
    run(exec, detail::vectors_of<const Scalar, Exec>(x), detail::vectors_of<Scalar, Exec>(y),
        update);
  }

  /// Writes the diagonal of the operator's matrix to `d`, which is shaped as y. It is zero at
  /// constrained entries. See docs/solving.md.
  ///
  /// This and the next three call the physics several times at each point, allocate, and fence
  /// `exec`. They throw std::invalid_argument, before they write anything, if the physics is
  /// not linear in the inputs that are not frozen, if the operator has an integral or a maximum,
  /// and for arguments that `apply` would refuse. This one also throws that unless x and y have the
  /// same sizes.
  ///
  /// At each point, the physics must add over a combination of the unit inputs, to 1e-6 (1e-3 in
  /// float) of the largest value or derivative of the field there. More is allowed where the
  /// physics or a thin element is found to cancel digits. It must also scale, to as much of each
  /// output, when that combination is multiplied by powers of two of both signs from 2^-50 to 2^100
  /// (2^-20 to 2^40 in float).
  ///
  /// The work space is at most 256 MB on a GPU and 2 MB for each thread of a host, unless one
  /// element needs more. A diagonal also takes a copy of its result, and with Scatter::repeatable
  /// an array of all nodal results. The first one makes up to three more bases of the same sizes,
  /// which the operator keeps.
  template <class D>
  void diagonal(const Exec& exec, const D& d, Update update = Update::overwrite) const {
    find_diagonal(exec, detail::vectors_of<Scalar, Exec>(d), update);
  }

  /// Writes the entries that couple the components of each unknown to blocks(unknown, row, column).
  /// x and y must be one vector each, of the same size.
  template <class Blocks>
  void block_diagonal(const Exec& exec, const Blocks& blocks,
                      Update update = Update::overwrite) const {
    static_assert(detail::rank_of<Blocks>() == 3,
                  "sumfact: blocks must be a View of rank 3, (unknown, row, column)");
    find_blocks(exec, detail::array_of<Scalar, Exec>(blocks), update);
  }

  /// The matrix of the operator, with every entry of every element's matrix but those in
  /// constrained rows and columns. It refuses, before it allocates, a matrix larger than the memory
  /// of `exec`.
  Coo<Scalar, Exec> assemble(const Exec& exec) const;

  /// Writes new values to a matrix that this operator, or one on the same fields and domain, has
  /// assembled. It writes neither `rows` nor `columns`, and refuses any that are not its own.
  void assemble(const Exec& exec, const Coo<Scalar, Exec>& matrix) const;

  /// Says which path and kernel run, and why. The reason names whatever costs speed. A sum
  /// describes each of its terms. It launches nothing.
  Description describe() const;

  /// The same operator on the unfused engine, which runs the verbs of its bases on their own path.
  /// It allocates work space and fences.
  ///
  /// That engine takes the elements in chunks. Its work space is at most 512 MB on a GPU, and 512
  /// KB for each thread of a host, unless one element needs more. At arbitrary points it may also
  /// keep 4 bytes for each point.
  Operator unfused() const;

  /// The sum of two operators, which applies one after the other. Each keeps its own domain and
  /// constraints. Throws std::invalid_argument unless they take vectors of the same sizes and
  /// kinds. It also throws that if point data that one writes overlap an array of the other, unless
  /// both write the same View on different cells. Finding that out fences.
  Operator operator+(const Operator& other) const;

  /// The extents of each vector in x.
  const std::vector<VectorSize>& input_sizes() const;

  /// The extents of each vector in y. Those of an integral or a maximum are (entries, 1).
  const std::vector<VectorSize>& output_sizes() const;

 private:
  friend struct detail::SharedState;

  explicit Operator(const std::shared_ptr<const detail::OperatorImpl<Scalar, Exec>>& impl)
      : impl_(impl) {}

  void run(const Exec& exec, std::span<const detail::Array<const Scalar>> x,
           std::span<const detail::Array<Scalar>> y, Update update) const;
  void find_diagonal(const Exec& exec, std::span<const detail::Array<Scalar>> d,
                     Update update) const;
  void find_blocks(const Exec& exec, const detail::Array<Scalar>& blocks, Update update) const;

  std::shared_ptr<const detail::OperatorImpl<Scalar, Exec>> impl_;
};

namespace detail {

/// Checks a definition and chooses its engine. Throws std::invalid_argument.
template <class Scalar, class Exec>
Operator<Scalar, Exec> define_operator(const Exec& exec, const Definition<Scalar, Exec>& given);

/// Checks a definition that has functors, and applies it once. Throws std::invalid_argument.
template <class Scalar, class Exec>
void apply_definition(const Exec& exec, const std::shared_ptr<const BasisImpl<Scalar, Exec>>& basis,
                      Index elements, const Definition<Scalar, Exec>& given);

/// Adds the fields and the compiled physics to a definition that has its domain.
template <class Domain, class Scalar, class Exec, class... In, class... Out, class Function,
          class... Views>
Operator<Scalar, Exec> compile_operator(const Exec& exec, Definition<Scalar, Exec> definition,
                                        const Inputs<In...>& in, const Outputs<Out...>& out,
                                        const Function& function, const Views&... reads) {
  using Given = Listings<Domain, Scalar, Inputs<In...>, Outputs<Out...>>;
  if constexpr (Given::check()) {
    using Wrapped = typename Given::template With<Function>;
    using Model = PointTraits<typename Domain::Model>;
    static_assert(Model::dim == 0 || Model::dim == Wrapped::dim,
                  "sumfact: the fields must have the dimension of the Geometry");
    if constexpr (Wrapped::template check<Scalar>()) {
      Wrapped wrapped{function, {}, Given::add(definition, in, out)};
      for (std::size_t k = 0; k < definition.fields.size(); ++k) {
        wrapped.conformities.in_div |= (definition.fields[k].is_in_div ? 1ULL : 0ULL) << k;
      }
      definition.signature = {Wrapped::dim, Given::InFields::one_side, Given::OutFields::one_side,
                              Wrapped::Arguments::direct_planes};
      add_physics<typename Given::Sizes>(definition, wrapped, AccessFor<Wrapped>{}, reads...);
    }
  }
  return define_operator(exec, definition);
}

}  // namespace detail

/// Makes the operator that applies `physics` at the quadrature points of the fields' bases, in the
/// coordinates of the reference element.
///
/// **The fields** must have the same elements and the same points, and may have any kind of basis.
/// That means equal weights to rounding, and equal coordinates in the same order. A dense basis has
/// no coordinates, so they are compared only where its tables show them, which needs it to span the
/// linear functions.
///
/// **The physics** is called as `physics(int element, int point, const In&..., Out&...)`, with one
/// argument for each input and then each output. It is called at each point of each element,
/// concurrently and in no particular order, with the outputs set to zero. It must apply the
/// quadrature weight itself. It is copied, and must be callable on `Exec`. Checks, diagonals and
/// matrices call it again, on inputs of their own.
///
/// **`reads`** are up to three Views that the physics reads or writes, of rank 4 or less and with
/// the element as their first index. A kernel prefetches an element's data from those in
/// LayoutRight, and no output may overlap them. Only `apply` changes them: all else that calls the
/// physics first copies those that are not const, and puts them back.
///
/// It may allocate and fence `exec`. Throws std::invalid_argument, naming the field, if one does
/// not suit its basis, its restriction or the other fields, or if bases are forced to different
/// paths.
template <class Exec, class... In, class... Out, class Function, class... Views>
Operator<detail::ScalarOf<Out..., In...>, Exec> make_operator(const Exec& exec,
                                                              const Inputs<In...>& in,
                                                              const Outputs<Out...>& out,
                                                              const Function& physics,
                                                              const Views&... reads) {
  return detail::compile_operator<detail::QuadratureDomain>(
      exec, detail::Definition<detail::ScalarOf<Out..., In...>, Exec>{}, in, out, physics,
      reads...);
}

/// Makes an operator on the cells of a mesh, whose physics is called as
/// `physics(const Site<Scalar, Dim>& at, const In&..., Out&...)`. Its gradients are in physical
/// coordinates. It returns what multiplies the test functions and their gradients, and the library
/// applies the Jacobian and `at.dx`. Otherwise it is like the function above.
template <class Scalar, int Dim, class Exec, class... In, class... Out, class Function,
          class... Views>
Operator<Scalar, Exec> make_operator(const Exec& exec, const Geometry<Scalar, Dim, Exec>& mesh,
                                     const Inputs<In...>& in, const Outputs<Out...>& out,
                                     const Function& physics, const Views&... reads) {
  detail::Definition<Scalar, Exec> definition{};
  definition.geometry = detail::SharedState::of(mesh);
  return detail::compile_operator<detail::CellDomain<Scalar, Dim>>(exec, definition, in, out,
                                                                   physics, reads...);
}

/// Makes an operator on a CellList, on BoundaryFaces or on InteriorFaces. Its fields and `reads`
/// are those of the whole mesh, and its physics is called as in the function above.
///
/// Faces need tensor bases whose axes have nodes, or bases from `DenseBasis::on_simplex`, and do
/// not prefetch `reads`. On interior faces the physics has each field of type T as Sides<T>. See
/// docs/faces.md.
template <class Scalar, int Dim, class Exec, detail::MeshPart part, class... In, class... Out,
          class Function, class... Views>
Operator<Scalar, Exec> make_operator(const Exec& exec,
                                     const detail::Subdomain<Scalar, Dim, Exec, part>& subdomain,
                                     const Inputs<In...>& in, const Outputs<Out...>& out,
                                     const Function& physics, const Views&... reads) {
  detail::Definition<Scalar, Exec> definition{};
  definition.subdomain = detail::SharedState::of(subdomain);
  return detail::compile_operator<detail::MeshDomain<Scalar, Dim, part>>(exec, definition, in, out,
                                                                         physics, reads...);
}

/// Makes an operator at Points or PaddedPoints, whose physics is called as
/// `physics(int element, std::int64_t point, const In&..., Out&...)`. `point` indexes the set's own
/// arrays: it counts all of Points, and the slots of an element of PaddedPoints. The bases are
/// tensor bases with any quadrature. Otherwise it is like the first function above.
template <class Scalar, int Rank, class Exec, class... In, class... Out, class Function,
          class... Views>
Operator<Scalar, Exec> make_operator(const Exec& exec,
                                     const detail::PointsOfRank<Scalar, Exec, Rank>& points,
                                     const Inputs<In...>& in, const Outputs<Out...>& out,
                                     const Function& physics, const Views&... reads) {
  static_assert(std::is_same_v<Scalar, detail::ScalarOf<Out..., In...>>,
                "sumfact: the fields must have the scalar type of the points");
  detail::Definition<Scalar, Exec> definition{};
  definition.points = detail::SharedState::of(points);
  return detail::compile_operator<detail::PointsDomain>(exec, definition, in, out, physics,
                                                        reads...);
}

/// Makes an operator with one input and one output, of the types `In` and `Out`, on one tensor
/// basis and one restriction. `Listed` are Sizes, as a field has them. Otherwise it is like the
/// first function above, with one more promise: an apply calls the physics exactly once at each
/// point, even under SUMFACT_VERIFY.
template <class In, class Out, class... Listed, class Scalar, class Exec, class Function,
          class... Views>
Operator<Scalar, Exec> make_operator(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
                                     const Restriction<Exec>& restriction, const Function& physics,
                                     const Views&... reads) {
  detail::Definition<Scalar, Exec> definition{};
  definition.calls = detail::PhysicsCalls::one;
  return detail::compile_operator<detail::QuadratureDomain>(
      exec, definition, inputs(field<In, Listed...>(basis, restriction)),
      outputs(field<Out, Listed...>(basis, restriction)), physics, reads...);
}

/// This overload does not compile, and only says what to write in its place.
template <class In, class Out, class... Listed, class Scalar, class Exec, class... Rest>
Operator<Scalar, Exec> make_operator(const Exec& exec, const DenseBasis<Scalar, Exec>& /*basis*/,
                                     const Rest&... /*rest*/) {
  static_assert(std::is_void_v<Scalar>,
                "sumfact: an operator on a DenseBasis takes inputs(field) and outputs(field)");
  return detail::define_operator<Scalar>(exec, {});
}

/// Applies an operator once to `num_elements` elements, with your own functors in place of a
/// Restriction. `In`, `Out`, `Listed`, `physics` and `reads` are as for the function above.
///
/// `gather(int element, int comp, int node)` returns an entry of the input, and
/// `scatter(int element, int comp, int node, Scalar value)` receives an entry of the result. Each
/// is called once for every entry, concurrently, so `scatter` must use atomics where elements share
/// an unknown.
///
/// The work is queued on `exec`, and the call may return before it has run. It neither allocates
/// nor fences, unless no fused kernel serves and it needs more work space than the basis has kept
/// from earlier calls on `exec`.
///
/// Throws std::invalid_argument, before it launches anything, unless `num_elements` is from 0 to
/// 2^31 - 1 and the basis and `reads` meet the conditions of `make_operator`.
template <class In, class Out, class... Listed, class Scalar, class Exec, class GatherFunction,
          class Function, class ScatterFunction, class... Views>
void apply_operator(const Exec& exec, const TensorBasis<Scalar, Exec>& basis,
                    std::int64_t num_elements, const GatherFunction& gather,
                    const Function& physics, const ScatterFunction& scatter,
                    const Views&... reads) {
  using Physics = detail::Physics<detail::QuadratureDomain, detail::FieldsOf<In>,
                                  detail::FieldsOf<Out>, Function>;
  static_assert(!Physics::vectors,
                "sumfact: apply_operator takes Values, Gradients or ValuesAndGradients");
  if constexpr (Physics::template check<Scalar>() &&
                detail::check_functors<Scalar, GatherFunction, ScatterFunction>()) {
    using Access = detail::FunctorAccess<Scalar, GatherFunction, ScatterFunction>;
    using Lists = detail::SizeLists<detail::SizeList<Listed...>, detail::SizeList<Listed...>>;
    const Access access{{{gather}}, {{scatter}}};
    const detail::NodeFunctorsOf<Scalar, Exec, Access> functors(access);
    detail::Definition<Scalar, Exec> definition{};
    definition.signature = Physics::signature;
    definition.functors = &functors;
    detail::add_physics<Lists>(definition, Physics{physics}, access, reads...);
    detail::apply_definition(exec, detail::SharedState::of<BasisVerbs<Scalar, Exec>>(basis),
                             num_elements, definition);
  }
}

/// This overload does not compile, and only says what to write in its place.
template <class In, class Out, class... Listed, class Scalar, class Exec, class... Rest>
void apply_operator(const Exec& /*exec*/, const DenseBasis<Scalar, Exec>& /*basis*/,
                    const Rest&... /*rest*/) {
  static_assert(std::is_void_v<Scalar>,
                "sumfact: apply_operator takes a TensorBasis. For a DenseBasis, use make_operator");
}

}  // namespace sumfact
