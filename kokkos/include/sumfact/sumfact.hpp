// All of sumfact but the device functions of <sumfact/hip/element.hpp>.
#pragma once

#include <sumfact/basis_1d.hpp>
#include <sumfact/coo.hpp>
#include <sumfact/cross_check.hpp>
#include <sumfact/dense_basis.hpp>
#include <sumfact/dual.hpp>
#include <sumfact/evaluator.hpp>
#include <sumfact/field.hpp>
#include <sumfact/fusion.hpp>
#include <sumfact/geometry.hpp>
#include <sumfact/integral.hpp>
#include <sumfact/inverse_mass.hpp>
#include <sumfact/operator.hpp>
#include <sumfact/path.hpp>
#include <sumfact/point_data.hpp>
#include <sumfact/points.hpp>
#include <sumfact/quadrature.hpp>
#include <sumfact/report.hpp>
#include <sumfact/restriction.hpp>
#include <sumfact/tensor.hpp>
#include <sumfact/tensor_basis.hpp>
#include <sumfact/transfer.hpp>
#include <sumfact/vector_basis.hpp>
