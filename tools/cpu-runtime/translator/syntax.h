// Just enough of C++'s grammar to find CUDA's declarations and the names in them.

#pragma once

#include "source.h"

bool isBuiltInType(const Token& token);
bool isStatementKeyword(const Token& token);
bool isIdentifier(const Token& token);  // and neither of those, nor a qualifier

// The bracket that matches the < or the > at i, or i itself if that is a comparison.
Index openingAngle(const Source& source, Index i);
Index closingAngle(const Source& source, Index i);

// The first of `words` from i on, outside brackets. A bracket that closes around i also ends it.
Index skipTo(const Source& source, Index i, std::initializer_list<std::string_view> words);

// The parts between the commas of a list.
std::vector<Range> splitList(const Source& source, Range list);

// Where the expression that ends at `last`, such as `table[1].kernel<int>`, begins.
Index startOfOperand(const Source& source, Index last);

Index startOfDeclaration(const Source& source, Index i);

struct Name {
    Index at;  // if it has none, where a name would go
    bool exists;
};
Name declaredName(const Source& source, Range declaration, bool typeIsKnown = false);

// The names in `int a[4], *b`; none if the statement declares no variables. `T a(b)` may declare a
// function.
std::vector<Index> declaredVariables(const Source& source, Range statement,
                                     bool mayBeFunction = true);

// Such as "::outer::inner::".
std::string namespacesAround(const Source& source, Index i);

// Whether the statement, or the body of an if or a loop, begins with this token.
bool startsStatement(const Source& source, Index i);

// The brace that opens a function's body, or whatever ends a declaration that has none.
Index startOfBody(const Source& source, Index name);

// The closing brace, if this keyword begins the definition of a class.
Index endOfClass(const Source& source, Index keyword);

struct Function {
    Range head;  // from `template`, if any, to the body
    Range body;  // with its braces
    bool isKernel, isAlsoHost;
};

// Whether a switch or a goto can jump into the rest of this block, past the declaration.
bool canBeJumpedPast(const Source& source, Range rest, const Function& function);

// What is marked __global__, __device__, __shared__, __constant__ or __managed__.
struct Declarations {
    std::vector<Function> functions;  // those with a body, and not those inside another
    std::vector<Range> variables;     // each ends before its semicolon
};
Declarations findDeclarations(const Source& source);
