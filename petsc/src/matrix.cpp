#include <sumfact/petsc/matrix.hpp>

#include <Eigen/LU>

#include "global_operator.hpp"
#include "host_copy.hpp"
#include "shell.hpp"

namespace sumfact {
namespace detail {
namespace {

constexpr const char* matrix_call = "petsc::Matrix";

/// The context of a MATSHELL.
class Shell {
 public:
  Shell(const petsc::AnySpace& rows, const petsc::AnySpace& columns, const Operator<double>& op)
      : global_(matrix_call, rows, columns, op, FixedInput::zero), whole_(op) {}

  static Handle<Mat> matrix_of(const std::shared_ptr<Shell>& shell) {
    Handle<Mat> mat = shell_matrix(shell->global_.to(), shell->global_.from(), shell);
    set_operation(
        mat, MATOP_MULT, +[](Mat self, Vec x, Vec y) {
          return in_callback([&] { of(self).global_.apply(x, y, of(self).is_square()); });
        });
    if (shell->is_square()) {
      set_operation(
          mat, MATOP_GET_DIAGONAL,
          +[](Mat self, Vec d) { return in_callback([&] { of(self).diagonal(d); }); });
      set_operation(
          mat, MATOP_INVERT_BLOCK_DIAGONAL, +[](Mat self, const PetscScalar** blocks) {
            return in_callback([&] { *blocks = of(self).inverse_blocks(); });
          });
    }
    return mat;
  }

 private:
  static Shell& of(Mat mat) { return context_of<Shell>(mat); }

  const PlexSpace& space() const { return global_.to(); }
  bool is_square() const { return &global_.to() == &global_.from(); }

  void diagonal(Vec d) const {
    const Rows<double> local = space().local(space().options.components);
    together(space().comm(), [&] { whole_.diagonal(space().exec(), local); });
    space().sum_into(matrix_call, local, d);
    space().own_mask.fill_constrained(space().exec(),
                                      space().entries<VecUse::change>(matrix_call, d).rows, 1);
    fence(space().exec(), matrix_call);
  }

  /// PETSc takes them on the host, each in column-major order.
  const double* inverse_blocks() {
    const PlexNumbering& numbering = space().numbering;
    const int size = space().options.components;
    const Rows<double> local = space().local(size * size);
    together(space().comm(), [&] {
      using Blocks = Kokkos::View<double***, Kokkos::LayoutRight, petsc::Exec::memory_space>;
      whole_.block_diagonal(space().exec(), Blocks(local.data(), numbering.local(), size, size));
    });
    const Index own = Index{numbering.own} * size * size;
    Exchange(space().comm(), numbering, size * size, numbering.ghost_unknowns())
        .add(local.data() + own, local.data());
    blocks_ = to_host(space().exec(), local.data(), own);
    for (Index unknown = 0; unknown < numbering.own; ++unknown) {
      auto block = Eigen::MatrixXd::Map(&blocks_[unknown * size * size], size, size);
      for (int c = 0; c < size; ++c) {
        block(c, c) += numbering.is_fixed[unknown * size + c];
      }
      block = block.transpose().inverse().eval();
    }
    return blocks_.data();
  }

  GlobalOperator global_;
  Operator<double> whole_;
  std::vector<double> blocks_;
};

/// The rigid motions are what algebraic multigrid must keep on its coarse levels for a solid.
void add_rigid_motions(const PlexSpace& space, Mat mat) {
  const int dim = space.element.cell().dim;
  Handle<Vec> positions;
  check(VecCreateMPI(space.comm(), space.numbering.own * dim, PETSC_DECIDE, positions.out()));
  check(VecSetBlockSize(positions, dim));
  PetscScalar* entries = nullptr;
  check(VecGetArrayWrite(positions, &entries));
  space.each_node(
      [](int /*unknown*/) { return true; },
      [&](int unknown, const double* x) { std::copy_n(x, dim, entries + Index{unknown} * dim); });
  check(VecRestoreArrayWrite(positions, &entries));
  Handle<MatNullSpace> motions;
  check(MatNullSpaceCreateRigidBody(positions, motions.out()));
  check(MatSetNearNullSpace(mat, motions));
}

/// Each rank assembles its own cells and faces, and PETSc sends the entries to their rows' owners.
class Assembled {
 public:
  Assembled(const petsc::AnySpace& rows, const petsc::AnySpace& columns, const Operator<double>& op)
      : space_(rows), op_(op) {
    const PlexSpace& to = PlexSpace::of(rows);
    const PlexSpace& from = PlexSpace::of(columns);
    check_spaces(matrix_call, op, &to, from);
    std::vector<PetscInt> all_rows;
    std::vector<PetscInt> all_columns;
    std::vector<double> values;
    together(to.comm(), [&] {
      const Coo<double> own = op.assemble(to.exec());
      all_rows = global_entries(to, own.rows);
      all_columns = global_entries(from, own.columns);
      values = to_host(to.exec(), own.values);
    });
    for (PetscInt k = 0; &to == &from && k < to.numbering.own * to.options.components; ++k) {
      if (to.numbering.is_fixed[k] != 0) {
        all_columns.push_back(
            all_rows.emplace_back(to.numbering.first * to.options.components + k));
      }
    }
    entries_ = all_rows.size();
    mat = sized_matrix(to, from, matrix_type);
    check(MatSetPreallocationCOO(mat, std::ssize(all_rows), all_rows.data(), all_columns.data()));
    Mat own_block = nullptr;  // PETSc 3.18 makes this anew in that call, with blocks of one.
    check(MatGetDiagonalBlock(mat, &own_block));
    check(MatSetBlockSizes(own_block, to.options.components, from.options.components));
    set_values(std::move(values));
    if (&to == &from && to.options.components == to.element.cell().dim) {
      add_rigid_motions(to, mat);
    }
  }

  void update() const {
    std::vector<double> values;
    together(PlexSpace::of(space_).comm(),
             [&] { values = to_host(space_.exec(), op_.assemble(space_.exec()).values); });
    set_values(std::move(values));
  }

  Handle<Mat> mat;

 private:
  static std::vector<PetscInt> global_entries(
      const PlexSpace& space, const Kokkos::View<std::int64_t*, petsc::Exec::memory_space>& local) {
    const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), local);
    const int components = space.options.components;
    std::vector<PetscInt> global(local.size());
    std::transform(
        on_host.data(), on_host.data() + local.size(), global.begin(), [&](std::int64_t entry) {
          const auto own = static_cast<int>(entry);
          return space.numbering.global(own / components) * components + own % components;
        });
    return global;
  }

  /// The diagonal entries of the fixed rows come last.
  void set_values(std::vector<double> values) const {
    values.resize(entries_, 1);
    check(MatSetValuesCOO(mat, values.data(), INSERT_VALUES));
  }

  petsc::AnySpace space_;
  Operator<double> op_;
  std::size_t entries_ = 0;
};

}  // namespace
}  // namespace detail

namespace petsc {

Residual::Residual(const AnySpace& space, const Operator<double>& residual)
    : Residual(space, space, residual) {}

Residual::Residual(const AnySpace& to, const AnySpace& from, const Operator<double>& residual)
    : impl_(std::make_shared<const detail::GlobalOperator>("petsc::Residual", to, from, residual,
                                                           detail::FixedInput::read)) {}

void Residual::apply(Vec x, Vec y) const { impl_->apply(x, y, false); }

Handle<Vec> load_vector(const AnySpace& space, const Operator<double>& load) {
  const char* const call = "petsc::load_vector";
  const detail::PlexSpace& own = detail::PlexSpace::of(space);
  detail::check_spaces(call, load, &own, own);
  if (!load.input_sizes().empty()) {
    detail::refuse_on_all(call, "expected an operator with no input that is not frozen");
  }
  const auto local = own.local(space.options().components);
  Handle<Vec> result = space.vector();
  detail::together(own.comm(), [&] { load.apply(space.exec(), std::tie(), local); });
  own.sum_into(call, local, result);
  detail::fence(space.exec(), call);
  return result;
}

Matrix::Matrix(const AnySpace& space, const Operator<double>& linear, Storage storage)
    : Matrix(space, space, linear, storage) {}

Matrix::Matrix(const AnySpace& rows, const AnySpace& columns, const Operator<double>& linear,
               Storage storage) {
  if (linear.input_sizes().empty()) {
    detail::refuse_on_all(detail::matrix_call,
                          "expected an operator with an input that is not frozen");
  }
  if (storage == Storage::assembled) {
    const auto assembled = std::make_shared<const detail::Assembled>(rows, columns, linear);
    mat_ = assembled->mat;
    update_ = [=] { assembled->update(); };
  } else {
    mat_ = detail::Shell::matrix_of(std::make_shared<detail::Shell>(rows, columns, linear));
    update_ = [mat = mat_] {
      check(MatAssemblyBegin(mat, MAT_FINAL_ASSEMBLY));
      check(MatAssemblyEnd(mat, MAT_FINAL_ASSEMBLY));
    };
  }
}

}  // namespace petsc
}  // namespace sumfact
