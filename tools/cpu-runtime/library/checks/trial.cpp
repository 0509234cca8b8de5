#include "trial.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "uninitialised.h"

namespace cpu_runtime {

struct Trial {
    char garbage;
    std::FILE* results;
    Access store;  // whose value is known only after it
    std::uint64_t accesses;
    std::set<std::uintptr_t> told;
};

namespace {

// Zero, NaN or -1, and numbers far above and far below zero.
constexpr char garbages[] = {'\x00', '\xFF', '\x7F', '\xFE'};
constexpr int childCount = sizeof garbages;
constexpr std::int64_t longestSilence = 60000 * millisecond;

struct Result {
    std::uint64_t hash, undefinedReads;
    std::uintptr_t told;  // if not 0, there is no more to it
};

struct Outcome {
    std::uint64_t blamed;  // how many undefined reads came before the first difference, or 0
    std::map<std::uintptr_t, int> told;  // by how many children
};

void send(Worker& worker, const void* bytes, std::size_t size, std::uint64_t hash) {
    if (worker.launch.ahead.isInTrial) return;  // no other child compares with it
    for (std::size_t i = 0; i < size; ++i)
        hash = (hash ^ static_cast<const unsigned char*>(bytes)[i]) * 0x100000001B3;
    const Result result{hash, worker.launch.undefinedReads, 0};
    fwrite_unlocked(&result, sizeof result, 1, worker.launch.trial->results);
}

// A child whose garbage is the bound of a loop may never send again.
bool receiveOne(std::FILE* from, Result& result, std::int64_t patience) {
    pollfd ready{fileno(from), POLLIN, 0};
    const bool isBuffered = from->_IO_read_ptr < from->_IO_read_end;
    return (isBuffered || poll(&ready, 1, int(patience / millisecond)) != 0) &&
           fread_unlocked(&result, sizeof result, 1, from) == 1;
}

bool receive(const Child& child, Result& result, std::int64_t patience, Outcome& outcome) {
    for (Result next{}; receiveOne(child.results, next, patience); ++outcome.told[next.told]) {
        if (next.told == 0) return result = next, true;
    }
    return false;
}

Outcome compare(const Child* children) {
    Outcome outcome{};
    for (Result first{0, 1, 0};;) {
        const bool hasMore = receive(children[0], first, longestSilence, outcome);
        for (int i = 1; i < childCount; ++i) {
            Result other{};
            if (receive(children[i], other, 3000 * millisecond, outcome) != hasMore ||
                (hasMore && other.hash != first.hash))
                return {first.undefinedReads, {}};
        }
        if (!hasMore) return outcome;
    }
}

// Returns in each child too.
std::uint64_t tryGarbage(Worker& worker, std::set<std::uintptr_t>& toldByAll) {
    Child children[childCount];
    for (int i = 0; i < childCount; ++i) {
        children[i] = startTrial(worker, garbages[i]);
        // NOLINTNEXTLINE(clang-analyzer-unix.Stream): a child is killed with its sockets open
        if (worker.launch.trial) return 0;
    }
    const Outcome outcome = compare(children);
    for (const Child& child : children) stopTrial(child);
    toldByAll.clear();
    for (const auto [place, count] : outcome.told) {
        if (count == childCount) toldByAll.insert(place);
    }
    return outcome.blamed;
}

}  // namespace

Child startTrial(Worker& worker, char garbage) {
    int ends[2];
    const pid_t id = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (id < 0) outOfMemory();
    close(ends[id != 0]);
    if (id != 0) return {id, fdopen(ends[0], "r")};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    worker.launch.trial = new Trial{garbage, fdopen(ends[1], "w"), {}, 0, {}};
    return {};
}

std::uintptr_t nextToldBy(const Child& child) {
    Result result{};
    return receiveOne(child.results, result, longestSilence) ? result.told : 0;
}

void wake(const Child& child) { ::send(fileno(child.results), "", 1, MSG_NOSIGNAL); }

void stopTrial(const Child& child) {
    if (kill(child.id, SIGKILL) == 0) waitpid(child.id, nullptr, 0);
    std::fclose(child.results);
}

void tellParentNow(Worker& worker, std::uintptr_t news) {
    worker.launch.trial->told.erase(news);
    tellParent(worker, news);
    std::fflush(worker.launch.trial->results);
}

void awaitParent(Worker& worker) {
    char answer;
    recv(fileno(worker.launch.trial->results), &answer, 1, 0);
}

void tellParent(Worker& worker, std::uintptr_t place) {
    Trial& trial = *worker.launch.trial;
    const Result result{0, 0, place};
    if (trial.told.insert(place).second) fwrite_unlocked(&result, sizeof result, 1, trial.results);
}

bool isToBlame(Worker& worker, void* bytes, std::size_t size) {
    LaunchState& launch = worker.launch;
    if (launch.ahead.isInTrial) return false;  // it keeps the launch's own garbage
    const bool isFirst = launch.undefinedReads++ == 0;
    if (isFirst && !launch.trial) launch.blamedRead = tryGarbage(worker, launch.oddWithAnyGarbage);
    if (!launch.trial)
        return launch.blamedRead != 0 && (isFirst || launch.undefinedReads == launch.blamedRead);
    auto* byte = static_cast<char*>(bytes);
    const auto isUntouched = [&](const char& c) {
        return c == poisonAt(&c) || c == 0 || c == launch.trial->garbage;
    };
    if (std::all_of(byte, byte + size, isUntouched)) std::memset(byte, launch.trial->garbage, size);
    return false;
}

void noteInTrial(Worker& worker, const Access* access) {
    Trial& trial = *worker.launch.trial;
    // The read of a struct comes between the news of its store and the store itself.
    if (access && !access->isWrite) {
        if (++trial.accesses % (1 << 22) == 0) std::fflush(trial.results);
        return;
    }
    if (trial.store.size != 0)
        send(worker, trial.store.address, trial.store.size, std::uintptr_t(trial.store.address));
    const bool counts = access && access->region->space != Space::Shared &&
                        access->size < worker.launch.smallestPadded;
    trial.store = counts ? *access : Access{};
}

void noteInTrial(Worker& worker, const std::string& printed) {
    send(worker, printed.data(), printed.size(), 0);
}

void endTrial(Worker& worker, const std::string& reason) {
    noteInTrial(worker, nullptr);
    noteInTrial(worker, reason);
    std::fflush(worker.launch.trial->results);
    _exit(0);
}

}  // namespace cpu_runtime
