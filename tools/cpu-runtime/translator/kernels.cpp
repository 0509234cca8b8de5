// Kernels and launches.
//
//   __global__ void k(int n) { BODY }   host:   void k(int n) { launch(n); }
//                                       device: void k(int n) { a description of k; BODY }
//   k<<<grid, block>>>(n)               (Configuration(grid, block), k(n))
//
// A launch stays a call, so the compiler picks the overload and converts the arguments. The two
// sides find each other by the name of a class that is local to the kernel.

#include "passes.h"

namespace {

// The parameters' names, for use as arguments. Those that have no name are given one.
struct Arguments {
    std::string names, types;
};

Arguments nameParameters(Source& source, Range list) {
    Arguments arguments;
    if (source.text(list) == "void") return arguments;
    for (Range parameter : splitList(source, list)) {
        parameter.end = source.find(parameter, {"="});
        const bool isType = source.has(parameter, {"typename", "class"}) &&
                            !source.has(parameter, {"::"}) && source[list.begin - 1] == "<";
        const Name name = declaredName(source, parameter, isType);
        std::string text(source[name.at].text);
        if (!name.exists) {
            text = "unnamed" + std::to_string(name.at);
            source.prepend(name.at, " " + text + " ");
        }
        const char* separator = arguments.names.empty() ? "" : ", ";
        const char* dots = source[name.at - 1] == "..." ? "..." : "";
        arguments.names += separator + text + dots;
        arguments.types += separator + ("::cpu_runtime::Bare<decltype(" + text + ")>") + dots;
    }
    return arguments;
}

bool isTriple(const Source& source, Index i, std::string_view bracket) {
    return source[i] == bracket && source[i + 1] == bracket && source[i + 2] == bracket;
}

}  // namespace

void translateKernel(Source& source, const Function& kernel, const Target& target) {
    const Index name = declaredName(source, kernel.head).at;
    const Index open = skipTo(source, name, {"("});
    const Range parameters{open + 1, source[open].partner};
    const Arguments arguments = nameParameters(source, parameters);

    std::string self = source.text({startOfOperand(source, name), open});
    if (source.has(parameters, {source[name].text})) {  // a parameter may hide the kernel's name
        self.insert(0, namespacesAround(source, name));
    }
    const Index angle = kernel.head.begin + 1;
    if (source[kernel.head.begin] == "template" && source[angle + 1] != ">") {
        self += "<" + nameParameters(source, {angle + 1, closingAngle(source, angle)}).names + ">";
    }
    const Index bounds = source.find(kernel.head, {"__launch_bounds__"}) + 1;
    const std::string limit =
        bounds < kernel.head.end ? source.text({bounds, source[bounds].partner + 1}) : "()";

    const std::string address = "static_cast<void (*)(" + arguments.types + ")>(" + self + ")";
    source.append(kernel.body.begin,
                  " struct CpuRuntimeKey { enum : unsigned { file = " + target.id + "U }; };");
    if (target.isDevice) {
        // As with nvcc, a template's kernel exists even if only dead code names it.
        source.replace(source.find(kernel.head, {"__global__"}), "__attribute__((used))");
        source.append(kernel.body.begin,
                      " [[gnu::used]] static constexpr auto cpuRuntimeKernel ="
                      " ::cpu_runtime::Entry<CpuRuntimeKey, " +
                          address + ">::describe(\"" + std::string(source[name].text) +
                          "\", ::cpu_runtime::maxThreadsOf" + limit + "); {");
    } else {
        // On a line of ours, so that a report names the launch instead.
        source.append(kernel.body.begin,
                      "\n# 1 \"/tools/cpu-runtime/launch\" 3\n"
                      "::cpu_runtime::Stub<CpuRuntimeKey, " +
                          address + ">::launch(" + arguments.names + ");" +
                          source[kernel.body.begin].marker(true) + "if constexpr (false) {");
    }
    source.prepend(kernel.body.end - 1, "}");
}

void translateLaunches(Source& source) {
    for (Index open = 0; open < source.size(); ++open) {
        if (!isTriple(source, open, "<") || source[open - 1] == "operator") continue;
        Index close = open + 2;
        do {
            close = skipTo(source, close + 1, {">", ";"});
        } while (source[close] == ">" &&
                 !(isTriple(source, close, ">") && source[close + 3] == "("));
        if (source[close] != ">") continue;  // a mistake, which the compiler will report

        const Range callee{startOfOperand(source, open - 1), open};
        for (Index i = callee.begin; i < open + 3; ++i) source.replace(i, "");
        source.replace(open, "(::cpu_runtime::Configuration(");
        source.erase({close, close + 3});
        source.replace(close, "), " + source.text(callee));
        source.append(source[close + 3].partner, ")");
    }
}

void wrapHostDeviceLambdas(Source& source) {
    for (Index i = 0; i < source.size(); ++i) {
        const Index open = source[i].partner;
        const bool captures = source[i] == "]" && open + 1 < i && source[open + 1] != "[";
        if (!captures || !source.has({i + 1, i + 3}, {"__host__"}) ||
            !source.has({i + 1, i + 3}, {"__device__"}))
            continue;
        source.prepend(open, " ::cpu_runtime::forBothSides(");
        source.append(source[skipTo(source, i + 1, {"{"})].partner, ")");
    }
}
