// Turns preprocessed CUDA C++ into C++ for the CPU runtime, on standard output.
// usage: translate host|device checked|fast|plain whole|linked ID HEADERS FILE
//   plain    only to ask the optimiser about: not even the order of operands is changed
//   linked   device code may be spread over several files, as with -dc
//   ID       a number that the two sides of this file share
//   HEADERS  lines of "PATTERN FEATURE": the feature is empty for a header that the runtime has
// Exits 3 if the source needs a GPU.

#include <fnmatch.h>

#include <cstdio>
#include <cstdlib>

#include "passes.h"

namespace {

std::string contentsOf(const char* path) {
    std::FILE* file = std::fopen(path, "rb");
    if (!file) {
        std::perror(path);
        std::exit(EXIT_FAILURE);
    }
    char* text = nullptr;
    std::size_t capacity = 0;
    std::string contents = getdelim(&text, &capacity, '\0', file) > 0 ? text : "";
    std::free(text);
    std::fclose(file);
    return contents;
}

// The feature of the first pattern that fits.
std::string featureOf(const std::string& header, const std::string& table) {
    for (Index line = 0; line < table.size(); line = table.find('\n', line) + 1) {
        const Index space = table.find(' ', line);
        if (fnmatch(table.substr(line, space - line).c_str(), header.c_str(), 0) != 0) continue;
        return table.substr(space + 1, table.find('\n', line) - space - 1);
    }
    return "";
}

void refuseHeaders(const Source& source, const std::string& table) {
    for (Index i = 0; i < source.size(); ++i) {
        if (source[i].kind != Kind::Include) continue;
        const std::string line(source[i].text);
        const Index begin = line.find_first_of("<\"") + 1;
        const std::string header = line.substr(begin, line.find_first_of(">\"", begin) - begin);
        const std::string feature = featureOf(header, table);
        // A project may have a header of the same name. CUB's are too many to have one each of
        // ours.
        const bool isLacked =
            source[i + 1] == "cpuRuntimeLacksThis" || header.rfind("cub/", 0) == 0;
        if (isLacked && !feature.empty()) source.refuse(i, feature + " (" + header + ")");
    }
}

void refuseInDeviceCode(const Source& source, const Function& function) {
    for (Index i = function.body.begin; i < function.body.end; ++i) {
        const bool isLaunch = source[i] == "<" && source[i + 1] == "<" && source[i + 2] == "<";
        if (isLaunch && !function.isAlsoHost)
            source.refuse(i, "dynamic parallelism (a launch in a kernel)");
        if (!source[i].isOneOf({"asm", "__asm", "__asm__"})) continue;
        if (source[skipTo(source, i, {"("}) + 1] != "\"\"") source.refuse(i, "inline PTX (asm)");
    }
}

// What is left of CUDA's keywords means nothing to a CPU.
void eraseKeywords(Source& source) {
    for (Index i = 0; i < source.size(); ++i) {
        const Token& token = source[i];
        if (token.kind != Kind::Include && token.text.substr(0, 2) != "__") continue;
        if (token == "__launch_bounds__") source.erase({i, source[i + 1].partner + 1});
        const bool isAttribute = source[i - 1].isOneOf({"(", ",", "[", "::"});
        if (token.kind == Kind::Include || (token == "__noinline__" && !isAttribute) ||
            token.isOneOf(
                {"__global__", "__host__", "__device__", "__constant__", "__managed__"})) {
            source.erase({i, i + 1});
        }
    }
}

bool usesVolatile(const Source& source, const Declarations& declarations) {
    for (Index i = 0; i < source.size(); ++i) {
        if (!source[i].isSystems && source[i] == "volatile") return true;
    }
    for (const Function& function : declarations.functions) {
        if (source.has({function.head.begin, function.body.end}, {"volatile"})) return true;
    }
    return false;
}

bool namesItself(const Source& source, const Function& function) {
    const Name name = declaredName(source, function.head);
    return name.exists && !function.isKernel && !source[name.at].isSystems &&
           source.has(function.body, {source[name.at].text});
}

// Returns what goes at the end of the file.
std::string translateDeviceSide(Source& source, const Declarations& declarations, bool hasChecks) {
    const bool mayWait = !hasChecks && usesVolatile(source, declarations);
    bool mayRecurse = false;
    if (hasChecks) markIgnoredResults(source, "atomic");
    for (const Function& function : declarations.functions) {
        refuseInDeviceCode(source, function);
        typePrintfCalls(source, function);
        if (hasChecks) markEarlyReturns(source, function);
        if (hasChecks) announceLocalVariables(source, function);
        if (hasChecks || mayWait) markIterations(source, function);
        mayRecurse |= namesItself(source, function);
    }
    if (hasChecks) announceRestricted(source, declarations);
    return mayRecurse ? "struct cpuRuntimeMayRecurse;" : "";  // for resources.sh
}

// Where g++ differs from nvcc and clang++.
void makeUpForGcc(Source& source, const Declarations& declarations, bool hasChecks) {
    const Effects effects(source, declarations);
    for (const Function& function : declarations.functions) {
        if (hasChecks && !source[function.body.begin].isSystems)
            hideConstantFactors(source, effects, function);
    }
    orderSideEffects(source, effects, declarations);
}

std::string translateHostSide(Source& source, const Declarations& declarations,
                              const Target& target) {
    if (target.hasChecks) markIgnoredResults(source, "cuda");
    // nvcc shows the host's compiler no device code, so its warning flags do not apply there.
    for (const Function& function : declarations.functions) {
        if (function.isAlsoHost) continue;
        if (!function.isKernel) forbidOnHost(source, function);
        source.silence({function.head.begin, function.body.end});
    }
    if (!target.isLinked) return "";
    const std::string link = "__cudaRegisterLinkedBinary_" + target.id;
    return "extern \"C\" char " + link + "; [[gnu::used]] static char* cpuRuntimeLink = &" + link +
           ";";
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 7) return 2;
    const auto is = [&](int i, std::string_view word) { return argv[i] == word; };
    const Target target{is(1, "device"), is(2, "checked"), is(3, "linked"), argv[4]};
    Source source(contentsOf(argv[6]));
    refuseHeaders(source, contentsOf(argv[5]));

    const Declarations declarations = findDeclarations(source);
    eraseKeywords(source);
    wrapHostDeviceLambdas(source);
    translateLaunches(source);
    translateVariables(source, declarations, target);
    for (const Function& function : declarations.functions) {
        if (function.isKernel) translateKernel(source, function, target);
    }
    const std::string end = target.isDevice
                                ? translateDeviceSide(source, declarations, target.hasChecks)
                                : translateHostSide(source, declarations, target);
    if (isForGcc && target.isDevice && !is(2, "plain"))
        makeUpForGcc(source, declarations, target.hasChecks);
    return std::printf("%s\n%s\n", source.output({0, source.size()}).c_str(), end.c_str()) < 0 ||
           std::fflush(stdout) != 0;
}
