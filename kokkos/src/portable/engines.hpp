#pragma once

#include <memory>

#include <sumfact/detail/dense_tables.hpp>
#include <sumfact/detail/tensor_tables.hpp>

#include "engine.hpp"

namespace sumfact::detail {

// The tables must outlive their engine.

template <class Scalar, class Exec>
std::unique_ptr<const Engine<Scalar, Exec>> make_portable_engine(
    const TensorTables<Scalar>& tables);

template <class Scalar, class Exec>
std::unique_ptr<const Engine<Scalar, Exec>> make_portable_engine(const DenseTables<Scalar>& tables);

template <class Scalar, class Exec>
std::unique_ptr<const PointEngine<Scalar, Exec>> make_portable_engine(
    const PointTables<Scalar>& tables);

}  // namespace sumfact::detail

/// Instantiates one of the above on a space.
#define SUMFACT_INSTANTIATE_PORTABLE(Kind, Tables, Exec)                                 \
  template std::unique_ptr<const Kind<float, Exec>> make_portable_engine<float, Exec>(   \
      const Tables<float>&);                                                             \
  template std::unique_ptr<const Kind<double, Exec>> make_portable_engine<double, Exec>( \
      const Tables<double>&);
