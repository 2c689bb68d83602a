// The tuner tells the library each candidate as a user would, in a file.
#include <cstdlib>
#include <iomanip>

#include <sumfact/detail/basis/tensor_tables.hpp>
#include <sumfact/detail/environment.hpp>
#include <sumfact/detail/spaces.hpp>

#include "commands.hpp"
#include "runtime/kernel_cache.hpp"
#include "tuning/tuning.hpp"
#include "workload.hpp"

namespace sumfact::command {
namespace {

using detail::text;
using hip::detail::Tuned;
using hip::detail::Tuning;

/// A candidate must beat the launch table by more than the noise of a measurement.
constexpr double least_gain = 1.03;

/// One verb in one layout.
struct Contest {
  std::vector<Tuned> candidates;
  double best = 0;  ///< The bandwidth of the winner.
  Tuned winner{};
};

std::vector<Contest> contests_of(const NamedShape& shape, const Tuning& tuning) {
  std::vector<Contest> contests;
  for (const detail::Order order : detail::orders) {
    for (const Op op : detail::contractions) {
      const hip::detail::Request request{sumfact::detail::architecture_of(tuning.architecture),
                                         detail::shape_of(shape.axes), shape.single ? 4 : 8, op,
                                         order};
      if (!request.shape.copies(op) && !candidates(request).empty()) {
        contests.push_back({candidates(request)});
      }
    }
  }
  return contests;
}

class Tuner {
 public:
  /// Starts from the output file, if there is one. One that it could not add to is refused.
  explicit Tuner(const Job& job) : job_(job), draft_(text(job.file.string(), ".partial")) {
    if (std::filesystem::exists(job.file) && !std::filesystem::is_empty(job.file)) {
      tuning_ = Tuning::read(job.file, detail::device_of(Exec()));
    }
    tuning_.write(draft_);
    setenv("SUMFACT_TUNING", draft_.c_str(), 1);
  }

  Tuner(const Tuner&) = delete;
  Tuner& operator=(const Tuner&) = delete;

  ~Tuner() {
    std::error_code ignored;
    std::filesystem::remove(draft_, ignored);
  }

  /// Replaces the entries of one shape with what wins this time, and returns those.
  Json tune(const NamedShape& shape, const Memory& memory) {
    std::vector<Contest> contests = contests_of(shape, tuning_);
    const auto usual = with({}, shape);
    for (std::size_t round = 0; run_round(shape, round, memory, contests); ++round) {
    }

    // The best of many is partly luck, so each winner is timed again beside the usual kernel.
    std::erase_if(contests, [](const Contest& contest) { return contest.best == 0; });
    std::vector<Tuned> winners(contests.size());
    std::transform(contests.begin(), contests.end(), winners.begin(),
                   [](const Contest& contest) { return contest.winner; });
    const auto tuned = with(winners, shape);
    if (const Report report = tuned->cross_check(job_.progress); !report.passed()) {
      throw Mismatch(report.worst());
    }
    std::erase_if(tuning_.kernels, [&](const Tuned& old) {
      return old.shape == name_of(detail::shape_of(shape.axes)) &&
             old.scalar_bytes == (shape.single ? 4 : 8);
    });
    Json kept = Json::array();
    for (const Tuned& winner : winners) {
      const double gain = tuned->bandwidth(winner.op, winner.order, memory) /
                          usual->bandwidth(winner.op, winner.order, memory);
      if (gain >= least_gain) {
        tuning_.kernels.push_back(winner);
        kept.push_back(report_gain(shape, winner, gain));
      }
    }
    return kept;
  }

  void finish() const {
    tuning_.write(draft_);
    std::filesystem::rename(draft_, job_.file);
  }

 private:
  std::unique_ptr<Workload> with(std::vector<Tuned> kernels, const NamedShape& shape) const {
    Tuning{tuning_.architecture, tuning_.device, std::move(kernels)}.write(draft_);
    return Workload::make(shape, {.path = Path::hip});
  }

  /// One basis holds a candidate of each contest, so that they compile at once.
  bool run_round(const NamedShape& shape, std::size_t round, const Memory& memory,
                 std::vector<Contest>& contests) const {
    std::vector<Tuned> entrants;
    for (const Contest& contest : contests) {
      if (round < contest.candidates.size()) {
        entrants.push_back(contest.candidates[round]);
      }
    }
    if (entrants.empty()) {
      return false;
    }
    job_.progress << "  round " << round + 1 << '\n';
    std::unique_ptr<Workload> workload;
    try {
      workload = with(entrants, shape);
    } catch (const Unavailable& error) {
      job_.progress << "  left out: " << error.what() << '\n';
      return true;
    }
    for (Contest& contest : contests) {
      if (round < contest.candidates.size()) {
        const Tuned& entrant = contest.candidates[round];
        const double speed = workload->bandwidth(entrant.op, entrant.order, memory);
        contest.winner = speed > contest.best ? entrant : contest.winner;
        contest.best = std::max(contest.best, speed);
      }
    }
    return true;
  }

  Json report_gain(const NamedShape& shape, const Tuned& winner, double gain) const {
    const std::string layout = hip::detail::word_of(winner.order);
    job_.out << text(shape.name, " ", winner.op, ", ", layout, ": ", std::fixed,
                     std::setprecision(2), gain, " times as fast with ", winner.mapping, ", ",
                     winner.block.items, " items on ", winner.block.threads, " threads",
                     winner.block.streaming ? ", streaming" : "")
             << '\n'
             << std::flush;
    return {{"shape", shape.name}, {"verb", text(winner.op)}, {"layout", layout}, {"gain", gain}};
  }

  const Job& job_;
  std::filesystem::path draft_;
  Tuning tuning_ = Tuning::empty_for(detail::device_of(Exec()));
};

}  // namespace

Json tune(const Job& job) {
  const std::vector<NamedShape> shapes = job.shapes.empty() ? usual_shapes() : job.shapes;
  for (const NamedShape& shape : shapes) {
    if (shape.application_degree > 0) {
      throw std::invalid_argument(text(
          "shape \"", shape.name, "\": operators are not tuned, and bench compares their plans"));
    }
    if (shape.axes.empty()) {
      throw std::invalid_argument(
          text("shape \"", shape.name, "\": a dense basis has no mappings"));
    }
    if (shape.conformity) {
      throw std::invalid_argument(
          text("shape \"", shape.name, "\": a vector basis cannot be tuned"));
    }
  }
  if (std::filesystem::exists(job.file) && !std::filesystem::is_regular_file(job.file)) {
    throw std::invalid_argument(text("--output: expected a plain file, got ", job.file));
  }
  Tuner tuner(job);
  const Memory memory(job.bytes);
  Json gains = Json::array();
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    job.progress << "[" << k + 1 << "/" << shapes.size() << "] tuning " << shapes[k].name << '\n';
    const Json kept = tuner.tune(shapes[k], memory);
    gains.insert(gains.end(), kept.begin(), kept.end());
  }
  tuner.finish();
  const std::filesystem::path file = std::filesystem::absolute(job.file);
  job.out << gains.size()
          << " kernels beat the launch table. To use them, set SUMFACT_TUNING=" << file << '\n';
  return {{"file", file}, {"gains", gains}};
}

Json describe_hip_path() {
  const int device = detail::device_of(Exec());
  const Tuning here = Tuning::empty_for(device);
  const auto or_null = [](const std::filesystem::path& path) {
    return path.empty() ? Json() : Json(path);
  };
  return {{"device", here.device},
          {"architecture", here.architecture},
          {"cache", or_null(hip::detail::KernelCache::from_environment().folder())},
          {"tuning", or_null(Tuning::from_environment(device).file)}};
}

}  // namespace sumfact::command
