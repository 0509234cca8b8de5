// Writes results so that a failed run leaves existing files as they were.

#pragma once

#include <string>
#include <vector>

struct OutputFile {
    std::string path;  // empty if the file is not wanted
    std::string text;
};

// Throws now, and not after a long run, if the files could not be written.
void checkWritable(const std::vector<OutputFile>& files);

// Replaces no file until all of them are written in full.
void writeAll(const std::vector<OutputFile>& files);
