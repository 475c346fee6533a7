#include "base/partial_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".partial";

template <typename Result>
Result checked(Result result) {
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
}

}  // namespace

PartialFile::PartialFile(const fs::path& folder) {
    std::random_device random;
    // A sweep may take a file in the instant before it is locked.
    while (descriptor_ < 0 || !fs::exists(path_)) {
        if (descriptor_ >= 0) close(descriptor_);
        // Machines that share a folder may share a process id.
        path_ = folder / ("." + std::to_string((uint64_t{random()} << 32U) | random()));
        path_ += extension;
        descriptor_ = checked(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        flock(descriptor_, LOCK_EX);
    }
}

PartialFile::~PartialFile() {
    unlink(path_.c_str());
    close(descriptor_);
}

void PartialFile::publish(const fs::path& destination) {
    checked(rename(path_.c_str(), destination.c_str()));
}

void PartialFile::publish_durably(const fs::path& destination) {
    checked(fsync(descriptor_));
    publish(destination);
    // Not every file system can flush a folder.
    const int folder = checked(open(destination.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    fsync(folder);
    close(folder);
}

void write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        bytes.remove_prefix(checked(write(descriptor, bytes.data(), bytes.size())));
    }
}

void remove_abandoned_files(const fs::path& folder) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() != extension) continue;
        const int descriptor = open(entry.path().c_str(), O_WRONLY | O_CLOEXEC);
        if (descriptor < 0) continue;
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(entry.path().c_str());
        close(descriptor);
    }
}

}  // namespace assay
