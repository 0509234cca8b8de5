// The uses of a __restrict__ variable that make its promise, where no statement can.

#include "expressions.h"
#include "passes.h"

namespace {

// Whether this token names the variable, or one that hides it, and has not been wrapped.
bool isUse(const Source& source, Index i, Index name) {
    return source[i].output == source[name].text && !source[i - 1].isOneOf({".", "->", "::"});
}

// The token after this one, or after the lambda or the type that it begins.
Index nextEvaluated(const Source& source, Index i) {
    if (beginsLambda(source, i)) return functionFrom(source, i).body.end;
    return source[i] == "decltype" ? source[i + 1].partner + 1 : i + 1;
}

bool beginsExpression(const Source& source, Index i) {
    if (source[i - 1] != ",")
        return startsStatement(source, i) || source[i - 1].isOneOf({"(", "=", "?", ":"});
    return declaredVariables(source, {startOfDeclaration(source, i), i + 1}).empty();
}

}  // namespace

// : member(p)   : member((promise, p))
bool announceInInitialisers(Source& source, Index name, const Function& function,
                            const std::string& promised) {
    bool isUsed = false;
    const Range code{codeOf(source, function).begin, function.body.begin};
    for (Index i = code.begin; i < code.end; i = nextEvaluated(source, i)) {
        if (!isUse(source, i, name) || source[i + 1].isOneOf({"(", "{"})) continue;
        source.replace(i, promised);
        isUsed = true;
    }
    return isUsed;
}

// p = q   assignee(p) = q   A step, as in p = p + 1, needs no new promise.
bool announceAssignments(Source& source, Index name, Range code) {
    bool changes = false;
    for (Index i = code.begin; i < code.end; i = nextEvaluated(source, i)) {
        const bool isElement = source[name + 1] == "[" && source[i + 1] == "[";
        const Index last = isElement ? source[i + 1].partner : i;
        if (!isUse(source, i, name) || source[last + 1] != "=" || !beginsExpression(source, i) ||
            (isUse(source, last + 2, name) && source[last + 3].isOneOf({"+", "-"})))
            continue;
        source.prepend(i, " ::cpu_runtime::assignee(");
        source.append(last, ", " + nameAndPlace(source[name]) + ")");
        changes = true;
    }
    return changes;
}
