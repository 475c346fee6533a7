// A file that nobody sees until it is whole.
#pragma once

#include <filesystem>
#include <string_view>

namespace assay {

/// Failures throw std::system_error.
class PartialFile {
public:
    /// The folder must be on the file system where it will end up.
    explicit PartialFile(const std::filesystem::path& folder);
    PartialFile(const PartialFile&) = delete;
    PartialFile& operator=(const PartialFile&) = delete;
    /// Removes it, unless it was published.
    ~PartialFile();

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] uintmax_t size() const { return file_size(path_); }
    void publish(const std::filesystem::path& destination);
    /// The same, but it also outlasts a power cut.
    void publish_durably(const std::filesystem::path& destination);

private:
    std::filesystem::path path_;
    int descriptor_ = -1;
};

void write_all(int descriptor, std::string_view bytes);

/// Removes the partial files of processes that have died. Those of living ones are locked.
void remove_abandoned_files(const std::filesystem::path& folder);

}  // namespace assay
