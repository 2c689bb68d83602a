// Runs the threads of a block as fibers.
#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <memory>
#include <random>
#include <span>
#include <vector>

#include <boost/context/fiber.hpp>

#include <sumfact/detail/architecture.hpp>
#include <sumfact/detail/message.hpp>

#include "emulator.hpp"
#include "vendor.hpp"

namespace sumfact::emulator {
namespace {

using detail::text;

thread_local Coordinates current_grid;
thread_local int launched_bytes = 0;

enum class State { ready, at_barrier, at_mfma, finished };

struct Fiber {
  static constexpr std::size_t stack_bytes = std::size_t{96} * 1024;

  std::unique_ptr<char[]> stack{new char[stack_bytes]};
  boost::context::fiber context;    ///< Where it stopped, while the scheduler runs.
  boost::context::fiber scheduler;  ///< Where the scheduler stopped, while it runs.
  State state = State::ready;
  std::pair<const char*, int> barrier{};
  std::size_t shared_arrays = 0;
  int wave = 0;
  double a = 0;
  double b = 0;
  double* d = nullptr;
};

/// Lends a fiber the stack that it had in the last block, since new memory would cost page faults.
struct KeptStack {
  char* memory;

  boost::context::stack_context allocate() const {
    boost::context::stack_context stack;
    stack.size = Fiber::stack_bytes;
    stack.sp = memory + Fiber::stack_bytes;
    return stack;
  }

  /// Frames that end by a switch or by unwinding leave ASan's marks on a stack that it does not
  /// know.
  void deallocate(boost::context::stack_context& /*stack*/) const noexcept {
    constexpr std::size_t entry_bytes = 4096;  // The frames that every fiber ends in.
    const std::size_t marked = std::uncaught_exceptions() > 0 ? Fiber::stack_bytes : entry_bytes;
    ASAN_UNPOISON_MEMORY_REGION(memory + Fiber::stack_bytes - marked, marked);
  }
};

class Block {
 public:
  static inline thread_local Block* current = nullptr;

  Block(std::span<Fiber> fibers, Coordinates index, const std::function<void()>& body)
      : fibers_(fibers), index_(index), body_(body), shuffle_(index.x + 1000 * index.y) {
    current = this;
    std::for_each(fibers_.begin(), fibers_.end(), [this](Fiber& fiber) { start(fiber); });
  }

  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  /// After a fault, this unwinds the threads that have not finished.
  ~Block() {
    std::for_each(fibers_.begin(), fibers_.end(), [](Fiber& fiber) { fiber.context = {}; });
    current = nullptr;
  }

  void run(const sumfact::detail::Architecture& gpu) {
    do {
      resume_ready();
      // NVIDIA's limit is on static LDS alone. A launch may ask for more, up to all of an SM's.
      const bool is_apart = gpu.vendor == sumfact::detail::Vendor::nvidia;
      if (shared_bytes_ - (is_apart ? launched_bytes : 0) > gpu.block_lds) {
        throw Fault(text("a block holds ", shared_bytes_, " bytes of LDS"));
      }
    } while (multiply_waiting_waves(gpu) || release_barrier());
  }

  Coordinates index() const { return index_; }
  unsigned thread() const { return running_; }
  Fiber& fiber() { return fibers_[running_]; }

  void suspend(State state) {
    Fiber& own = fiber();
    own.state = state;
    own.scheduler = std::move(own.scheduler).resume();
  }

  void* shared_array(int bytes) {
    const std::size_t which = fiber().shared_arrays++;
    if (which == shared_.size()) {
      shared_.emplace_back(bytes, 0xff);  // NaN, as float and as double.
      shared_bytes_ += bytes;
    }
    return shared_[which].data();
  }

 private:
  void start(Fiber& fiber) {
    fiber.state = State::ready;
    fiber.shared_arrays = 0;
    const auto run_thread = [this, &fiber](boost::context::fiber&& scheduler) {
      fiber.scheduler = std::move(scheduler);
      body_();
      fiber.state = State::finished;
      return std::move(fiber.scheduler);
    };
    fiber.context = {std::allocator_arg, KeptStack{fiber.stack.get()}, run_thread};
  }

  void resume_ready() {
    std::vector<unsigned> ready;
    for (unsigned t = 0; t < fibers_.size(); ++t) {
      if (fibers_[t].state == State::ready) {
        ready.push_back(t);
      }
    }
    std::shuffle(ready.begin(), ready.end(), shuffle_);
    for (const unsigned t : ready) {
      running_ = t;
      fiber().context = std::move(fiber().context).resume();
    }
  }

  bool multiply_waiting_waves(const sumfact::detail::Architecture& gpu) {
    bool any = false;
    for (std::size_t first = 0; first < fibers_.size(); first += gpu.wave) {
      const auto wave =
          fibers_.subspan(first, std::min<std::size_t>(gpu.wave, fibers_.size() - first));
      const auto waiting = std::count_if(wave.begin(), wave.end(),
                                         [](const Fiber& f) { return f.state == State::at_mfma; });
      if (waiting > 0 && (waiting != gpu.wave || wave[0].wave != gpu.wave || !gpu.has_mfma)) {
        throw Fault("MFMA needs a whole wave on a GPU with that vendor's matrix cores");
      }
      if (waiting > 0) {
        multiply(wave);
        any = true;
      }
    }
    return any;
  }

  /// V_MFMA_F64_16X16X4_F64. A[i][k] is in lane i + 16 k, B[k][j] in lane j + 16 k, and D[i][j] in
  /// slot i / 4 of lane j + 16 (i % 4).
  ///
  /// Or mma.m8n8k4.f64, where they are in lanes 4 i + k and 4 j + k, and in slot j % 2 of lane
  /// 4 i + j / 2.
  static void multiply(std::span<Fiber> lanes) {
    const auto size = static_cast<int>(lanes.size() / 4);
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j) {
        for (int k = 0; k < 4; ++k) {
          if (size == 16) {
            lanes[j + 16 * (i % 4)].d[i / 4] += lanes[i + 16 * k].a * lanes[j + 16 * k].b;
          } else {
            lanes[4 * i + j / 2].d[j % 2] += lanes[4 * i + k].a * lanes[4 * j + k].b;
          }
        }
      }
    }
    std::for_each(lanes.begin(), lanes.end(), [](Fiber& lane) { lane.state = State::ready; });
  }

  /// False once all threads have finished.
  bool release_barrier() {
    const State state = fibers_[0].state;
    for (Fiber& fiber : fibers_) {
      if (fiber.state != state ||
          (state == State::at_barrier && fiber.barrier != fibers_[0].barrier)) {
        throw Fault("divergent barrier: not every thread of the block reaches it");
      }
      fiber.state = State::ready;
    }
    return state == State::at_barrier;
  }

  std::span<Fiber> fibers_;
  Coordinates index_;
  const std::function<void()>& body_;
  std::minstd_rand shuffle_;
  unsigned running_ = 0;
  std::vector<std::vector<unsigned char>> shared_;
  int shared_bytes_ = 0;
};

}  // namespace

Coordinates thread_index() { return {Block::current->thread(), 0}; }
Coordinates grid_size() { return current_grid; }
Coordinates block_index() { return Block::current->index(); }
void* shared_array(int bytes) { return Block::current->shared_array(bytes); }
void* launched_array() { return shared_array(launched_bytes); }

void barrier(const char* file, int line) {
  Block::current->fiber().barrier = {file, line};
  Block::current->suspend(State::at_barrier);
}

void mfma(int wave, double a, double b, double* d) {
  Fiber& fiber = Block::current->fiber();
  fiber.wave = wave;
  fiber.a = a;
  fiber.b = b;
  fiber.d = d;
  Block::current->suspend(State::at_mfma);
}

void run_grid(hip::detail::Grid grid, const std::function<void()>& thread) {
  const sumfact::detail::Architecture gpu =
      sumfact::detail::architecture_of(settings().architecture);
  if (grid.threads < 1 || grid.threads > 1024 ||
      (settings().whole_waves && grid.threads % gpu.wave != 0)) {
    throw Fault(text("a block of ", grid.threads, " threads is not whole waves, up to 1024"));
  }
  if (grid.columns < 1 || grid.rows < 1 || grid.rows > UINT16_MAX ||
      std::int64_t{grid.columns} * grid.rows * grid.threads > UINT32_MAX) {
    throw Fault(text("a grid of ", grid.columns, " x ", grid.rows, " blocks cannot launch"));
  }
  current_grid = {static_cast<unsigned>(grid.columns), static_cast<unsigned>(grid.rows)};
  launched_bytes = grid.lds_bytes;
  thread_local std::vector<Fiber> pool(1024);
  for (int y = 0; y < grid.rows; ++y) {
    for (int x = 0; x < grid.columns; ++x) {
      const Coordinates index{static_cast<unsigned>(x), static_cast<unsigned>(y)};
      Block(std::span(pool).first(grid.threads), index, thread).run(gpu);
    }
  }
}

}  // namespace sumfact::emulator
