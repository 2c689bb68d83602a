// All of sumfact, and its library for many ranks on PETSc. See docs/petsc.md.
#pragma once

#include <sumfact/petsc/matrix.hpp>
#include <sumfact/petsc/mesh.hpp>
#include <sumfact/petsc/output.hpp>
#include <sumfact/petsc/session.hpp>
#include <sumfact/petsc/solvers.hpp>
#include <sumfact/petsc/space.hpp>
#include <sumfact/petsc/state.hpp>
#include <sumfact/sumfact.hpp>
