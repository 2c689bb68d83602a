#pragma once

#include <memory>

#include <sumfact/detail/tensor_tables.hpp>

#include "engine.hpp"

namespace sumfact::detail {

template <class Scalar, class Exec>
std::unique_ptr<const Engine<Scalar, Exec>> make_portable_engine(
    const TensorTables<Scalar>& tables);

}  // namespace sumfact::detail
