// Compiles kernels with hiprtc, as bases would, and writes their code objects to a folder. Those in
// its subfolder `budgeted` have no other way to be built, and must meet the budgets of listed
// shapes.
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <sumfact/path.hpp>

#include "basis/dense_kernels.hpp"
#include "basis/launch_table.hpp"
#include "basis/tensor_kernels.hpp"
#include "basis/vector_kernels.hpp"
#include "points/point_kernels.hpp"
#include "runtime/jit.hpp"
#include "runtime/programs.hpp"

namespace sumfact::hip::detail {
namespace {

Basis1D line(int p, int q) { return lagrange({.nodes = p, .points = q}); }

struct Compiler {
  std::string architecture;
  std::filesystem::path folder;

  void tensor(const std::vector<Basis1D>& axes, int bytes, Mapping mapping) const {
    const Architecture gpu = architecture_of(architecture);
    const Shape shape = shape_of(axes);
    if (unmet_requirement(mapping, gpu, shape, bytes) != nullptr) {
      return;
    }
    std::vector<Program> programs;
    for (const Order order : orders) {
      for (const Op op : contractions) {
        const Spec spec = LaunchTable::choose({gpu, shape, bytes, op, order, mapping, true});
        if (spec.order == order) {
          programs.push_back(make_program(spec, bytes, architecture));
        }
      }
    }
    compile("other", name_of(shape) + (bytes == 4 ? "-float" : ""), programs);
  }

  void points(int p) const {
    const Shape shape{3, {p, p, p}, {p, p, p}, true};
    std::vector<Program> programs;
    for (const Op op : contractions) {
      const PointSpec spec =
          choose_point_spec(architecture_of(architecture), shape, 8, point_kernel_of(op));
      programs.push_back(make_program(spec, 8, architecture));
    }
    compile("budgeted", name_of(shape), programs);
  }

  void dense(ElementSizes sizes) const {
    std::vector<Program> programs;
    for (const Order order : orders) {
      for (const Op op : contractions) {
        const DensePlan plan =
            choose_dense_plan(architecture_of(architecture), sizes, 8, op, order);
        programs.push_back(make_program(plan, op, 8, architecture));
      }
    }
    compile("budgeted", text("dense ", sizes.points, "x", sizes.nodes), programs);
  }

  void dense_cores(ElementSizes sizes) const {
    const Architecture gpu = architecture_of(architecture);
    std::vector<Program> programs;
    for (const Op op : contractions) {
      programs.push_back(
          make_program(choose_core_plan(gpu, sizes, op, Order::entries), op, architecture));
    }
    if (gpu.has_mfma) {
      compile("budgeted", text("dense ", sizes.points, "x", sizes.nodes), programs);
    }
  }

  void vectors(FunctionSpace space, int p) const {
    const Shape closed{3, {p, p, p}, {p + 1, p + 1, p + 1}, false, false, true};
    std::vector<Program> programs;
    for (const Op op : contractions) {
      const VectorSpec spec =
          choose_vector_spec(architecture_of(architecture), closed, space, 8, op, Order::entries);
      programs.push_back(make_program(spec, 8, architecture));
    }
    compile("budgeted", text(space == FunctionSpace::curl ? "nedelec " : "raviart-thomas ", p),
            programs);
  }

  /// Users compile an operator's scatter with hipcc. This shows what hiprtc's version of the same
  /// compiler makes of its atomic addition.
  void scatter() const {
    const char* const source = R"(#include <sumfact/detail/kernels/atomic.hpp>
extern "C" __global__ void sumfact_scatter_double(double* y, const int* unknowns) {
  sumfact::detail::add_in_hardware(y + unknowns[threadIdx.x], 1.0);
}
extern "C" __global__ void sumfact_scatter_float(float* y, const int* unknowns) {
  sumfact::detail::add_in_hardware(y + unknowns[threadIdx.x], 1.0F);
})";
    if (architecture.starts_with("gfx9")) {
      compile("other", "atomic", {{source, embedded_headers(), {}, architecture}});
    }
  }

  void compile(const char* subfolder, const std::string& basis,
               const std::vector<Program>& programs) const {
    std::filesystem::create_directories(folder / subfolder);
    const auto start = std::chrono::steady_clock::now();
    std::ofstream(folder / subfolder / basis, std::ios::binary)
        << runtime::compile(group_programs(programs).at(0));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::cout << "hiprtc " << architecture << " " << basis << ": " << taken.count() << " s\n";
  }
};

void compile_samples(const Compiler& compiler) {
  compiler.tensor({3, line(9, 11)}, 8, Mapping::automatic);
  compiler.tensor({line(6, 7), line(3, 5)}, 4, Mapping::automatic);
  compiler.tensor({3, line(13, 20)}, 8, Mapping::slab);
  compiler.tensor({3, line(4, 5)}, 8, Mapping::flat);
  compiler.tensor({3, line(12, 13)}, 8, Mapping::mfma);
  for (const int p : {2, 5, 8}) {
    compiler.points(p);
  }
  compiler.dense({3, 4, 4});
  compiler.dense({3, 35, 46});
  compiler.dense_cores({3, 84, 124});
  compiler.vectors(FunctionSpace::curl, 7);
  compiler.vectors(FunctionSpace::div, 3);
  compiler.scatter();
}

}  // namespace
}  // namespace sumfact::hip::detail

int main(int argc, char** argv) try {
  if (argc != 3) {
    throw std::invalid_argument("usage: compile_at_run_time ARCHITECTURE FOLDER");
  }
  sumfact::hip::detail::compile_samples({argv[1], argv[2]});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
