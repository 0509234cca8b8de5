#include "findings.h"

#include <set>
#include <utility>

#include "races.h"
#include "trial.h"

namespace cpu_runtime {

struct Suspicions {
    struct One {
        Rank rank;
        const void* subject;
        Finding finding;
    };
    std::vector<One> list;
};

namespace {

constexpr std::uint64_t never = ~0ULL, accessesToWait = 1 << 24;  // about a second

struct History {
    std::set<std::uintptr_t> places;
    std::uint64_t lastAbort;
};

// Returns whether any of them counts as a bug.
bool reportSuspicions(Worker& worker) {
    if (worker.launch.races) suspectRaces(worker);
    worker.launch.deadline = never;
    if (!worker.launch.suspicions) return false;
    const std::vector<Suspicions::One> all = std::exchange(worker.launch.suspicions->list, {});
    bool counts = false;
    for (int rank = int(Rank::Divergence); rank >= 0; --rank) {
        for (const Suspicions::One& one : all) {
            bool isExplained = false;
            for (const Suspicions::One& other : all) {
                const bool isRelated =
                    other.rank == Rank::Divergence || (one.subject && other.subject == one.subject);
                isExplained |= other.rank > one.rank && isRelated;
            }
            if (int(one.rank) == rank && !isExplained) counts |= report(one.finding);
        }
    }
    return counts;
}

}  // namespace

Finding inKernel(const Worker& worker, const char* title, std::vector<std::string> lines,
                 const char* page) {
    return {title + (", in " + nameOfKernel(worker.work())), std::move(lines), page};
}

std::string nameOf(const Worker& worker, const Thread& thread) {
    return nameOfThread(worker.work(), worker.block->rank, thread.rank);
}

std::string thisThread(Worker& worker, const std::string& does) {
    if (worker.launch.trial) return does;  // nobody will read it, and finding the line takes time
    return quote(callStack(), nameOf(worker, currentThread(worker)) + " " + does,
                 worker.work().stack);
}

std::string accessOf(std::size_t size, bool isWrite) {
    return format("%s %zu byte%s", isWrite ? "writes" : "reads", size, size == 1 ? "" : "s");
}

bool isNewAt(const void* code) {
    const Lock lock;
    const StackState* stack = running ? running->fiber->checks : nullptr;
    return theOne<History>()
        .places.insert(std::uintptr_t(code) ^ (stack ? stack->context : 0))
        .second;
}

bool isNewAt(std::uint16_t site, std::uint16_t otherSite) {
    return theOne<History>().places.insert(std::uintptr_t{site} << 48 | otherSite).second;
}

Region regionOf(const StackState::Local& local) {
    Region region;
    region.start = local.start;
    region.size = local.size;
    region.gap = local.gap;
    region.space = Space::Local;
    region.declaration = local.declaration;
    return region;
}

void suspect(Worker& worker, Rank rank, const void* subject, const Finding& finding) {
    if (!worker.launch.suspicions) worker.launch.suspicions = new Suspicions;
    worker.launch.suspicions->list.push_back({rank, subject, finding});
    worker.launch.hasFinding = true;
    expectSuspicion(worker);
    if (rank == Rank::Index) worker.launch.deadline = 0;  // it has until the next access
}

void withdraw(Worker& worker, Rank rank) {
    if (!worker.launch.suspicions) return;
    for (const Suspicions::One& one : std::exchange(worker.launch.suspicions->list, {})) {
        if (one.rank != rank) worker.launch.suspicions->list.push_back(one);
    }
}

void expectSuspicion(Worker& worker) {
    if (worker.checks && worker.launch.deadline == never)
        worker.launch.deadline = worker.launch.common->accesses + accessesToWait;
}

void reportNow(Worker& worker, Rank rank, const void* subject, const Finding& finding) {
    const Lock lock;
    if (worker.launch.trial) endTrial(worker, finding.title);
    suspect(worker, rank, subject, finding);
    Verdict::conclude(worker);
}

void Verdict::conclude(Worker& worker) {
    if (worker.launch.trial) return;
    if (reportSuspicions(worker) && !keepsGoing()) endProgram();
}

void reportFault(Worker& worker, cudaError_t fault, const Finding& finding) {
    bool counts = false;
    {
        const Lock lock;
        if (worker.launch.trial) endTrial(worker, finding.title + finding.lines[0]);
        suspect(worker, Rank::Fault, nullptr, finding);
        counts = reportSuspicions(worker) && !keepsGoing();
        if (counts && fault == cudaSuccess) endProgram();
        theOne<History>().lastAbort = ++process().time;
    }
    abortLaunch(counts ? fault : cudaSuccess);  // with the error, no later kernel could run
}

void reportFault(Worker& worker, cudaError_t fault, const char* title, const std::string& does,
                 const char* page) {
    reportFault(worker, fault, inKernel(worker, title, {thisThread(worker, does)}, page));
}

bool wasAbortedSince(std::uint64_t time) { return theOne<History>().lastAbort > time; }

void Verdict::launchStarted(Worker& worker) {
    worker.launch.deadline = never;
    worker.launch.hasFinding = false;
}

void Verdict::launchEnded(Worker& worker) { conclude(worker); }

}  // namespace cpu_runtime
