// What reports call threads, memory and errors.

#include <cxxabi.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "report.h"

namespace cpu_runtime {
namespace {

std::string indexOf(std::uint64_t rank, dim3 size) {
    const auto x = unsigned(rank % size.x), y = unsigned(rank / size.x % size.y);
    if (size.z > 1) return format("(%u, %u, %u)", x, y, unsigned(rank / size.x / size.y));
    return size.y > 1 ? format("(%u, %u)", x, y) : format("%u", x);
}

}  // namespace

std::string format(const char* pattern, ...) {
    char text[1024];
    va_list args;
    va_start(args, pattern);
    std::vsnprintf(text, sizeof text, pattern, args);
    va_end(args);
    return text;
}

std::string demangled(const std::string& symbol) {
    char* text = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
    const std::string name = text ? text : symbol;
    std::free(text);
    return name;
}

std::string plainNameOf(const std::string& symbol) {
    std::string name;
    int depth = 0;
    for (const char c : symbol[0] == '_' ? demangled(symbol) : symbol) {
        if (c == '(' && depth == 0 && !name.empty() && name.back() != ':') break;
        depth += c == '<' || c == '(';
        if (depth == 0) c == ' ' ? name.clear() : name.push_back(c);
        depth -= c == '>' || c == ')';
    }
    return name;
}

const char* errorText(cudaError_t error) {
    switch (error) {
#define CPU_CUDA_ERROR(name, number, text) \
    case name: return text;
#include "../../include/cuda_errors.def"
#undef CPU_CUDA_ERROR
    }
    return "unrecognized error code";
}

std::string nameOfThread(const Work& work, std::uint64_t block, unsigned thread) {
    return "thread " + indexOf(thread, work.block) + " of block " + indexOf(block, work.grid);
}

std::string nameOf(const Region& region) {
    static const char* const kinds[] = {"device", "device heap", "managed", "pinned", "registered",
                                        "device", "constant",    "shared",  "local"};
    const char* kind = kinds[static_cast<int>(region.space)];
    const auto [name, file, line] = region.declaration;
    if (!name) {
        return format("the %zu bytes of %s memory allocated at %s", region.size, kind,
                      nameWithCaller(region.allocated).c_str());
    }
    if (!file) return format("'%s', a variable of %zu bytes", name, region.size);
    return format("'%s', %zu bytes of %s memory declared at %s:%d", name, region.size, kind,
                  basename(file), line);
}

std::string whereIs(const void* address, const Region& region) {
    const std::ptrdiff_t offset = static_cast<const char*>(address) - region.start;
    if (offset <= -(std::ptrdiff_t{1} << 27))
        return "That is far before the start of " + nameOf(region) + ". Has an int overflowed?";
    if (offset < 0)
        return format("That is %td bytes before the start of ", -offset) + nameOf(region) + ".";
    if (offset >> 32 != 0 && region.size >> 32 == 0) {
        return "That is far past the end of " + nameOf(region) +
               ". Has an unsigned index gone below 0, or does it still hold a placeholder such as "
               "INT_MAX?";
    }
    const char* beyond = std::size_t(offset) >= region.size ? ", past the end" : "";
    return format("That is at byte %td%s of ", offset, beyond) + nameOf(region) + ".";
}

}  // namespace cpu_runtime
