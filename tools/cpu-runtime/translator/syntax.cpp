#include "syntax.h"

namespace {

bool isQualifier(const Token& token) {
    return token.isOneOf(
        {"const",      "volatile",   "__restrict__", "__restrict",   "static",      "extern",
         "inline",     "constexpr",  "register",     "friend",       "virtual",     "explicit",
         "typename",   "struct",     "class",        "union",        "enum",        "__global__",
         "__host__",   "__device__", "__shared__",   "__constant__", "__managed__", "__noinline__",
         "__inline__", "__const__",  "__const",      "__volatile__", "__inline"});
}

// The token after a name and its template arguments.
Index afterName(const Source& source, Index name) {
    const Index close = source[name + 1] == "<" ? closingAngle(source, name + 1) : name;
    return close > name + 1 ? close + 1 : name + 1;
}

// The token after a C++20 requires clause: names and bracketed conditions, joined by && and ||.
Index afterConstraint(const Source& source, Index i) {
    do {
        if (source[++i] == "::") ++i;
        if (source[i] == "requires") i = skipTo(source, i, {"{"});
        i = source[i].opens() ? source[i].partner + 1 : afterName(source, i);
    } while (source[i].isOneOf({"&&", "||", "::"}));
    return i;
}

}  // namespace

bool isBuiltInType(const Token& token) {
    return token.isOneOf({"void", "bool", "char", "short", "int", "long", "signed", "unsigned",
                          "float", "double", "auto", "__int128", "__signed__"});
}

bool isStatementKeyword(const Token& token) {
    return token.isOneOf({"if",     "else", "for",       "while",    "do",
                          "switch", "case", "return",    "goto",     "throw",
                          "delete", "new",  "using",     "typedef",  "namespace",
                          "sizeof", "asm",  "co_return", "co_yield", "co_await"});
}

bool isIdentifier(const Token& token) {
    return token.kind == Kind::Word && !isStatementKeyword(token) && !isBuiltInType(token) &&
           !isQualifier(token);
}

Index openingAngle(const Source& source, Index close) {
    int depth = 0;
    for (Index i = close; i < source.size() && source[i] != ";"; --i) {
        if (source[i].closes()) i = source[i].partner;
        depth += (source[i] == ">") - (source[i] == "<");
        if (depth == 0) return i;
    }
    return close;
}

Index closingAngle(const Source& source, Index open) {
    int depth = 0;
    for (Index i = open;; ++i) {
        i = skipTo(source, i, {"<", ">", ";"});
        if (source[i] == "<" && source[i + 1] == "<") {
            ++i;
        } else if (source[i] == "<") {
            ++depth;
        } else if (source[i] != ">") {
            return open;
        } else if (--depth == 0) {
            return i;
        }
    }
}

Index skipTo(const Source& source, Index i, std::initializer_list<std::string_view> words) {
    while (i < source.size() && !source[i].isOneOf(words) && !source[i].closes()) {
        i = source[i].partner + 1;
    }
    return i;
}

std::vector<Range> splitList(const Source& source, Range list) {
    std::vector<Range> parts;
    for (Index i = list.begin; i < list.end; ++i) {
        const Index begin = i;
        while (i < list.end && source[i] != ",") {
            const Index next = source[i].kind == Kind::Word ? afterName(source, i) : i + 1;
            i = source[i].opens() ? source[i].partner + 1 : next <= list.end ? next : i + 1;
        }
        parts.push_back({begin, i});
    }
    return parts;
}

Index startOfOperand(const Source& source, Index last) {
    Index i = source[last] == ">" ? openingAngle(source, last) - 1 : last;
    if (source[i].closes()) {
        i = source[i].partner;
        const Token& before = source[i - 1];
        const bool endsCondition = before == ")" && isStatementKeyword(source[before.partner - 1]);
        const bool continues = isIdentifier(before) || before.isOneOf({")", "]", ">"});
        return continues && !endsCondition ? startOfOperand(source, i - 1) : i;
    }
    if (source[i - 1] == "template") --i;
    if (source[i - 1].isOneOf({".", "->"})) return startOfOperand(source, i - 2);
    if (source[i - 1] != "::") return i;
    return isIdentifier(source[i - 2]) || source[i - 2] == ">" ? startOfOperand(source, i - 2)
                                                               : i - 1;
}

Index startOfDeclaration(const Source& source, Index i) {
    for (; i > 0 && source[i - 1].kind != Kind::Include; --i) {
        if (source[i - 1].isOneOf({";", ":", "}"}) || source[i - 1].opens()) break;
        if (source[i - 1].closes()) i = source[i - 1].partner + 1;
    }
    return i;
}

// As in C, the first identifier is the type unless a keyword has given one, and the next the name.
Name declaredName(const Source& source, Range declaration, bool typeIsKnown) {
    Index i = declaration.begin;
    for (; i < declaration.end; ++i) {
        const Token& token = source[i];
        if (token.isOneOf({"__attribute__", "alignas", "__launch_bounds__", "decltype"})) {
            typeIsKnown |= token == "decltype";
            i = source[i + 1].partner;
        } else if (token == "template") {
            i = afterName(source, i) - 1;
        } else if (token == "requires") {
            i = afterConstraint(source, i) - 1;
        } else if (token == "{" || (token == "[" && source[i + 1] == "[")) {
            typeIsKnown |= token == "{";  // the members of a struct
            i = token.partner;
        } else if (isBuiltInType(token)) {
            typeIsKnown = true;
        } else if (isIdentifier(token)) {
            const Index after = afterName(source, i);
            if (token == "operator" || (typeIsKnown && source[after] != "::")) return {i, true};
            typeIsKnown |= source[after] != "::";
            i = after - 1;
        } else if (!isQualifier(token) && !token.isOneOf({"*", "&", "&&", "...", "::", "\"C\""}) &&
                   !(token == "(" && source[i + 1].isOneOf({"*", "&"}))) {
            break;
        }
    }
    return {i, false};
}

std::vector<Index> declaredVariables(const Source& source, Range statement, bool mayBeFunction) {
    std::vector<Index> names;
    for (const Range part : splitList(source, statement)) {
        const Name name = declaredName(source, part, !names.empty());
        const Index after = afterName(source, name.at);
        const bool isFunction =
            mayBeFunction && source[after] == "(" && source[after + 1].kind != Kind::Literal;
        if (!name.exists || isFunction || source[name.at] == "operator") return {};
        names.push_back(name.at);
    }
    return names;
}

std::string namespacesAround(const Source& source, Index i) {
    std::string path;
    for (; i < source.size(); i = source[i].closes() ? source[i].partner - 1 : i - 1) {
        if (source[i] != "{" || source[i - 1].kind != Kind::Word) continue;
        if (source[i - 1] == "namespace") continue;
        const Index name = startOfOperand(source, i - 1);
        path.insert(0, source.text({source[name] == "namespace" ? name + 1 : name, i}) + "::");
    }
    return "::" + path;
}

bool startsStatement(const Source& source, Index i) {
    const Token& before = source[i - 1];
    if (before == ")")
        return source[before.partner - 1].isOneOf({"if", "for", "while", "constexpr"});
    if (before == ":") return source[i - 2] == "default" || source[i - 3] == "case";
    return before.isOneOf({";", "{", "}", "else", "do"});
}

Index startOfBody(const Source& source, Index name) {
    Index i = source[name] == "operator" ? source.find({name, source.size()}, {"("}) : name;
    i = skipTo(source, i, {"{", ";", "=", ":"});
    if (source[i] != ":") return i;
    do {  // past a constructor's member{initialisers}
        i = skipTo(source, source[i].partner + 1, {"{", ";"});
    } while (source[i] == "{" && !source[i - 1].isOneOf({")", "}", "..."}));
    return i;
}

Index endOfClass(const Source& source, Index keyword) {
    const Index brace = skipTo(source, keyword, {"{", ";", "=", "*", "&"});
    return source[brace] == "{" ? source[brace].partner : keyword;
}

bool canBeJumpedPast(const Source& source, Range rest, const Function& function) {
    for (Index i = rest.begin; i < rest.end; ++i) {
        if (source[i] == "switch") i = source[source[i + 1].partner + 1].partner;
        if (source[i] == "case" || (source[i] == "default" && source[i + 1] == ":")) return true;
    }
    for (Index i = function.body.begin; i < function.body.end; ++i) {
        const bool isOutside = i < rest.begin || i >= rest.end;
        if (isOutside && source[i] == "goto" && source.has(rest, {source[i + 1].text})) return true;
    }
    return false;
}

Declarations findDeclarations(const Source& source) {
    Declarations found;
    Index endOfLastBody = 0;
    for (Index i = 0; i < source.size(); ++i) {
        if (source[i].text.substr(0, 2) != "__") continue;
        if (!source[i].isOneOf(
                {"__global__", "__device__", "__shared__", "__constant__", "__managed__"})) {
            continue;
        }
        const Index before = source[i - 1] == "__host__" ? i - 2 : i - 1;
        const bool isLambda = source[before] == "]" && source[source[before].partner + 1] != "[";
        const Index begin = isLambda ? before + 1 : startOfDeclaration(source, i);
        const Range statement{begin, skipTo(source, i, {";"})};
        if (!isLambda && !declaredVariables(source, statement).empty()) {
            found.variables.push_back(statement);
            i = statement.end;
            continue;
        }
        Index open = startOfBody(source, isLambda ? i : declaredName(source, statement).at);
        if (source[open] == ")") open = startOfBody(source, open + 1);  // int (*f())[2] {
        if (source[open] != "{" || open < endOfLastBody) continue;
        endOfLastBody = source[open].partner + 1;
        found.functions.push_back({{begin, open},
                                   {open, endOfLastBody},
                                   source.has({begin, open}, {"__global__"}),
                                   source.has({begin, open}, {"__host__"})});
    }
    return found;
}
