// The tokenizer, and the edits.

#include "source.h"

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

// The translator is short-lived, so text that tokens point into is never freed.
std::string_view kept(std::string text) { return *new std::string(std::move(text)); }

bool isInWord(unsigned char c) { return std::isalnum(c) || c == '_' || c == '$' || c >= 0x80; }

const char* endOfLine(const char* p) { return p + std::strcspn(p, "\n"); }

const char* endOfQuoted(const char* p) {
    const char quote = *p++;
    while (*p && *p != quote && *p != '\n') p += *p == '\\' && p[1] ? 2 : 1;
    return *p == quote ? p + 1 : p;
}

const char* endOfRawString(const char* quote) {
    const std::string closer = ")" + std::string(quote + 1, std::strcspn(quote + 1, "(")) + '"';
    const char* found = std::strstr(quote, closer.c_str());
    return found ? found + closer.size() : endOfLine(quote);
}

const char* endOfNumber(const char* p) {
    while (isInWord(*p) || *p == '.' || (*p == '\'' && isInWord(p[1])) ||
           ((*p == '+' || *p == '-') && std::strchr("eEpP", p[-1]))) {
        ++p;
    }
    return p;
}

// < and > always stand alone, since only their place tells a shift from a template or a launch.
const char* endOfPunctuation(const char* p) {
    if (std::strncmp(p, "...", 3) == 0) return p + 3;
    const bool isPair = (p[1] == '=' && std::strchr("=!<>+-*/%&|^", *p)) ||
                        (p[1] == *p && std::strchr(":&|+-", *p)) || (*p == '-' && p[1] == '>');
    return p + (isPair ? 2 : 1);
}

// Moves p past one token.
Kind read(const char*& p) {
    const char* start = p;
    if (*p == '\0') return Kind::End;
    if (*p == '#') return p = endOfLine(p), Kind::Include;
    if (*p == '"' || *p == '\'') return p = endOfQuoted(p), Kind::Literal;
    if (std::isdigit(static_cast<unsigned char>(p[*p == '.'])))
        return p = endOfNumber(p), Kind::Literal;
    if (!isInWord(*p)) return p = endOfPunctuation(p), Kind::Punctuation;
    while (isInWord(*p)) ++p;
    if (*p != '"' || p[-1] != 'R' || p - start > 3) return Kind::Word;
    return p = endOfRawString(p), Kind::Literal;
}

// Moves p past white space and directives, and keeps `place` at the file and line of p.
void skipSpace(const char*& p, Token& place) {
    while (std::isspace(static_cast<unsigned char>(*p)) ||
           (*p == '#' && std::strncmp(p, "#include", 8) != 0)) {
        if (*p != '#') {
            place.line += *p++ == '\n';
            continue;
        }
        const char* end = endOfLine(p);
        char* name = nullptr;
        const long line = std::strtol(p + 1, &name, 10);
        if (name != p + 1 && name < end) {  // # 12 "file" flags, where flag 3 means the system's
            const char* flags = endOfQuoted(++name);
            place.line = static_cast<int>(line) - 1;
            place.file = {name, static_cast<Index>(flags - name)};
            place.isSystems = std::memchr(flags, '3', end - flags);
            place.isOurs = place.file.find("/tools/cpu-runtime/") != std::string_view::npos;
        }
        p = end;
    }
}

}  // namespace

bool Token::isOneOf(std::initializer_list<std::string_view> words) const {
    for (const std::string_view word : words) {
        if (text == word) return true;
    }
    return false;
}

std::string Token::marker(bool asSystems) const {
    return "\n# " + std::to_string(line) + " " + std::string(file) + (asSystems ? " 3\n" : "\n");
}

Source::Source(std::string text) {
    std::vector<Index> open;
    Token token{};
    const char* p = kept(std::move(text)).data();
    do {
        const char* space = p;
        skipSpace(p, token);
        const char* start = p;
        token.kind = read(p);
        token.space = {space, static_cast<Index>(start - space)};
        token.output = token.text = {start, static_cast<Index>(p - start)};
        token.partner = tokens_.size();  // a bracket without a partner is the compiler's to report
        if (token.opens()) open.push_back(tokens_.size());
        if (token.closes() && !open.empty()) {
            std::swap(token.partner, tokens_[open.back()].partner);
            open.pop_back();
        }
        tokens_.push_back(token);
        for (const char c : token.text) token.line += c == '\n';
    } while (token.kind != Kind::End);
}

Index Source::find(Range range, std::initializer_list<std::string_view> words) const {
    Index i = range.begin;
    while (i < range.end && !(*this)[i].isOneOf(words)) ++i;
    return i;
}

bool Source::has(Range range, std::initializer_list<std::string_view> words) const {
    return find(range, words) < range.end;
}

std::string Source::text(Range range) const {
    std::string joined;
    for (Index i = range.begin; i < range.end; ++i) {
        if (i > range.begin && !(*this)[i].space.empty()) joined += ' ';
        joined += (*this)[i].text;
    }
    return joined;
}

void Source::replace(Index i, const std::string& text) {
    if (i < size()) tokens_[i].output = kept(text);
}

void Source::prepend(Index i, const std::string& text) {
    replace(i, text + std::string((*this)[i].output));
}

void Source::append(Index i, const std::string& text) {
    replace(i, std::string((*this)[i].output) + text);
}

// Leaves blanks, so that the compiler's carets stay under the right words.
void Source::erase(Range range) {
    for (Index i = range.begin; i < range.end; ++i) {
        replace(i, std::string((*this)[i].text.size(), ' '));
    }
}

void Source::erasePragmas(Index i) {
    std::string space(tokens_[i].space);
    for (Index at; (at = space.find("#pragma")) != std::string::npos;)
        space.erase(at, space.find('\n', at) - at);
    tokens_[i].space = kept(space);
}

void Source::silence(Range range) {
    for (Index i = range.begin; i < range.end; ++i) {
        Token& token = tokens_[i];
        if (i > range.begin && token.space.find('#') == std::string_view::npos) continue;
        token.space = kept(std::string(token.space) + token.marker(true));
    }
    const Token& last = tokens_[range.end - 1];
    append(range.end - 1, last.marker(last.isSystems));
}

std::string Source::output(Range range) const {
    std::string joined;
    for (Index i = range.begin; i < range.end; ++i) {
        joined.append(tokens_[i].space).append(tokens_[i].output);
    }
    return joined;
}

void Source::refuse(Index i, const std::string& feature) const {
    const std::string file((*this)[i].file.substr(1, (*this)[i].file.size() - 2));
    std::fprintf(stderr, "%s:%d: error: the CPU runtime lacks %s, so a GPU is needed\n",
                 file.c_str(), (*this)[i].line, feature.c_str());
    std::exit(3);
}
