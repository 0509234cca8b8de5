// __restrict__ parameters and local variables, for the checks, which may give them another value.
//
//   { int* __restrict__ p = q;   { SCOPE; int* __restrict__ p = q; promise(&p);
//
// nvcc makes no use of the word on a member, a global variable, a cast or a result.

#include <algorithm>

#include "expressions.h"
#include "passes.h"

namespace {

class Announcer {
public:
    explicit Announcer(Source& source) : source_(source) {
        for (Index i = 0; i < source.size(); ++i) {
            restrictsKernels_ |= source[i] == "cpuRuntimeRestrictsKernels";
            if (!source[i].isOneOf({"typedef", "using"})) continue;
            const Range alias{i + 1, skipTo(source, i, {";"})};
            if (!mayRestrict(alias)) continue;
            const Name name = declaredName(source, alias, source[i] == "using");
            if (name.exists) words_.push_back(source[name.at].text);
        }
    }

    void announce(const Function& function) {
        announceParameters(function);
        for (Index i = function.body.begin + 1; i < function.body.end; ++i) {
            if (source_[i - 1].isOneOf({";", "{", "}"})) announceLocals(i, function);
            if (source_[i].isOneOf({"for", "if"}) && source_[i + 1] == "(") announceInHead(i);
            if (beginsLambda(source_, i))
                announceParameters(functionFrom(source_, source_[i].partner + 1));
            if (source_[i].isOneOf({"struct", "class", "union"})) i = announceMethods(i);
        }
    }

private:
    // Of a local class. Returns its end.
    Index announceMethods(Index keyword) {
        const Index end = endOfClass(source_, keyword);
        for (Index i = source_[end].partner + 1; i < end; i = source_[i].partner + 1) {
            if (source_[i].isOneOf({"struct", "class", "union"})) announceMethods(i);
            if (source_[i] != "(" || source_[i - 1].isOneOf({"alignas", "__attribute__"})) continue;
            const Index open = startOfBody(source_, i);
            if (source_[open] != "{") continue;
            announce({{startOfDeclaration(source_, i), open},
                      {open, source_[open].partner + 1},
                      false,
                      false});
            i = open;
        }
        return end;
    }

    bool mayRestrict(Range code) const {
        for (Index i = code.begin; i < code.end; ++i) {
            if (source_[i] == "{") i = source_[i].partner;
            if (std::count(words_.begin(), words_.end(), source_[i].text)) return true;
        }
        return false;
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
        return source_[name - 2] == sign &&
               source_[name - 1].isOneOf({"__restrict__", "__restrict"});
    }

    // A reference cannot change, and a variable whose address is taken is slow under the checks. So
    // a copy makes the promise, and another variable of the name hides the first up to the brace.
    std::string promiseByCopy(Index name, Index brace, const char* kind = "Block") {
        const bool isReference = isRestricted(name, "&");
        const std::string text(source_[name].text), copy = text + "_restricted";
        source_.prepend(brace, "}");
        return " auto* __restrict__ " + copy + (isReference ? " = __builtin_addressof(" : " = (") +
               text + ");" + promise(name, copy, kind) + "; { decltype(" + text + ") " + text +
               (isReference ? " = *" : " = ") + copy + ";";
    }

    void announceParameters(const Function& function) {
        const Index name = declaredName(source_, function.head).at;
        const bool isCallOperator = source_[name] == "operator" && source_[name + 1] == "(";
        const Index open = skipTo(source_, isCallOperator ? name + 3 : name, {"("});
        if (open >= function.head.end || source_[function.body.begin] != "{") return;
        const bool isImplied = function.isKernel && restrictsKernels_;
        const char* kind = function.isKernel ? "Kernel" : "Block";
        std::string statements;
        for (const Range parameter : splitList(source_, {open + 1, source_[open].partner})) {
            const auto [at, exists] = declaredName(source_, parameter);
            if (!exists || source_[at - 1] == "...") continue;
            if (source_[at + 1] != "[" && (isRestricted(at, "*") || isRestricted(at, "&"))) {
                statements += promiseByCopy(at, function.body.end - 1, kind);
            } else if (isImplied || mayRestrict(parameter)) {
                statements += promiseInPlace(at, isImplied ? "Flag" : kind) + ";";
            }
        }
        if (statements.empty()) return;
        source_.append(function.body.begin, (function.isKernel ? "" : scope(open)) + statements);
    }

    // Those that the statement from `begin` declares, if it may be one of ours.
    std::vector<Index> namesAt(Index begin) const {
        const Range statement{begin, skipTo(source_, begin, {";"})};
        if (!mayRestrict(statement) ||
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
                                                        : promiseInPlace(name) + ";");
            announceAssignments(name, {end, brace});
        }
    }

    void announceAssignments(Index name, Range rest) {
        for (Index i = rest.begin; i < rest.end; ++i) {
            if (source_[i] != source_[name].text || !startsStatement(source_, i)) continue;
            const Index next = source_[i + 1] == "[" ? source_[i + 1].partner + 1 : i + 1;
            const Index end = skipTo(source_, i, {";"});
            if (source_[next] == "=" && source_[skipTo(source_, i, {})] == "}")
                source_.prepend(end, "," + promiseInPlace(name));
        }
    }

    // for (INIT; ...) becomes
    // if (SCOPE; false) {} else if (INIT; promise(), false) {} else for (; ...)
    void announceInHead(Index keyword) {
        const std::vector<Index> names = namesAt(keyword + 2);
        const Index end = skipTo(source_, keyword + 2, {";"});
        const bool isCondition = source_[end] != ";";  // as in `if (T* p = q)`
        if (names.empty() || (isCondition && source_[names[0] + 1] != "=")) return;
        std::string promises;
        for (const Index name : names) promises += promiseInPlace(name) + ",";
        source_.erasePragmas(keyword);  // one for a loop may not stand before an `if`
        source_.replace(keyword, "if (" + scope(keyword) + " false) {} else if");
        if (isCondition) {
            source_.prepend(end, ";" + promises + std::string(source_[names[0]].text));
        } else {
            source_.append(end, promises + " false) {} else " +
                                    (source_[keyword] == "for" ? "for (;" : "if ("));
        }
    }

    Source& source_;
    // And the names of types that have one of them.
    std::vector<std::string_view> words_{"__restrict__", "__restrict"};
    bool restrictsKernels_ = false;
};

}  // namespace

void announceRestricted(Source& source, const Declarations& declarations) {
    Announcer announcer(source);
    for (const Function& function : declarations.functions) announcer.announce(function);
}
