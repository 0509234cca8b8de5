// Each file is written as a draft beside its target, and then renamed over it.

#include "output_files.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>

namespace fs = std::filesystem;

namespace {

[[noreturn]] void refuse(const OutputFile& file, const std::string& reason) {
    throw std::runtime_error("cannot write " + file.path + ": " + reason);
}

void write(const OutputFile& file, const fs::path& path, std::ios::openmode mode) {
    std::ofstream stream(path, mode);
    stream << file.text;
    stream.close();
    if (!stream) refuse(file, std::strerror(errno));
}

// /dev/stdout and the like are written to, never replaced.
bool isStream(const OutputFile& file) {
    return fs::is_other(fs::status(file.path)) || file.path == "/dev/stdout";
}

class Drafts {
public:
    ~Drafts() {
        for (const auto& [target, draft] : drafts_) unlink(draft.c_str());
    }

    void add(const OutputFile& file) {
        if (file.path.empty() || isStream(file)) return;
        const fs::path target = fs::weakly_canonical(fs::absolute(file.path));
        const fs::path draft = target.string() + ".draft" + std::to_string(getpid());
        const bool exists = fs::exists(target);
        if (fs::is_directory(target)) refuse(file, "it is a folder");
        if (exists && access(target.c_str(), W_OK) != 0) refuse(file, std::strerror(errno));
        if (!drafts_.emplace(target, draft).second) refuse(file, "it is named twice");
        write(file, draft, std::ios::trunc);
        if (exists) fs::permissions(draft, fs::status(target).permissions());
    }

    void publish() {
        for (const auto& [target, draft] : drafts_) fs::rename(draft, target);
    }

private:
    std::map<fs::path, fs::path> drafts_;
};

}  // namespace

void checkWritable(const std::vector<OutputFile>& files) {
    Drafts drafts;
    for (const OutputFile& file : files) drafts.add(file);
}

void writeAll(const std::vector<OutputFile>& files) {
    Drafts drafts;
    for (const OutputFile& file : files) drafts.add(file);
    for (const OutputFile& file : files) {
        if (!file.path.empty() && isStream(file)) write(file, file.path, std::ios::app);
    }
    drafts.publish();
}
