#include <fstream>
#include <set>

#include <nlohmann/json.hpp>

#include <sumfact/detail/message.hpp>
#include <sumfact/path.hpp>

#include "tuning/tuning.hpp"

namespace sumfact::hip::detail {

std::string word_of(Order order) { return order == Order::entries ? "right" : "strided"; }

namespace {

using Json = nlohmann::ordered_json;

constexpr const char* format = "sumfact tuning";
constexpr int version = 1;

using detail::word_of;
std::string word_of(int scalar_bytes) { return scalar_bytes == 8 ? "double" : "float"; }
std::string word_of(Op op) { return text(op); }
std::string word_of(Mapping mapping) { return text(mapping); }

/// Throws std::runtime_error, as the other readers here do.
template <class T>
T choice(const Json& entry, const char* key, std::initializer_list<T> choices) {
  for (const T value : choices) {
    if (entry.at(key) == word_of(value)) {
      return value;
    }
  }
  throw std::runtime_error(text("there is no ", key, " ", entry.at(key)));
}

int count(const Json& entry, const char* key) {
  const Json& value = entry.at(key);
  if (!value.is_number_integer() || value < 1 || value > 1'000'000) {
    throw std::runtime_error(text("expected ", key, " to be a count, got ", value));
  }
  return value;
}

std::vector<Tuned> kernels_of(const Json& list) {
  std::vector<Tuned> kernels;
  std::set<std::tuple<std::string, int, Op, Order>> seen;
  for (const Json& entry : list.get<Json::array_t>()) {
    const Tuned kernel{
        entry.at("shape"),
        choice(entry, "scalar", {4, 8}),
        choice(entry, "verb", {Op::interp, Op::grad, Op::interp_transpose, Op::grad_transpose}),
        choice(entry, "layout", {Order::entries, Order::items}),
        choice(entry, "mapping", {Mapping::lines, Mapping::slab, Mapping::flat, Mapping::mfma}),
        {count(entry, "items"), count(entry, "threads"), entry.at("streaming")}};
    if (!seen.emplace(kernel.shape, kernel.scalar_bytes, kernel.op, kernel.order).second) {
      throw std::runtime_error(text(kernel.op, " of ", kernel.shape, " is there twice"));
    }
    kernels.push_back(kernel);
  }
  return kernels;
}

}  // namespace

Tuning Tuning::read(const std::filesystem::path& file, int device) {
  std::ifstream in(file);
  std::error_code error;
  if (!in || std::filesystem::is_directory(file, error)) {
    refuse("tuning", file, " cannot be read: run `sumfact tune`, or unset SUMFACT_TUNING");
  }
  if (in.peek() >= 0xFE) {
    refuse("tuning", file, " is in UTF-16: save it as UTF-8");
  }
  Tuning tuning = empty_for(device);
  tuning.file = file;
  try {
    const Json json = Json::parse(in);
    if (!json.is_object() || json.value("format", "") != format) {
      refuse("tuning", file, " is not a file that `sumfact tune` wrote");
    }
    if (count(json, "version") > version) {
      refuse("tuning", file, " has version ", json["version"], ", and this sumfact reads up to ",
             version);
    }
    if (json.at("architecture") != tuning.architecture || json.at("device") != tuning.device) {
      refuse("tuning", file, " is for another device, ", json.at("device"), " (",
             json["architecture"], "), and this is \"", tuning.device, "\" (\"",
             tuning.architecture, "\"): run `sumfact tune` here");
    }
    tuning.kernels = kernels_of(json.at("kernels"));
  } catch (const Json::exception& fault) {
    const std::string message = fault.what();
    refuse("tuning", file, " is damaged:", message.substr(message.find(']') + 1));
  } catch (const std::runtime_error& fault) {
    refuse("tuning", file, " is damaged: ", fault.what());
  }
  return tuning;
}

void Tuning::write(const std::filesystem::path& to) const {
  Json list = Json::array();
  for (const Tuned& kernel : kernels) {
    list.push_back({{"shape", kernel.shape},
                    {"scalar", word_of(kernel.scalar_bytes)},
                    {"verb", word_of(kernel.op)},
                    {"layout", word_of(kernel.order)},
                    {"mapping", word_of(kernel.mapping)},
                    {"items", kernel.block.items},
                    {"threads", kernel.block.threads},
                    {"streaming", kernel.block.streaming}});
  }
  const Json json{{"format", format},
                  {"version", version},
                  {"architecture", architecture},
                  {"device", device},
                  {"kernels", list}};
  std::ofstream out(to);
  out << json.dump(2) << '\n';
  out.close();
  if (!out) {
    refuse("tuning", to, " cannot be written");
  }
}

}  // namespace sumfact::hip::detail
