// Preprocessed C++ as a list of tokens that can be edited. Spacing and line markers are kept, so
// the compiler's messages and the debugger see the reader's own lines.

#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

using Index = std::size_t;
struct Range {
    Index begin, end;  // end is one past the last
};

enum class Kind { Word, Literal, Punctuation, Include, End };

struct Token {
    Kind kind;
    std::string_view space;   // what came before it
    std::string_view text;    // as it was read
    std::string_view output;  // as it will be written
    std::string_view file;    // in quotes
    int line;
    bool isSystems;  // from a system header, where the compiler gives no warnings
    bool isOurs;     // from a header of the CPU runtime
    Index partner;   // of a bracket

    bool operator==(std::string_view other) const { return text == other; }
    bool operator!=(std::string_view other) const { return text != other; }
    bool isOneOf(std::initializer_list<std::string_view> words) const;
    std::string marker(bool asSystems) const;  // a directive that leads back to its line
    bool opens() const { return isOneOf({"(", "[", "{"}); }
    bool closes() const { return isOneOf({")", "]", "}"}); }
};

class Source {
public:
    explicit Source(std::string text);

    Index size() const { return tokens_.size() - 1; }
    // Any index is safe: beyond either end there is a token of Kind::End.
    const Token& operator[](Index i) const { return tokens_[i < size() ? i : size()]; }
    Index find(Range range, std::initializer_list<std::string_view> words) const;
    bool has(Range range, std::initializer_list<std::string_view> words) const;
    std::string text(Range range) const;  // on one line

    void replace(Index i, const std::string& text);
    void prepend(Index i, const std::string& text);
    void append(Index i, const std::string& text);
    void erase(Range range);
    void erasePragmas(Index i);  // those before it
    void silence(Range range);   // the compiler gives no warnings about these tokens
    std::string output(Range range) const;

    // Ends the program with a message about token i.
    [[noreturn]] void refuse(Index i, const std::string& feature) const;

private:
    std::vector<Token> tokens_;
};
