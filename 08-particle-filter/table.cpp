// Splits each line, and refuses whatever could be read in two ways.

#include "table.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace {

using Fields = std::vector<std::string>;

constexpr std::size_t maxLineLength = 65536;

// Ends a line at LF, CRLF or a lone CR.
bool readLine(std::istream& input, std::string& line) {
    line.clear();
    for (char c = 0; input.get(c);) {
        if (c == '\r' && input.peek() == '\n') input.get(c);
        if (c == '\r' || c == '\n') return true;
        if (c == '\0') throw std::runtime_error("this is UTF-16 or not text: save it as UTF-8");
        if (line.size() == maxLineLength) throw std::runtime_error("the line is too long");
        line += c;
    }
    if (input.bad()) throw std::runtime_error("the file cannot be read");
    return !line.empty();
}

std::string trimmed(const std::string& text, const char* junk) {
    const std::size_t first = text.find_first_not_of(junk);
    if (first == std::string::npos) return "";
    return text.substr(first, text.find_last_not_of(junk) - first + 1);
}

// Safe to print, whatever the file holds.
std::string shown(std::string text) {
    text.resize(std::min<std::size_t>(text.size(), 60));
    for (char& c : text) c = c == '\t' ? ' ' : c >= ' ' && c <= '~' ? c : '?';
    return "'" + text + "'";
}

std::string withoutComment(const std::string& line) {
    const std::size_t comment = std::min({line.find('#'), line.find("//"), line.size()});
    // These only look like comments: a spreadsheet writes them in place of a number.
    for (const char* error : {"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!"}) {
        if (line.find(error) == comment)
            throw std::runtime_error(shown(error) + " is not a number");
    }
    return trimmed(line.substr(0, comment), " \t");
}

char separatorOf(const std::string& line) {
    if (line.find(';') != std::string::npos) return ';';
    return line.find(',') != std::string::npos ? ',' : ' ';
}

Fields split(const std::string& line) {
    const char separator = separatorOf(line);
    std::istringstream stream(line);
    Fields fields;
    for (std::string field;
         separator == ' ' ? stream >> field : std::getline(stream, field, separator);) {
        fields.push_back(trimmed(field, " \t\""));
    }
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return fields;
}

// A header is words alone. One that names the columns in another order is an error.
bool isHeader(const std::string& line, const Fields& columns) {
    std::string letters = line;
    for (char& c : letters) {
        const auto byte = static_cast<unsigned char>(c);
        c = std::isalnum(byte) || c == '_' ? char(std::tolower(byte)) : ' ';
    }
    std::istringstream stream(letters);
    std::vector<std::ptrdiff_t> order;
    bool hasName = false;
    for (std::string word; stream >> word;) {
        const Fields missing{"nan", "inf", "infinity", "na", "null", "none"};
        if (std::isdigit(word[0]) || std::count(missing.begin(), missing.end(), word)) return false;
        hasName |= word != "n" && word != "a";  // N/A
        const auto column = std::find(columns.begin(), columns.end(), word);
        if (column != columns.end()) order.push_back(column - columns.begin());
    }
    if (!std::is_sorted(order.begin(), order.end())) {
        throw std::runtime_error("the header " + shown(line) + " has the columns in another order");
    }
    return hasName;
}

[[noreturn]] void refuseAmbiguous(const std::string& line) {
    throw std::runtime_error("a comma in " + shown(line) +
                             " is ambiguous: write numbers with a decimal point and no grouping");
}

Row parseRow(const std::string& line, const Fields& fields, std::size_t width) {
    Row row;
    for (const std::string& field : fields) {
        const std::optional<double> number = parseNumber(field);
        if (!number && field.find_first_of(", \t") != std::string::npos &&
            line.find(',') != std::string::npos) {
            refuseAmbiguous(line);
        }
        if (!number) throw std::runtime_error(shown(field) + " is not a finite number");
        if (std::abs(*number) > maxMagnitude)
            throw std::runtime_error(shown(field) + " is too large");
        row.push_back(*number);
    }
    if (row.size() != width) {
        throw std::runtime_error("expected " + std::to_string(width) + " numbers, found " +
                                 std::to_string(row.size()));
    }
    return row;
}

}  // namespace

std::optional<double> parseNumber(const std::string& text) {
    if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string::npos) return {};
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (*end != '\0' || !std::isfinite(number)) return {};
    return number;
}

std::vector<Row> readTable(std::istream& input, const std::string& name, const Fields& columns,
                           std::size_t maxRows) {
    std::vector<Row> rows;
    std::size_t lineNumber = 1, doubtfulLineNumber = 0;
    std::string doubtfulLine;
    bool mayBeHeader = true, hasOtherSeparator = false;
    try {
        for (std::string line; readLine(input, line); ++lineNumber) {
            if (line.rfind("\xEF\xBB\xBF", 0) == 0) line.erase(0, 3);
            line = withoutComment(line);
            const Fields fields = split(line);
            if (fields.empty() || line.rfind("sep=", 0) == 0) continue;
            if (std::exchange(mayBeHeader, false) && isHeader(line, columns)) continue;
            if (rows.size() == maxRows) {
                throw std::runtime_error("the limit is " + std::to_string(maxRows) + " rows");
            }
            rows.push_back(parseRow(line, fields, columns.size()));

            // Among rows that are separated otherwise, "2,5" may be two numbers or a short row.
            hasOtherSeparator |= separatorOf(line) != ',';
            if (separatorOf(line) == ',' && line.find_first_of(". \t") == std::string::npos) {
                doubtfulLine = line;
                doubtfulLineNumber = lineNumber;
            }
        }
        lineNumber = doubtfulLineNumber;
        if (hasOtherSeparator && !doubtfulLine.empty()) refuseAmbiguous(doubtfulLine);
    } catch (const std::runtime_error& error) {
        std::string wanted;
        for (const std::string& column : columns) wanted += " " + column;
        throw std::runtime_error(name + ":" + std::to_string(lineNumber) + ": " + error.what() +
                                 " (a row is:" + wanted + ")");
    }
    return rows;
}
