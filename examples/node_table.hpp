// Reads the nodes of a mesh: a row "x [y [z]]" for each node, element after element.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

struct NodeTable {
  int dim = 0;
  std::vector<double> coordinates;  // (node, axis)
};

/// `where` starts the message if `word` is not a finite `Number`.
template <class Number>
Number parse(const std::string& word, const std::string& where) {
  Number value{};
  const char* const end = word.data() + word.size();
  const auto [stop, error] =
      std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(static_cast<double>(value))) {
    throw std::runtime_error(where + ": expected a number, got \"" + word.substr(0, 40) + "\"");
  }
  return value;
}

/// Blanks, commas or semicolons part the numbers. Quotes, empty lines and anything after a # are
/// skipped.
inline NodeTable read_node_table(const std::string& path) {
  std::ostringstream contents;
  if (!(contents << std::ifstream(path, std::ios::binary).rdbuf())) {
    throw std::runtime_error(path + ": cannot be read, or is empty");
  }
  std::string text = contents.str();
  if (text.find('\0') != std::string::npos) {
    throw std::runtime_error(path + ": is binary or UTF-16, not UTF-8 text");
  }
  text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);  // A byte order mark.
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
  const char line_end = text.find('\n') == std::string::npos ? '\r' : '\n';

  NodeTable table;
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line, line_end);) {
    const std::string where = path + ":" + std::to_string(++number);
    std::istringstream words(line.substr(0, line.find('#')));
    int count = 0;
    for (std::string word; words >> word; ++count) {
      table.coordinates.push_back(parse<double>(word, where));
    }
    table.dim = table.dim == 0 ? count : table.dim;
    if (count > 3 || (count != 0 && count != table.dim)) {
      throw std::runtime_error(where + ": expected 1 to 3 numbers, as many in every row and with " +
                               "decimal points, got " + std::to_string(count));
    }
  }
  if (table.dim == 0) {
    throw std::runtime_error(path + ": holds no nodes");
  }
  return table;
}
