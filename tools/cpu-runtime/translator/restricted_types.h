// Which declarations may be of a __restrict__ pointer. The compiler has the last word.

#pragma once

#include "syntax.h"

class RestrictedTypes {
public:
    explicit RestrictedTypes(const Source& source);

    bool areNamedIn(Range code) const;  // outside its braces

private:
    bool isNamedAt(Index i) const;
    void findAliases(bool withTemplateParameters);

    const Source& source_;
    std::vector<Index> types_;
    bool isUsed_ = false;  // by a variable or a member of the reader's
};

inline bool isRestrict(const Token& token) { return token.isOneOf({"__restrict__", "__restrict"}); }
