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
#include <string_view>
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

/// Whether `text`, which starts with a #, starts with what a spreadsheet writes for a cell that has
/// no value. Most such errors are capitals that end in ! or ?, in any language. Words after one
/// make it a comment, as in "#NOTE! In metres".
inline bool starts_with_spreadsheet_error(const std::string& text) {
  constexpr const char* separators = " \t\r,;\"";
  const std::string word = text.substr(0, text.find_first_of(separators));
  const std::size_t next = text.find_first_not_of(separators, word.size());
  const std::string rest = next == std::string::npos ? "" : text.substr(next);
  const bool is_last = rest.empty();
  const bool number_follows = rest.find_first_of("0123456789+-.") == 0;
  if (word.find_first_not_of('#') == std::string::npos) {
    // A column that is too narrow shows ####, but so does a ruler or a heading among comments.
    return word.size() > 2 && number_follows && text[word.size()] != ' ';
  }
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  bool is_error = word.size() > 2 && (word.ends_with('!') || word.ends_with('?')) &&
                  std::none_of(word.begin(), word.end(), is_lower);
  for (const std::string_view name : {"#N/A", "#N/B", "#N/D", "#NV", "#GETTING_DATA"}) {
    is_error |= word == name;
  }
  return is_error && (is_last || number_follows || rest.starts_with('#'));
}

/// Cuts off the comment, and the blanks before it. A spreadsheet's errors stay.
inline std::string without_comment(const std::string& line) {
  std::size_t start = line.find('#');
  while (start != std::string::npos && starts_with_spreadsheet_error(line.substr(start))) {
    start = line.find('#', line.find_first_not_of('#', start));
  }
  const std::string row = line.substr(0, start);
  return start == std::string::npos ? row : row.substr(0, row.find_last_not_of(" \t") + 1);
}

/// The cells of a row without their quotes. A blank cell is an empty string. Two tabs enclose one,
/// unless the row has other separators, beside which tabs only indent or align.
inline std::vector<std::string> cells_of(const std::string& row) {
  const std::size_t first = row.find_first_not_of(" \t\r\"");
  const std::size_t last = row.find_last_not_of(" \t\r\"");
  const bool has_inner_tab = row.find('\t', first) < last;
  const bool has_inner_space = row.find(' ', first) < last;
  const char* separators = has_inner_space && !has_inner_tab ? "" : "\t";
  if (row.find_first_of(",;") != std::string::npos) {
    separators = ",;";
  }
  std::vector<std::string> cells;
  for (std::size_t start = 0; start <= row.size();) {
    const std::size_t end = std::min(row.find_first_of(separators, start), row.size());
    const std::size_t before = cells.size();
    std::istringstream words(row.substr(start, end - start));
    for (std::string word; words >> word;) {
      if (word != "\"") {
        std::erase(word, '"');
        cells.push_back(word);
      }
    }
    cells.resize(std::max(cells.size(), before + 1));
    start = end + 1;
  }
  return cells;
}

/// The numbers of a line, of which there are none if it is empty or a comment.
inline std::vector<double> numbers_of(const std::string& line, const std::string& where) {
  const std::string row = without_comment(line);
  if (has_decimal_comma(row)) {
    throw std::runtime_error(where + ": expected decimal points, got decimal commas");
  }
  const std::vector<std::string> cells = cells_of(row);
  const std::size_t filled = cells.size() - std::count(cells.begin(), cells.end(), "");
  std::vector<double> numbers;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const std::string& cell = cells[k];
    if (cell.empty() && (filled == 0 || filled >= 3)) {
      continue;  // The row is empty, or it lacks no coordinate.
    }
    const std::string column = where + ": column " + std::to_string(k + 1);
    if (cell.empty()) {
      throw std::runtime_error(column + " is blank. Fill it in, or if the mesh has no such " +
                               "coordinate, remove the extra comma, semicolon or tab");
    }
    if (cell.starts_with('#')) {
      throw std::runtime_error(column + " holds the spreadsheet error " + cell.substr(0, 40) +
                               ". Give it a number, or if it is a comment, start it with \"# \"");
    }
    numbers.push_back(parse<double>(cell, where));
  }
  return numbers;
}

/// Blanks, commas or semicolons part the numbers. Quotes, empty rows and comments, which start with
/// a #, are skipped. A spreadsheet's errors are refused, as is a blank cell that could be a
/// coordinate. That includes "x,y,", since no header tells a last separator from a blank z.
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
    const std::vector<double> numbers = numbers_of(line, where);
    table.coordinates.insert(table.coordinates.end(), numbers.begin(), numbers.end());
    const int count = static_cast<int>(numbers.size());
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
