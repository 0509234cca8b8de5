#include "stacks.h"

#include <algorithm>
#include <cstring>

#include "findings.h"
#include "uninitialised.h"

namespace cpu_runtime {
namespace {

constexpr std::size_t mostLocalBytes = 512 << 10;
constexpr std::size_t namedCalls = 32;  // deeper calls do not make a site of their own

void forget(StackState& stack, const StackState::Local& local) {
    const std::size_t offset = local.start - stack.region.start;
    stack.region.shadow.unwritten.clear(offset, local.size);
    if (local.gap != 0) stack.gaps.clear(offset - local.gap, local.size + 2 * local.gap);
    stack.localBytes -= local.size;
}

CPU_RUNTIME_RARE void forgetLocals(StackState& stack) {
    for (; !stack.locals.empty() && stack.locals.back().depth > stack.calls.size();
         stack.locals.pop_back())
        forget(stack, stack.locals.back());
}

// What a constructor has not set still has the pattern of g++'s -ftrivial-auto-var-init.
void markLeftOut(Region& stack, std::size_t offset, std::size_t size) {
    for (std::size_t at = offset; at + 4 <= offset + size; at += 4) {
        if (std::memcmp(stack.start + at, "\xFE\xFE\xFE\xFE", 4) == 0) markUnwritten(stack, at, 4);
    }
}

inline void pushCall(StackState& stack, const void* function, const void* caller) {
    // A recursion would make new sites without end.
    const bool isNew = stack.calls.size() < namedCalls &&
                       (stack.calls.empty() || stack.calls.back().function != function);
    stack.calls.push_back({function, caller, stack.context});
    if (isNew) stack.context = (stack.context + std::uintptr_t(caller)) * 0x9E3779B97F4A7C15 >> 8;
}

CPU_RUNTIME_RARE void enterDeepFunction(Worker& worker, const void* function, const void* caller) {
    StackState& stack = *worker.fiber->checks;
    pushCall(stack, function, caller);
    // The check takes time in step with the depth, so it becomes rarer with it.
    const std::size_t depth = stack.calls.size();
    if (depth > worker.launch.safeDepth && depth % (depth / 64 | 1) == 0)
        checkRecursion(worker, function);
}

CPU_RUNTIME_RARE Site& findOrAddSite(Worker& worker, const void* code, std::uintptr_t key) {
    CommonState& common = *worker.launch.common;
    std::size_t slot = key % common.siteCount;
    while (common.sites[slot].key != 0 && common.sites[slot].key != key)
        slot = (slot + 1) % common.siteCount;
    Site& site = common.sites[slot];
    if (site.key == key) return site;
    // When the table fills, the chains of calls are no longer told apart.
    if (common.sitesInUse > common.siteCount / 2 && key != std::uintptr_t(code))
        return findOrAddSite(worker, code, std::uintptr_t(code));
    if (++common.sitesInUse == common.siteCount)
        giveUp("the program is too large for the checks; try --fast (CHECK=off in a lesson)");
    auto* stack = new CallStack{code};
    const std::vector<StackState::Call>& calls = worker.fiber->checks->calls;
    for (std::size_t i = calls.size(); i-- > 0 && stack->size() < 48;)
        stack->push_back(calls[i].caller);
    site.key = key;
    site.stack = stack;
    return site;
}

}  // namespace

void Stacks::fiberStarted(Fiber& fiber) {
    if (!fiber.checks) {
        fiber.checks = new StackState{};
        fiber.checks->calls.reserve(namedCalls);
        fiber.checks->region.start = fiber.stack;
        fiber.checks->region.size = fiber.size;
        fiber.checks->region.space = Space::Local;
        fiber.checks->region.shadow.isSparse = true;
    }
    StackState& stack = *fiber.checks;
    stack.calls.clear();
    forgetLocals(stack);
    stack.context = 0;
    stack.promises.clear();
    stack.endedPromises.clear();
    stack.hasPromises = stack.isPromised = false;
}

// These two run for every call, so all that is rare comes last, in a function of its own.
void enterFunction(Worker& worker, const void* function, const void* caller) {
    StackState& stack = *worker.fiber->checks;
    if (stack.calls.size() >= std::min(namedCalls, worker.launch.safeDepth))
        return enterDeepFunction(worker, function, caller);
    if (stack.calls.size() == stack.calls.capacity()) __builtin_unreachable();
    pushCall(stack, function, caller);
}

void leaveFunction(Worker& worker) {
    StackState& stack = *worker.fiber->checks;
    stack.context = stack.calls.back().context;
    stack.calls.pop_back();
    if (!stack.locals.empty() && stack.locals.back().depth > stack.calls.size())
        forgetLocals(stack);
}

Site& siteAt(Worker& worker, const void* code) {
    CommonState& common = *worker.launch.common;
    const std::uintptr_t key = std::uintptr_t(code) + worker.fiber->checks->context;
    Site& first = common.sites[key % common.siteCount];
    Site& site = first.key == key ? first : findOrAddSite(worker, code, key);
    if (site.firstRun < worker.launch.firstAccess) {
        site.firstRun = common.accesses + 1;
        site.runs = 0;
        worker.launch.sites.push_back(&site);
    }
    site.lastRun = ++common.accesses;
    ++site.runs;
    return site;
}

void Stacks::launchStarted(Worker& worker) {
    worker.launch.firstAccess = ++worker.launch.common->accesses;
    worker.launch.sites.clear();
    worker.launch.safeDepth = surelySafeDepth();
}

void declareLocal(const volatile void* address, std::size_t size, std::size_t gap,
                  Contents contents, const Declaration& declaration, std::size_t onlyAlignedTo) {
    if (!running || !running->checks) return;
    StackState& stack = *running->fiber->checks;
    char* const start = static_cast<char*>(const_cast<void*>(address));
    const std::size_t offset = start - stack.region.start;
    if (offset >= stack.region.size) return;
    bool isKnown = false;  // as in a loop
    for (std::size_t i = stack.locals.size();
         !isKnown && i > 0 && stack.locals[i - 1].depth == stack.calls.size(); --i)
        isKnown = stack.locals[i - 1].start == start;
    if (!isKnown) {
        stack.locals.push_back({start, size, gap, stack.calls.size(), declaration, onlyAlignedTo});
        stack.hasUnaligned |= onlyAlignedTo != 0;
        for (const std::size_t side : {offset - gap, offset + size}) {
            if (gap != 0) stack.gaps.set(side, gap, stack.region.size);
        }
        stack.localBytes += size;
        if (gap != 0 && stack.localBytes > 1024 && stack.calls.size() <= 80) {
            checkRecursion(*running, stack.calls.back().function);
            checkLargeFrames(*running);
        }
        if (stack.localBytes > mostLocalBytes) {
            reportFault(
                *running, cudaErrorInvalidValue, "more local memory than a thread can have",
                format("needs %zu bytes for its variables, and may have 512 KiB", stack.localBytes),
                "device-stack-or-heap");
        }
    }
    if (contents == Contents::Unwritten) return markUnwritten(stack.region, offset, size);
    stack.region.shadow.unwritten.clear(offset, size);
    if (contents == Contents::Constructed) markLeftOut(stack.region, offset, size);
}

}  // namespace cpu_runtime
