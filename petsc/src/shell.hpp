// Makes Mats between spaces.
#pragma once

#include "space.hpp"

namespace sumfact::detail {

inline Handle<Mat> sized_matrix(const PlexSpace& rows, const PlexSpace& columns, MatType type) {
  Handle<Mat> mat;
  check(MatCreate(rows.comm(), mat.out()));
  check(MatSetSizes(mat, rows.numbering.own * rows.options.components,
                    columns.numbering.own * columns.options.components, PETSC_DETERMINE,
                    PETSC_DETERMINE));
  check(MatSetBlockSizes(mat, rows.options.components, columns.options.components));
  check(MatSetType(mat, type));
  return mat;
}

/// A MATSHELL that keeps its context alive.
inline Handle<Mat> shell_matrix(const PlexSpace& rows, const PlexSpace& columns,
                                std::shared_ptr<void> context) {
  Handle<Mat> mat = sized_matrix(rows, columns, MATSHELL);
  check(MatShellSetContext(mat, keep_with(mat, "sumfact", std::move(context))));
  check(MatShellSetVecType(mat, vector_type));
  check(MatSetUp(mat));
  return mat;
}

template <class Context>
Context& context_of(Mat mat) {
  Context* context = nullptr;
  check(MatShellGetContext(mat, static_cast<void*>(&context)));
  return *context;
}

/// Converts to the type in which PETSc takes any function, which has changed between its versions.
struct AnyFunction {
  void (*function)();

  template <class Function>
  operator Function*() const {  // NOLINT(google-explicit-constructor)
    return reinterpret_cast<Function*>(function);
  }
};

template <class Function>
void set_operation(Mat mat, MatOperation operation, Function* function) {
  check(MatShellSetOperation(mat, operation, AnyFunction{reinterpret_cast<void (*)()>(function)}));
}

}  // namespace sumfact::detail
