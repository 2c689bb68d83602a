// One of libCEED's bases on sumfact's kernels, for arrays in the order of libCEED's own backends.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>

#include "machine.hpp"

namespace sumfact::detail::ceed {

/// The arrays and the mode of one call.
struct Application {
  CeedTransposeMode transpose;
  CeedEvalMode mode;
  const CeedScalar* in;
  CeedScalar* out;
  Update update;
};

/// Like libCEED's own, it serves one thread at a time. Its members throw std::invalid_argument, and
/// the constructors do so for any basis past sumfact's limits. They also throw as the machine does.
class Basis {
 public:
  Basis(std::unique_ptr<Machine> machine, int dim, const Basis1D& line, int components);

  /// A dense basis. Each mode's table is (dir, point, node), with up to three directions.
  Basis(std::unique_ptr<Machine> machine, int nodes, int points, int components,
        const std::map<CeedEvalMode, std::vector<double>>& tables);

  Basis(const Basis&) = delete;
  Basis& operator=(const Basis&) = delete;
  ~Basis() = default;

  CeedMemType memory() const { return machine_->memory(); }

  bool serves(CeedEvalMode mode) const { return modes_.contains(mode); }
  bool serves_points(CeedEvalMode mode) const {
    return serves(mode) && at_points_ && at_points_->refusal.empty();
  }

  void apply(const Application& call, int elements);

  /// Each element has as many slots for points as the fullest needs, with the coordinates `x`.
  void apply_at_points(const Application& call, std::span<const CeedInt> counts,
                       const CeedScalar* x);

 private:
  struct Mode {
    ElementSizes sizes;
    bool has_directions;
    Machine::Verb run;
    std::array<Machine::PointVerb, 2>
        at_points{};  // By CeedTransposeMode, made at their first use.

    Op verb(CeedTransposeMode transpose) const {
      return contractions[2 * transpose + (has_directions ? 1 : 0)];
    }
  };

  /// The points of each element in the last call, and their copy in the machine's memory.
  struct Counts {
    std::vector<Index> on_host;
    std::shared_ptr<const CeedScalar> uploaded;
  };

  const CeedScalar* keep(const std::vector<CeedScalar>& entries);
  const Index* upload(Counts& kept, std::vector<Index> counts);

  std::unique_ptr<Machine> machine_;
  int components_;
  std::vector<std::shared_ptr<const CeedScalar>> entries_;  // Of the tables.
  std::optional<TensorTables<CeedScalar>> tensor_;
  std::optional<PointTables<CeedScalar>> at_points_;
  std::deque<DenseTables<CeedScalar>> dense_;
  std::map<CeedEvalMode, Mode> modes_;
  std::array<Counts, 2> counts_;  // By CeedTransposeMode.
};

}  // namespace sumfact::detail::ceed
