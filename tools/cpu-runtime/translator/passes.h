// The translator's passes. Each edits the source in place, and keeps every line's number.
// A pass acts only on what the grammar makes certain, since the translator knows no types.

#pragma once

#include "effects.h"

// The translator's own compiler also builds the kernels.
#ifdef __clang__
constexpr bool isForGcc = false;
#else
constexpr bool isForGcc = true;
#endif

// What is being made of the file.
struct Target {
    bool isDevice;  // else it is the host side
    bool hasChecks;
    bool isLinked;   // with -dc
    std::string id;  // a number that the two sides of this file share
};

// kernels.cpp
void translateKernel(Source& source, const Function& kernel, const Target& target);
void translateLaunches(Source& source);
void wrapHostDeviceLambdas(Source& source);

// variables.cpp
std::string nameAndPlace(const Token& name);  // as three arguments
std::string described(const Token& name);     // as a cpu_runtime::Declaration
void translateVariables(Source& source, const Declarations& declarations, const Target& target);

// locals.cpp
void announceLocalVariables(Source& source, const Function& function);

// restrict.cpp
void announceRestricted(Source& source, const Declarations& declarations);

// factors.cpp
void hideConstantFactors(Source& source, const Effects& effects, const Function& function);

// order.cpp. It copies what the other passes have written, so it comes last.
void orderSideEffects(Source& source, const Effects& effects, const Declarations& declarations);

// statements.cpp
void markIgnoredResults(Source& source, std::string_view stem);
void markEarlyReturns(Source& source, const Function& function);
void forbidOnHost(Source& source, const Function& function);
void typePrintfCalls(Source& source, const Function& function);
void markIterations(Source& source, const Function& function);
