// Reads tables of numbers, as people and spreadsheets save them.

#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <vector>

using Row = std::vector<double>;

// No number may be larger, so that squared distances stay finite in a float.
constexpr double maxMagnitude = 1e12;

// A finite decimal number and nothing else.
std::optional<double> parseNumber(const std::string& text);

// One row for each line of data. Throws std::runtime_error, starting with "name:line: ".
std::vector<Row> readTable(std::istream& input, const std::string& name,
                           const std::vector<std::string>& columns, std::size_t maxRows);
