#include "chain/archive/sequence.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace assay::chain {

ArchiveSequence::ArchiveSequence(std::span<const std::filesystem::path> files)
    : range_{BlockRange::open, 0} {
    for (const std::filesystem::path& path : files) {
        const BlockRange range = open_archive(path)->range();
        files_.emplace_back(path, range);
        range_ = {std::min(range_.first, range.first), std::max(range_.last, range.last)};
    }
    std::ranges::stable_sort(files_, {}, [](const File& file) { return file.range.first; });
}

void ArchiveSequence::select(uint64_t first, uint64_t last) {
    selected_ = {first, last};
    while (next_file_ + 1 < files_.size() && files_[next_file_].range.last < first) ++next_file_;
    read_ahead();
}

void ArchiveSequence::read_ahead() {
    const bool was_last = ahead_ && ahead_->block.number >= selected_.last;
    ahead_.reset();
    try {
        while (!was_last && !ahead_ && (open_ || next_file_ < files_.size())) {
            if (!open_) {
                open_ = open_archive(files_[next_file_++].path);
                open_->skip_to(selected_.first);
            }
            if (std::optional<ArchivedBlock> block = open_->next()) {
                ahead_.emplace(*std::move(block), files_[next_file_ - 1].path.string());
            } else {
                open_.reset();
            }
        }
    } catch (const InputError& error) {
        damage_ = error.what();
    }
}

std::vector<ArchiveSequence::Entry> ArchiveSequence::take(size_t bytes) {
    if (damage_) throw InputError(*damage_);
    std::vector<Entry> taken;
    for (size_t size = 0; ahead_ && size < bytes; read_ahead()) {
        size += ahead_->block.encoded.size() + ahead_->block.receipts.size();
        // Its number stays behind, for `read_ahead`.
        taken.push_back({{ahead_->block.number, std::move(ahead_->block.encoded),
                          std::move(ahead_->block.receipts)},
                         std::move(ahead_->source)});
    }
    return taken;
}

}  // namespace assay::chain
