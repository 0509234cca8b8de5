// __restrict__ parameters and local variables, for the checks, which may give them another value.
//
//   { int* __restrict__ p = q;   { SCOPE; int* __restrict__ p = q; promise(&p);
//
// nvcc makes no use of the word on a member, a global variable, a cast or a result.

#include "expressions.h"
#include "passes.h"
#include "restricted_types.h"

namespace {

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
            if (source_[i].isOneOf({"for", "if", "switch"}) && source_[i + 1] == "(")
                announceInHead(i);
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

    void announceParameters(const Function& function) {
        const Index name = declaredName(source_, function.head).at;
        const bool isCallOperator = source_[name] == "operator" && source_[name + 1] == "(";
        const Index open = skipTo(source_, isCallOperator ? name + 3 : name, {"("});
        if (open >= function.head.end || source_[function.body.begin] != "{") return;
        const bool isImplied = function.isKernel && restrictsKernels_;
        bool needsScope = false;
        std::string statements;
        for (const Range parameter : splitList(source_, {open + 1, source_[open].partner})) {
            const auto [at, exists] = declaredName(source_, parameter);
            if (!exists || (!isImplied && !types_.areNamedIn(parameter))) continue;
            const bool isEarly =
                announceInInitialisers(source_, at, function, promisedValue(at, "Initialiser"));
            const bool changes =
                types_.areNamedIn(parameter) && announceAssignments(source_, at, function.body);
            const bool isForLaunch = function.isKernel && !changes;
            const char* kind = !isForLaunch ? "Block" : isImplied ? "Flag" : "Kernel";
            needsScope |= !isForLaunch;
            if (source_[at - 1] == "...") {
                statements += "(" + promiseInPlace(at, kind) + ", ...);";
            } else if (isRestricted(at, "&") ||
                       (isRestricted(at, "*") && source_[at + 1] != "[" && !isEarly && !changes)) {
                statements += promiseByCopy(at, function.body.end - 1, kind);
            } else {
                statements += promiseInPlace(at, kind) + ";";
            }
        }
        source_.append(function.body.begin, (needsScope ? scope(open) : "") + statements);
    }

    // Those that the statement from `begin` declares, if it may be one of ours.
    std::vector<Index> namesAt(Index begin) const {
        const Range statement{begin, skipTo(source_, begin, {";"})};
        if (!types_.areNamedIn(statement) ||
            source_.has(statement, {"__shared__", "constexpr", "extern", "static"}))
            return {};
        return declaredVariables(source_, statement);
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
            source_.append(end, isRestricted(name, "&") ? promiseByCopy(name, brace)
                                                        : announceLocal(name, brace) + ";");
        }
    }

    // Returns what must follow its statement. The statement's other variables may be based on it,
    // so it makes its promise before them, in the initial value of one more.
    std::string announceLocal(Index name, Index endOfScope) {
        const Index end = skipTo(source_, name, {";"});
        const Index comma = splitList(source_, {name, end})[0].end;
        announceAssignments(source_, name, {comma, endOfScope});
        if (comma == end || !isRestricted(name, "*") || source_[name + 1] == "[")
            return promiseInPlace(name);
        const std::string text(source_[name].text);
        const bool isAuto = source_.has({startOfDeclaration(source_, name), name}, {"auto"});
        source_.append(comma, "*" + text + "_promise = (" + promiseInPlace(name) + ", " +
                                  (isAuto ? text : "nullptr") + "),");
        return "void()";
    }

    // for (INIT; ...) becomes
    // if (SCOPE; false) {} else if (INIT; promise(), false) {} else for (; ...)
    void announceInHead(Index keyword) {
        const std::vector<Index> names = namesAt(keyword + 2);
        const Index end = skipTo(source_, keyword + 2, {";"});
        const bool isCondition = source_[end] != ";";  // as in `if (T* p = q)`
        if (names.empty() ||
            (isCondition && (source_[keyword] != "if" || source_[names[0] + 1] != "=")))
            return;
        std::string promises;
        const Index body = source_[keyword + 1].partner + 1;
        const Index last =
            source_[body] == "{" ? source_[body].partner : skipTo(source_, body, {";"});
        for (const Index name : names) promises += announceLocal(name, last) + ",";
        source_.erasePragmas(keyword);  // one for a loop may not stand before an `if`
        source_.replace(keyword, "if (" + scope(keyword) + " false) {} else if");
        if (isCondition) {
            source_.prepend(end, ";" + promises + std::string(source_[names[0]].text));
        } else {
            source_.append(end, promises + " false) {} else " + std::string(source_[keyword].text) +
                                    (source_[keyword] == "for" ? " (;" : " ("));
        }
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
        } else if (source[i] == "constexpr" && !source[i].isSystems &&
                   !source[i - 1].isOneOf({"if", ")"})) {  // for --expt-relaxed-constexpr
            const Name name = declaredName(source, {i, source.size()});
            const Index open = skipTo(source, name.at, {"(", "=", "{", ";"});
            i = source[announcer.announceUnmarked(open)].partner;
        }
    }
}
