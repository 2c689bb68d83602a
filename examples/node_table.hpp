// Reads the nodes of a mesh: a row "x [y [z]]" for each node, element after element.
#pragma once

#include <algorithm>
#include <cctype>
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

/// A comma between digits parts two numbers, unless it stands within quotes or something else parts
/// the numbers of the same row.
inline bool has_decimal_comma(const std::string& row) {
  const auto is_digit = [&](std::size_t k) {
    return k < row.size() && std::isdigit(static_cast<unsigned char>(row[k])) != 0;
  };
  bool has_comma = false;
  bool has_other_separator = false;
  bool is_quoted = false;
  for (std::size_t k = 0; k < row.size(); ++k) {
    is_quoted ^= row[k] == '"';
    const bool is_between_digits = row[k] == ',' && is_digit(k - 1) && is_digit(k + 1);
    const std::size_t next = row.find_first_not_of(" \t\r", k);
    const bool parts_by_blanks =
        next > k && next < row.size() && row[next] != ',' && is_digit(k - 1);
    has_comma |= is_between_digits;
    has_other_separator |= row[k] == ';' || parts_by_blanks || (is_between_digits && is_quoted);
  }
  return has_comma && has_other_separator;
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
  const char line_end = text.find('\n') == std::string::npos ? '\r' : '\n';

  NodeTable table;
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line, line_end);) {
    const std::string where = path + ":" + std::to_string(++number);
    line = line.substr(0, line.find('#'));
    if (has_decimal_comma(line)) {
      throw std::runtime_error(where + ": expected decimal points, got decimal commas");
    }
    std::replace_if(
        line.begin(), line.end(), [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
    std::istringstream words(line);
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
