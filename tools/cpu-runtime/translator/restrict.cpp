// __restrict__ parameters and local variables, for the checks, which may give them another value.
//
//   { int* __restrict__ p = q;   { SCOPE; int* __restrict__ p = q; promise(&p);
//
// nvcc makes no use of the word on a member, a global variable, a cast or a result.

#include "expressions.h"
#include "passes.h"
#include "restricted_types.h"

namespace {

// Whether this token names the variable, or one that hides it, and has not been wrapped.
bool isUseOf(const Source& source, Index i, Index name) {
    return source[i].output == source[name].text && !source[i - 1].isOneOf({".", "->", "::"});
}

// Then nothing can change the variable.
bool isOnlyIndexed(const Source& source, Index name, Range code) {
    for (Index i = code.begin; i < code.end; ++i) {
        if (source[i] == source[name].text && source[i + 1] != "[") return false;
    }
    return true;
}

class Announcer {
public:
    explicit Announcer(Source& source)
        : source_(source),
          types_(source),
          restrictsKernels_(source.has({0, source.size()}, {"cpuRuntimeRestrictsKernels"})) {}

    void announce(const Function& function) {
        announceParameters(function);
        for (Index i = function.body.begin + 1; i < function.body.end; ++i) {
            const bool hasLabel = source_[i - 1] == ":" && startsStatement(source_, i - 2);
            if (source_[i - 1].isOneOf({";", "{", "}"}) || hasLabel) announceLocals(i, function);
            if (source_[i].isOneOf({"for", "if", "switch"})) announceInHead(i);
            if (beginsLambda(source_, i))
                announceParameters(functionFrom(source_, source_[i].partner + 1));
            if (source_[i].isOneOf({"struct", "class", "union"})) i = announceMethods(i);
        }
    }

    // One with no __device__, whose parameters open here. Returns the last bracket that it opens.
    Index announceUnmarked(Index open) {
        const Index brace = startOfBody(source_, open);
        if (source_[open] != "(" || source_[brace] != "{") return open;
        const Range body{brace, source_[brace].partner + 1};
        announce({{startOfDeclaration(source_, open), brace}, body, false, false});
        return brace;
    }

private:
    // Of a local class. Returns its end.
    Index announceMethods(Index keyword) {
        const Index end = endOfClass(source_, keyword);
        for (Index i = source_[end].partner + 1; i < end; i = source_[i].partner + 1) {
            if (source_[i].isOneOf({"struct", "class", "union"})) announceMethods(i);
            if (source_[i] == "(" && !source_[i - 1].isOneOf({"alignas", "__attribute__"}))
                i = announceUnmarked(i);
        }
        return end;
    }

    static std::string scope(Index at) {
        return " __attribute__((cleanup(cpuRuntimeEndScope))) bool cpuRuntimeScope" +
               std::to_string(at) + " = ::cpu_runtime::beginScope();";
    }

    std::string promise(Index name, const std::string& variable, const char* kind) const {
        const std::string types = "decltype(" + variable + "), ::cpu_runtime::Promiser::" + kind;
        return " (__builtin_is_constant_evaluated() ? void() : ::cpu_runtime::promise<" + types +
               ">((::std::uintptr_t)__builtin_addressof(" + variable + "), " +
               nameAndPlace(source_[name]) + "))";
    }

    std::string promiseInPlace(Index name, const char* kind = "Block") const {
        return promise(name, std::string(source_[name].text), kind);
    }

    // Whether the word stands between this sign and the name.
    bool isRestricted(Index name, std::string_view sign) const {
        return source_[name - 2] == sign && isRestrict(source_[name - 1]);
    }

    // An expression that makes the promise, and then stands for the variable.
    std::string promisedValue(Index name, const std::string& kind) const {
        const std::string text(source_[name].text);
        if (!isRestricted(name, "&"))
            return "(" + promiseInPlace(name, kind.c_str()) + ", " + text + ")";
        return " ::cpu_runtime::promised<::cpu_runtime::Promiser::" + kind + ", " +
               std::to_string(name % 4096) + ">(" + text + ", " + nameAndPlace(source_[name]) + ")";
    }

    // A reference cannot change, and a variable whose address is taken is slow under the checks. So
    // a copy makes the promise, and another variable of the name hides the first up to the brace.
    std::string promiseByCopy(Index name, Index brace, const char* kind = "Block") {
        const std::string text(source_[name].text), copy = text + "_restricted";
        const std::string first =
            isRestricted(name, "&")
                ? " auto& " + copy + " = " + promisedValue(name, kind)
                : " auto* __restrict__ " + copy + " = " + text + ";" + promise(name, copy, kind);
        source_.prepend(brace, "}");
        return first + "; { decltype(" + text + ") " + text + " = " + copy + ";";
    }

    // q = p = r   q = assignee(p) = r
    void markUsedAssignments(Index name, Index end) {
        for (Index i = name + 1; i < end && !isForGcc; ++i) {
            if (!isUseOf(source_, i, name) || source_[i + 1] != "=") continue;
            const bool isArgument =
                source_[i - 1] == "," && isCall(source_, source_[skipTo(source_, i, {})].partner);
            if (isArgument || source_[i - 1].isOneOf({"(", "=", "?", ":", "return"}))
                source_.prepend(i, " ::cpu_runtime::assignee("), source_.append(i, ")");
        }
    }

    // : member(p)   : member((promise, p))
    void announceInInitialisers(Index name, const Function& function) {
        for (Index i = codeOf(source_, function).begin; i < function.body.begin; ++i) {
            if (beginsLambda(source_, i)) {
                i = functionFrom(source_, i).body.end - 1;
            } else if (source_[i] == "decltype") {
                i = source_[i + 1].partner;
            } else if (isUseOf(source_, i, name) && !source_[i + 1].isOneOf({"(", "{"})) {
                source_.replace(i, promisedValue(name, "Initialiser"));
            }
        }
    }

    void announceParameters(const Function& function) {
        Index open = skipTo(source_, declaredName(source_, function.head).at, {"("});
        const Index next = source_[open].partner + 1;
        if (source_[next] == "(") open = next;  // as in operator()(int)
        if (open >= function.head.end || source_[function.body.begin] != "{") return;
        const bool isImplied = function.isKernel && restrictsKernels_;
        const char* kind = !function.isKernel ? "Block" : isImplied ? "Flag" : "Kernel";
        std::string statements;
        for (const Range parameter : splitList(source_, {open + 1, source_[open].partner})) {
            const auto [at, exists] = declaredName(source_, parameter);
            if (!exists) refuseNameInBrackets(at);
            if (!exists || (!isImplied && !types_.areNamedIn(parameter))) continue;
            announceInInitialisers(at, function);
            markUsedAssignments(at, function.body.end);
            if (source_[at - 1] == "...") {
                statements += "(" + promiseInPlace(at, kind) + ", ...);";
            } else if (isRestricted(at, "&") ||
                       (isRestricted(at, "*") && source_[at + 1] != "[" &&
                        codeOf(source_, function).begin == function.body.begin &&
                        isOnlyIndexed(source_, at, function.body))) {
                statements += promiseByCopy(at, function.body.end - 1, kind);
            } else {
                statements += promiseInPlace(at, kind) + ";";
            }
        }
        if (!statements.empty())
            source_.append(function.body.begin,
                           (function.isKernel ? "" : scope(open)) + statements);
    }

    // As in `int* __restrict__ (p)`.
    void refuseNameInBrackets(Index at) const {
        const Index type = at - 1 - source_[at - 1].isOneOf({"const", "volatile"});
        if (source_[at] == "(" && source_[at + 1] != ")" && types_.areNamedIn({type, at}))
            source_.refuse(at, "brackets around the name of a __restrict__ pointer");
    }

    // Those that the statement from `begin` declares, if it may be one of ours.
    std::vector<Index> namesAt(Index begin) const {
        const Range statement{begin, skipTo(source_, begin, {";"})};
        const Index storage =
            skipTo(source_, begin, {"__shared__", "constexpr", "extern", "static", ";"});
        if (storage != statement.end || !types_.areNamedIn(statement)) return {};
        refuseNameInBrackets(declaredName(source_, statement).at);
        return declaredVariables(source_, statement, /*mayBeFunction=*/false);
    }

    void announceLocals(Index begin, const Function& function) {
        const std::vector<Index> names = namesAt(begin);
        if (names.empty()) return;
        const Index end = skipTo(source_, begin, {";"}), brace = skipTo(source_, end, {});
        const Range block{source_[brace].partner, brace};
        if (end == brace || source_[brace] != "}" || canBeJumpedPast(source_, block, function))
            return;
        source_.append(block.begin, scope(begin));
        for (const Index name : names) {
            markUsedAssignments(name, brace);
            source_.append(end, isRestricted(name, "&") ? promiseByCopy(name, brace)
                                                        : announceLocal(name) + ";");
        }
    }

    // Returns what must follow its statement. The statement's other variables may be based on it,
    // so it makes its promise before them, in the initial value of one more.
    std::string announceLocal(Index name) {
        const Index end = skipTo(source_, name, {";"});
        const Index comma = splitList(source_, {name, end})[0].end;
        if (comma == end || !isRestricted(name, "*") || source_[name + 1] == "[")
            return promiseInPlace(name);
        const std::string text(source_[name].text);
        const bool isAuto = source_.has({startOfDeclaration(source_, name), name}, {"auto"});
        source_.append(comma, "*" + text + "_promise = (" + promiseInPlace(name) + ", " +
                                  (isAuto ? text : "nullptr") + "),");
        return "void()";
    }

    // Of the declaration that begins here, each with a comma after it.
    std::string promisesAt(Index begin) {
        std::string promises;
        for (const Index name : namesAt(begin)) {
            markUsedAssignments(name, skipTo(source_, skipTo(source_, begin, {}) + 1, {}));
            promises += announceLocal(name) + ",";
        }
        return promises;
    }

    // for (INIT; ...)   if (SCOPE; false) {} else if (INIT; promise(), false) {} else for (; ...)
    // if (T* p = q)     if (SCOPE; false) {} else if (T* p = q; promise(), false) {} else if (p)
    // nvcc makes no use of the word in the condition of a loop, or in a range for.
    void announceInHead(Index keyword) {
        const Index open = keyword + 1 + (source_[keyword + 1] == "constexpr");
        const Index close = source_[open].partner, end = skipTo(source_, open + 1, {";"});
        const Index condition = end == close ? open + 1 : end + 1;
        const bool isLoop = source_[keyword] == "for";
        const std::string first = end == close ? "" : promisesAt(open + 1);
        const bool hasValue = skipTo(source_, condition, {"=", "{"}) != close;
        const std::string second = !isLoop && hasValue ? promisesAt(condition) : "";
        if (first.empty() && second.empty()) return;

        const std::string orElse = " false) {} else ";
        const std::string original = source_.text({keyword, open + 1}) + (isLoop ? ";" : "");
        source_.erasePragmas(keyword);  // one for a loop may not stand before an `if`
        source_.replace(keyword, "if (" + scope(keyword) + orElse + "if");
        if (open != keyword + 1) source_.replace(keyword + 1, "");
        if (end != close)
            source_.append(end, first + orElse + (second.empty() ? original : "if ("));
        if (second.empty()) return;
        const std::string name(source_[namesAt(condition)[0]].text);
        source_.prepend(close, ";" + second + orElse + original + name);
    }

    Source& source_;
    const RestrictedTypes types_;
    const bool restrictsKernels_;
};

}  // namespace

void announceRestricted(Source& source, const Declarations& declarations) {
    Announcer announcer(source);
    auto next = declarations.functions.begin();
    for (Index i = 0; i < source.size(); ++i) {
        if (next != declarations.functions.end() && i >= next->head.begin) {
            announcer.announce(*next);
            i = next++->body.end - 1;
        } else if (!source[i].isSystems && beginsLambda(source, i)) {  // it may be constexpr
            const Function lambda = functionFrom(source, source[i].partner + 1);
            if (source.has({i, lambda.body.end}, {"__device__"})) continue;
            announcer.announce(lambda);
            i = lambda.body.end - 1;
        } else if (source[i] == "constexpr" && !source[i].isSystems &&
                   !source[i - 1].isOneOf({"if", ")"})) {  // for --expt-relaxed-constexpr
            const Name name = declaredName(source, {i, source.size()});
            const Index open = skipTo(source, name.at, {"(", "=", "{", ";"});
            i = source[announcer.announceUnmarked(open)].partner;
        }
    }
}
