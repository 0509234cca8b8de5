// Variables in device memory.
//
//   __shared__ int s[8];   typedef int T[8]; static thread_local auto& s = shared<T>(...);
//   __device__ int d;      static int d; and a description, by which the two sides find each other
//   __managed__ int m;     the host side defines it, and the device side refers to that

#include "passes.h"

namespace {

void translateShared(Source& source, Range statement, bool isLocal) {
    const bool isDynamic = source.has(statement, {"extern"});
    const bool isAligned = !isLocal || source.has(statement, {"alignas", "__attribute__"});
    for (Index i = statement.begin; i < statement.end; i = source[i].partner + 1) {
        if (source[i] == "__shared__") source.replace(i, "typedef");
        if (source[i].isOneOf({"static", "extern"})) source.erase({i, i + 1});
        // Such a variable gets the largest alignment there is.
        if (source[i].isOneOf({"alignas", "__attribute__"}))
            source.erase({i, source[i + 1].partner + 1});
    }
    for (const Index at : declaredVariables(source, statement)) {
        const std::string name(source[at].text), type = name + "_sharedType";
        const std::string size = isLocal && !isDynamic ? "cpuRuntimeShared_" + name : "";
        source.replace(at, type);
        // The device link adds up the sizes of these, for each kernel that can reach them.
        if (!size.empty())
            source.append(statement.end, " static char " + size + "[sizeof(" + type + ")];");
        source.append(statement.end,
                      " [[maybe_unused]] static thread_local auto& " + name +
                          " = ::cpu_runtime::" + (isDynamic ? "dynamicShared<" : "shared<") + type +
                          (isAligned ? ", true>(" : ", false>(") + described(source[at]) +
                          (size.empty() ? "" : ", ") + size + ");");
    }
}

struct Variable {
    Range statement;
    Index at;
    std::string name, key;  // as written; and with its namespaces
    bool isDefinition;
};

std::vector<Variable> variablesOf(const Source& source, Range statement) {
    std::vector<Variable> variables;
    const bool isDefinition = !source.has(statement, {"extern"}) || source.has(statement, {"="});
    for (const Index at : declaredVariables(source, statement)) {
        const std::string name = source.text({startOfOperand(source, at), at + 1});
        variables.push_back({statement, at, name,
                             namespacesAround(source, statement.begin - 1) + name, isDefinition});
    }
    return variables;
}

Index endOfDeclarator(const Source& source, Index at) {
    return source[at + 1] == "(" ? at + 1 : skipTo(source, at, {"=", ",", ";", "{"});
}

void describe(Source& source, const Variable& variable, const Target& target) {
    const char* storage = source.has(variable.statement, {"__managed__"})    ? "Managed"
                          : source.has(variable.statement, {"__constant__"}) ? "Constant"
                                                                             : "Device";
    const std::string number = std::to_string(variable.at);
    source.append(
        variable.statement.end,
        " [[gnu::used]] static constexpr ::cpu_runtime::Variable cpuRuntimeVariable" + number +
            "{" + target.id + "U, \"" + variable.key + "\", __builtin_addressof(" + variable.name +
            "), sizeof " + variable.name + ", ::cpu_runtime::Storage::" + storage + ", " +
            (variable.isDefinition ? "false, " : "true, ") + described(source[variable.at]) + "};");
    if (target.isDevice) return;
    source.append(variable.statement.end,
                  " [[gnu::init_priority(101)]] static const ::cpu_runtime::HostSymbol "
                  "cpuRuntimeSymbol" +
                      number + "(cpuRuntimeVariable" + number + ");");
}

// Both sides know the one variable by the same name in the object file.
void shareWithHost(Source& source, const Variable& variable, const Target& target) {
    const bool isPrivate = !target.isLinked || source.has(variable.statement, {"static"});
    std::string label = "cpuRuntimeManaged" + (isPrivate ? target.id : "") + variable.key;
    for (char& c : label) c = c == ':' ? '_' : c;
    const std::string named = " __asm__(\"" + label + "\")";
    if (target.isDevice) {
        const std::string unused = variable.name + "_unused" + std::to_string(variable.at);
        source.replace(variable.at, unused);
        source.append(variable.statement.end,
                      " extern decltype(" + unused + ") " + variable.name + named + ";");
    } else {
        source.prepend(endOfDeclarator(source, variable.at), named);
    }
}

// Without -dc each file has variables of its own, and nvcc makes even an extern one a definition.
// Returns whether the statement defines anything.
bool keepToFile(Source& source, const std::vector<Variable>& own,
                const std::vector<Variable>& all) {
    const Range statement = own[0].statement;
    for (const Variable& other : all) {
        const bool isSame = other.key == own[0].key && other.at != own[0].at;
        if (isSame && (other.isDefinition || other.at < own[0].at || own[0].isDefinition))
            return own[0].isDefinition;  // declared twice, so neither can say static
    }
    const Index keyword = source.find(statement, {"static", "extern", "inline"});
    if (own[0].isDefinition) {
        if (keyword == statement.end && source[own[0].at - 1] != "::")
            source.prepend(statement.begin, "static ");
        return true;
    }
    if (source[own[0].at + 1] == "[" && source[own[0].at + 2] == "]") return false;
    source.replace(keyword, "static");
    if (source[keyword + 1].kind == Kind::Literal) source.erase({keyword + 1, keyword + 2});
    for (const Variable& variable : own) source.prepend(endOfDeclarator(source, variable.at), "{}");
    return true;
}

bool isInFunction(Range statement, const Declarations& declarations) {
    for (const Function& function : declarations.functions) {
        if (function.body.begin < statement.begin && statement.end < function.body.end) return true;
    }
    return false;
}

}  // namespace

std::string nameAndPlace(const Token& name) {
    return "\"" + std::string(name.text) + "\", " + std::string(name.file) + ", " +
           std::to_string(name.line);
}

std::string described(const Token& name) { return "{" + nameAndPlace(name) + "}"; }

void translateVariables(Source& source, const Declarations& declarations, const Target& target) {
    std::vector<Variable> all;
    for (const Range statement : declarations.variables) {
        const bool isLocal = isInFunction(statement, declarations);
        if (source[statement.begin] == "template")
            source.refuse(statement.begin, "device variable templates");
        if (source.has(statement, {"__shared__"})) {
            translateShared(source, statement, isLocal);
        } else if (!isLocal) {  // the device link finds the local ones, like any other static
            for (const Variable& variable : variablesOf(source, statement)) all.push_back(variable);
        }
    }
    for (Index first = 0, end = 0; first < all.size(); first = end) {
        std::vector<Variable> own;
        while (end < all.size() && all[end].statement.end == all[first].statement.end)
            own.push_back(all[end++]);
        const bool isDefined = target.isLinked ? own[0].isDefinition : keepToFile(source, own, all);
        for (const Variable& variable : own) {
            if (source.has(variable.statement, {"__managed__"}))
                shareWithHost(source, variable, target);
            if (isDefined) describe(source, variable, target);
        }
    }
}
