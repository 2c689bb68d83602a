// What `make_operator` and `apply_operator` compile in a user's file: every kernel that might run
// the physics, behind the interfaces of definition.hpp.
#pragma once

#include <sumfact/detail/kernels/operator/mesh_domain.hpp>
#include <sumfact/detail/kernels/operator/sizes.hpp>
#include <sumfact/detail/operator/chooser.hpp>
#include <sumfact/detail/operator/definition.hpp>

namespace sumfact::detail {

/// Whether this file can compile the kernels of GPUs for a space and a path.
template <class Exec, Path path>
inline constexpr bool compiles_gpu_kernels =
#if defined(SUMFACT_VENDOR_HEADER)
    path == Path::hip || !is_host<Exec>;
#elif defined(SUMFACT_COMPILES_HIP_OPERATORS)
    !is_host<Exec>;
#else
    !is_host<Exec> && path == Path::portable;
#endif

/// `Lists` is a SizeLists.
template <class Exec, class Physics, class Lists, class Access>
class CompiledPhysicsOf final : public CompiledPhysics<typename Physics::Scalar, Exec> {
  using Scalar = typename Physics::Scalar;
  using Form = OperatorForm<Scalar>;

 public:
  CompiledPhysicsOf(const Physics& physics, const Access& access)
      : physics_(physics), access_(access) {}

  Offer prepare(Path path, const Form& form, MeshKind mesh) const override {
    return path == Path::hip ? choose<Path::hip>(form, mesh) : choose<Path::portable>(form, mesh);
  }

  void launch(const Offer& offer, const Exec& exec, const Form& form,
              const Accesses<Scalar>& vectors) const override {
    launch_offer(offer, exec, form, physics_, access_.with(vectors));
  }

  void apply_to_rows([[maybe_unused]] const PointRows<Scalar>& rows,
                     [[maybe_unused]] const Maps<Scalar>& maps) const override {
    if constexpr (is_host<Exec>) {
      apply_to_each_row(physics_, rows, maps);
    }
  }

  void apply_to_planes(
      [[maybe_unused]] const Exec& exec, [[maybe_unused]] const std::string& label,
      [[maybe_unused]] const Planes<Scalar>& planes, [[maybe_unused]] const Maps<Scalar>& maps,
      [[maybe_unused]] const Probes<Scalar>& probes,
      [[maybe_unused]] std::span<const DirectTarget<Scalar>> direct) const override {
    if constexpr (!is_host<Exec>) {
      // Unbounded, AMD's compiler plans for 1024 threads, which leaves each too few registers.
      constexpr int most_threads = is_nvidia<Exec> ? 0 : 256;
      if (probes.empty()) {
        launch_range<most_threads>(
            exec, label, planes.size,
            PlaneKernel<Physics, false>{
                physics_, planes, maps, {}, DirectWriters<Physics>::of(direct)});
      } else if constexpr (Access::is_indexed &&
                           Physics::Out::count > 0) {  // Others have no matrix.
        launch_range<most_threads>(exec, label, planes.size,
                                   PlaneKernel<Physics, true>{physics_, planes, maps, probes, {}});
      }
    }
  }

 private:
  template <Path path>
  static Offer choose([[maybe_unused]] const Form& form, [[maybe_unused]] MeshKind mesh) {
    // The library refuses more subfields than this.
    if constexpr (compiles_gpu_kernels<Exec, path> && Physics::slots > 0 &&
                  larger(Physics::In::subfields, Physics::Out::subfields) <= most_fields) {
      Chooser<path, Exec, Physics, Access> chooser{mesh};
      chooser.template choose<Lists>(form);
      return chooser.offer;
    } else {
      Offer none;
      none.decline(OperatorKernel::tiles, "the file of the physics was compiled without this path");
      return none;
    }
  }

  Physics physics_;
  Access access_;
};

/// A thread for each entry of a tile with one lane.
template <Flow flow, class Field, class Scalar>
struct FunctorKernel {
  Field field;
  NodePacks<Scalar> packs;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const ElementNode at{packs.first_element + static_cast<int>(k / packs.nodes), k % packs.nodes};
    const int index = field.locate(at.element, at.node);
    if constexpr (flow == Flow::forward) {
      gather_nodes<1>(field, at, &index, packs.component, packs.data + k);
    } else {
      scatter_nodes<1>(field, at, &index, packs.component, packs.data + k);
    }
  }
};

/// `Access` is a OneFieldAccess, which must outlive this.
template <class Scalar, class Exec, class Access>
class NodeFunctorsOf final : public NodeFunctors<Scalar, Exec> {
 public:
  explicit NodeFunctorsOf(const Access& access) : access_(access) {}

  void gather(int /*field*/, [[maybe_unused]] const NodePacks<Scalar>& packs) const override {
    if constexpr (is_host<Exec>) {
      gather_packs(access_.in[0], packs);
    }
  }

  void scatter(int /*field*/, [[maybe_unused]] const NodePacks<Scalar>& packs) const override {
    if constexpr (is_host<Exec>) {
      scatter_packs(access_.out[0], packs);
    }
  }

  void launch(const Exec& exec, const std::string& label, Flow flow,
              const NodePacks<Scalar>& packs) const override {
    flow == Flow::forward ? run<Flow::forward>(exec, label, access_.in[0], packs)
                          : run<Flow::transposed>(exec, label, access_.out[0], packs);
  }

 private:
  template <Flow flow, class Field>
  static void run(const Exec& exec, const std::string& label, const Field& field,
                  const NodePacks<Scalar>& packs) {
    launch_range(exec, label, Index{packs.elements} * packs.nodes,
                 FunctorKernel<flow, Field, Scalar>{field, packs});
  }

  const Access& access_;
};

/// Gives a definition its physics, and the Views that are named after that.
template <class Lists, class Scalar, class Exec, class Physics, class Access, class... Views>
void add_physics(Definition<Scalar, Exec>& definition, const Physics& physics, const Access& access,
                 const Views&... reads) {
  static_assert(sizeof...(Views) <= ElementData::capacity,
                "sumfact: at most three Views can follow the physics");
  definition.physics =
      std::make_shared<CompiledPhysicsOf<Exec, Physics, Lists, Access>>(physics, access);
  (definition.named_views.push_back(
       {untyped(array_of<typename Views::const_value_type, Exec>(reads)),
        std::is_const_v<typename Views::value_type>, std::make_shared<Views>(reads)}),
   ...);
}

}  // namespace sumfact::detail
