// Compiles unlisted shapes with hiprtc, as a basis would, and writes the code objects to a folder.
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <sumfact/detail/message.hpp>
#include <sumfact/detail/tensor_tables.hpp>
#include <sumfact/path.hpp>

#include "jit.hpp"
#include "launch_table.hpp"

namespace sumfact::hip::detail {
namespace {

struct Sample {
  std::vector<Basis1D> axes;
  int scalar_bytes;
  Mapping mapping;
};

Basis1D line(int p, int q) { return lagrange({.nodes = p, .points = q}); }

void compile(const Sample& sample, const std::string& architecture,
             const std::filesystem::path& folder) {
  Request request{architecture_of(architecture), shape_of(sample.axes), sample.scalar_bytes};
  request.mapping = sample.mapping;
  request.has_collocated_grad = true;
  if (obstacle(sample.mapping, request.architecture, request.shape, sample.scalar_bytes) != nullptr) {
    return;
  }
  const std::string name = name_of(request.shape) + (sample.scalar_bytes == 4 ? "-float" : "");
  const auto start = std::chrono::steady_clock::now();
  for (const Order order : {Order::entries, Order::items}) {
    for (const Op op : contractions) {
      request.op = op;
      request.order = order;
      const Spec spec = LaunchTable::choose(request);
      if (spec.order == order) {
        const std::string file = text(name, " ", spec.mapping, " ", op, " ",
                                      order == Order::entries ? "entries" : "items");
        std::ofstream(folder / file, std::ios::binary)
            << runtime::compile(make_program(spec, sample.scalar_bytes, architecture));
      }
    }
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::cout << architecture << " " << name << " " << sample.mapping << ": " << taken.count() << " s\n";
}

}  // namespace
}  // namespace sumfact::hip::detail

int main(int argc, char** argv) try {
  using namespace sumfact::hip::detail;  // NOLINT(google-build-using-namespace)
  using sumfact::Mapping;
  if (argc != 3) {
    throw std::invalid_argument("usage: compile_at_run_time ARCHITECTURE FOLDER");
  }
  std::filesystem::create_directories(argv[2]);
  for (const Sample& sample : {Sample{{3, line(9, 11)}, 8, Mapping::automatic},
                               Sample{{line(6, 7), line(3, 5)}, 4, Mapping::automatic},
                               Sample{{3, line(13, 20)}, 8, Mapping::slab},
                               Sample{{3, line(4, 5)}, 8, Mapping::flat},
                               Sample{{3, line(12, 13)}, 8, Mapping::mfma}}) {
    compile(sample, argv[1], argv[2]);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
