// Local variables, for the checks. An array moves into a struct with unused bytes on each side, and
// a variable with no initialiser is marked as unwritten.
//
//   int a[4];   int a_[4]; Guarded<int[4], 4> a_guard; auto& a = guard(a_guard, a_, ...);
//   int n;      int n; unwritten<4>(n, ...);

#include "passes.h"

namespace {

// `end` ends the array's statement. If it is a comma, a new statement declares the rest.
void guardArray(Source& source, Index at, Index end, bool hasValue, const Function& function) {
    const std::string name(source[at].text), original = name + "_unguarded",
                                             guard = name + "_guard";
    std::string restart;
    if (source[end] == ",") {
        restart = " ::std::remove_reference_t<decltype(" + original;
        for (Index i = at + 1; source[i] == "["; i = source[i].partner + 1) restart += "[0]";
        restart += ")> ";
        source.replace(end, ";");
    }
    source.replace(at, original);
    source.append(end, " ::cpu_runtime::Guarded<decltype(" + original + "), __alignof__(" +
                           original + ")> " + guard + ";");
    const std::string call = "::cpu_runtime::guard(" + guard + ", " + original +
                             (hasValue ? ", true, " : ", false, ") + described(source[at]) + ");";
    const Range rest{end, skipTo(source, end, {})};
    if (!canBeJumpedPast(source, rest, function)) {
        source.append(end, " auto& " + name + " = " + call + restart);
        return;
    }
    // A jump may not pass a reference. A second variable of this name would now fail to compile.
    source.append(end, call + restart);
    for (Index i = rest.begin; i < rest.end; ++i) {
        if (source[i] == name && !source[i - 1].isOneOf({".", "->", "::"}))
            source.replace(i, guard + ".array()");
    }
}

void announce(Source& source, Range statement, const Function& function) {
    if (source.has(statement, {"__shared__", "constexpr", "extern", "static", "template"})) return;
    for (const Index at : declaredVariables(source, statement)) {
        if (skipTo(source, at, {";"}) != statement.end) return;  // f(*p) may be a call
        const Index end = skipTo(source, at, {"=", ",", ";", "{", "("});
        const bool hasValue = !source[end].isOneOf({",", ";"});
        const Index comma = skipTo(source, at, {",", ";"});
        const bool isUsedAtOnce = source.has({at + 1, statement.end}, {source[at].text});
        // The statement is split only where the elements have the type that it begins with.
        const bool canSplit = !source.has({at + 1, comma}, {source[at].text, "<"}) &&
                              !source.has({statement.begin, at}, {"*", "&", "("});
        if (source[at + 1] == "[" && source[at + 2] != "[" && source[at - 1] != "&" &&
            (!isUsedAtOnce || canSplit)) {
            guardArray(source, at, isUsedAtOnce ? comma : statement.end, hasValue, function);
        } else if (end == at + 1 && !hasValue && !isUsedAtOnce) {
            const std::string name(source[at].text);
            source.append(statement.end, " ::cpu_runtime::unwritten<__alignof__(" + name + ")>(" +
                                             name + ", " + described(source[at]) + ");");
        }
    }
}

}  // namespace

void announceLocalVariables(Source& source, const Function& function) {
    if (source.has(function.head, {"constexpr"})) return;
    for (Index i = function.body.begin; i + 1 < function.body.end; ++i) {
        if (source[i].isOneOf({"for", "if", "switch"}) && source[i + 1] == "(")
            i = source[i + 1].partner;
        if (source[i].isOneOf({"struct", "class", "union", "enum"})) {
            i = endOfClass(source, i);  // members are no variables
            continue;
        }
        if (source[i] == ")" || !startsStatement(source, i + 1) ||
            source[i].isOneOf({"else", "do"}))
            continue;
        const Range statement{i + 1, skipTo(source, i + 1, {";"})};
        if (source[statement.end] == ";" && source[i + 1].kind == Kind::Word)
            announce(source, statement, function);
    }
}
