// What `make_operator` and `apply_operator` compile in a user's file: every kernel that might run
// the physics. The library chooses among them.
#pragma once

#include <tuple>
#include <utility>

#include <sumfact/detail/kernels/operator/domain.hpp>
#include <sumfact/detail/kernels/operator/sizes.hpp>
#include <sumfact/detail/message.hpp>
#include <sumfact/detail/operator/column_kernel.hpp>
#include <sumfact/detail/operator/definition.hpp>
#include <sumfact/detail/operator/dense_kernel.hpp>
#include <sumfact/detail/operator/face_kernel.hpp>
#include <sumfact/detail/operator/point_kernel.hpp>
#include <sumfact/detail/operator/simd_kernel.hpp>
#include <sumfact/detail/operator/team_kernel.hpp>
#include <sumfact/detail/operator/tile_kernel.hpp>

namespace sumfact::detail {

/// The first of a GPU's kernels on a path that serves the form. `Lists` is a SizeLists. To save
/// compile time, an operator gets the kernels for any sizes only if it lists none, or if none for
/// listed sizes serves its kind of faces.
template <Path path, Fusion fusion, class Exec, class Physics, class Access, class Lists,
          int... Set>
OperatorEngine<Exec, Physics, Access> gpu_engine(
    [[maybe_unused]] const OperatorForm<typename Physics::Scalar>& form,
    std::integer_sequence<int, Set...> /*sets*/) {
  OperatorEngine<Exec, Physics, Access> engine;
  if constexpr (!compiles_gpu_kernels<Exec, path> ||
                larger(Physics::In::subfields, Physics::Out::subfields) > most_fields ||
                (Physics::vectors && Physics::Domain::at_arbitrary_points)) {
    return engine;
  } else if constexpr (Physics::Domain::at_arbitrary_points) {
    ((engine =
          engine
              ? engine
              : point_engine<path, Exec, Physics, Access, typename Lists::template AtPoints<Set>>(
                    form)),
     ...);
    return engine;
  } else if constexpr (Lists::sets == 0 ||
                       (Physics::Domain::on_faces && (Physics::vectors || Physics::dim == 1))) {
    if constexpr (fusion == Fusion::where_faster && !Physics::vectors &&
                  !Physics::Domain::on_faces) {
      engine = dense_engine<path, Exec, Physics, Access>(form);
    }
    return engine ? engine : tile_engine<path, Exec, Physics, Access>(form);
  } else if constexpr (Physics::Domain::on_faces) {
    ((engine = engine ? engine
                      : face_engine<path, Exec, Physics, Access,
                                    typename Lists::template AtQuadrature<Set>>(form)),
     ...);
    return engine;
  } else {
    ((engine = engine ? engine
                      : column_engine<path, Exec, Physics, Access,
                                      typename Lists::template AtQuadrature<Set>>(form)),
     ...);
    return engine;
  }
}

/// The engine of one kind, which is empty if it does not serve the form.
template <Fusion fusion, class Exec, class Physics, class Access, class Lists>
OperatorEngine<Exec, Physics, Access> compiled_engine(
    EngineKind kind, const OperatorForm<typename Physics::Scalar>& form) {
  constexpr std::make_integer_sequence<int, Lists::sets> sets;
  if (kind == EngineKind::hip) {
    return gpu_engine<Path::hip, fusion, Exec, Physics, Access, Lists>(form, sets);
  }
  if (kind == EngineKind::portable) {
    return gpu_engine<Path::portable, fusion, Exec, Physics, Access, Lists>(form, sets);
  }
  if constexpr (fusion == Fusion::always) {
    return {launch_operator_teams<Exec, Physics, Access>, {OperatorKernel::team}};
  } else {
    return {};
  }
}

/// The engine for a user's own gather and scatter, which no library code can be compiled with.
template <class Exec, class Physics, class Access, class Lists>
OperatorEngine<Exec, Physics, Access> choose_functor_engine(
    const OperatorForm<typename Physics::Scalar>& form) {
  const auto offer = [&](EngineKind kind) {
    return [&form, kind] {
      return compiled_engine<Fusion::always, Exec, Physics, Access, Lists>(kind, form);
    };
  };
  const auto hip = [&] {
    const auto engine = offer(EngineKind::hip)();
    return engine ? engine : throw form.too_large_for_hip();
  };
  return form.out(0)
      .dispatcher
      .template choose<OperatorEngine<Exec, Physics, Access>>(
          hip, [&] { return simd_engine<Exec, Physics, Access>(form); },
          offer(EngineKind::portable), offer(EngineKind::team))
      .engine;
}

/// The Views that follow the physics, as arrays to prefetch. Throws std::invalid_argument.
template <class Exec, class... Views>
ElementData element_data_of([[maybe_unused]] const char* call, [[maybe_unused]] Index elements,
                            const Views&... views) {
  static_assert(sizeof...(Views) <= ElementData::capacity,
                "sumfact: at most three Views can follow the physics");
  for (const Index rows : {elements, static_cast<Index>(views.extent(0))...}) {
    if (rows < elements) {
      refuse(call, "expected each View after the physics to have all ", elements, " elements, got ",
             rows);
    }
  }
  ElementData data;
  (data.add(array_of<typename Views::const_value_type, Exec>(views)), ...);
  return data;
}

template <Fusion fusion, class Exec, class Physics, class Lists, class... Views>
class CompiledPhysicsOf final : public CompiledPhysics<typename Physics::Scalar, Exec> {
  using Scalar = typename Physics::Scalar;
  using Access = IndexedAccess<Scalar, Physics::In::subfields, Physics::Out::subfields>;

 public:
  explicit CompiledPhysicsOf(const Physics& physics, const Views&... reads)
      : physics_(physics), reads_(reads...) {}

  std::vector<NamedView> named_views() const override {
    return std::apply(
        [](const Views&... reads) {
          return std::vector<NamedView>{
              {untyped(array_of<typename Views::const_value_type, Exec>(reads)),
               std::is_const_v<typename Views::value_type>}...};
        },
        reads_);
  }

  ElementData element_data([[maybe_unused]] Index elements) const override {
    if constexpr (Physics::Domain::on_faces) {
      return {};  // The elements of a term are not the rows of the user's list.
    } else {
      return std::apply(
          [=](const Views&... reads) {
            return element_data_of<Exec>("make_operator", elements, reads...);
          },
          reads_);
    }
  }

  FusedInfo prepare(EngineKind kind, const OperatorForm<Scalar>& form) override {
    auto& engine = engines_[index_of(kind)];
    engine = compiled_engine<fusion, Exec, Physics, Access, Lists>(kind, form);
    return engine.info;
  }

  void launch(EngineKind kind, const Exec& exec, const OperatorForm<Scalar>& form,
              const Accesses<Scalar>& vectors) const override {
    engines_[index_of(kind)].launch(exec, form, physics_, Access(vectors));
  }

  void apply_to_rows([[maybe_unused]] const PointRows<Scalar>& rows,
                     [[maybe_unused]] const Maps<Scalar>& maps) const override {
    if constexpr (is_host<Exec>) {
      apply_to_each_row(physics_, rows, maps);
    }
  }

  void apply_to_planes([[maybe_unused]] const Exec& exec, [[maybe_unused]] const std::string& label,
                       [[maybe_unused]] const Planes<Scalar>& planes,
                       [[maybe_unused]] const Maps<Scalar>& maps,
                       [[maybe_unused]] const Probes<Scalar>& probes) const override {
    if constexpr (!is_host<Exec>) {
      // Unbounded, AMD's compiler plans for 1024 threads, which leaves each too few registers.
      constexpr int most_threads = is_nvidia<Exec> ? 0 : 256;
      if (probes.empty()) {
        launch_range<most_threads>(exec, label, planes.size,
                                   PlaneKernel<Physics, false>{physics_, planes, maps, {}});
      } else {
        launch_range<most_threads>(exec, label, planes.size,
                                   PlaneKernel<Physics, true>{physics_, planes, maps, probes});
      }
    }
  }

 private:
  Physics physics_;
  std::tuple<Views...> reads_;
  OperatorEngine<Exec, Physics, Access> engines_[num_fused_kinds];
};

}  // namespace sumfact::detail
