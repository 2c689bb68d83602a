#pragma once

#include <memory>

#include <sumfact/detail/dense_tables.hpp>
#include <sumfact/detail/tensor_tables.hpp>

#include "engine.hpp"
#include "portable/simd_engine.hpp"

namespace sumfact::detail {

// The tables must outlive their engine.

template <class Scalar, class Exec>
std::unique_ptr<const Engine<Scalar, Exec>> make_team_engine(const TensorTables<Scalar>& tables);

template <class Scalar, class Exec>
std::unique_ptr<const Engine<Scalar, Exec>> make_team_engine(const DenseTables<Scalar>& tables);

template <class Scalar, class Exec>
std::unique_ptr<const PointEngine<Scalar, Exec>> make_team_engine(
    const PointTables<Scalar>& tables);

/// SIMD packs on a host, unless teams are asked for or a pack outgrows scratch memory.
template <class Exec, template <class> class Tables, class Scalar>
auto make_portable_engine(const Tables<Scalar>& tables, [[maybe_unused]] Mapping mapping) {
  decltype(make_team_engine<Scalar, Exec>(tables)) engine;
  if constexpr (is_host<Exec>) {
    engine = mapping == Mapping::team ? nullptr : make_simd_engine<Exec>(tables);
  }
  return engine ? std::move(engine) : make_team_engine<Scalar, Exec>(tables);
}

}  // namespace sumfact::detail

/// Instantiates a make_team_engine on a space.
#define SUMFACT_INSTANTIATE_TEAM(Kind, Tables, Exec)                                 \
  template std::unique_ptr<const Kind<float, Exec>> make_team_engine<float, Exec>(   \
      const Tables<float>&);                                                         \
  template std::unique_ptr<const Kind<double, Exec>> make_team_engine<double, Exec>( \
      const Tables<double>&);
