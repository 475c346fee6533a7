#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <functional>
#include <map>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/in_order.hpp"
#include "chain/replay/conflicts.hpp"
#include "chain/replay/replay.hpp"
#include "chain/replay/replay_block.hpp"

namespace assay::chain {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> find_witness(const fs::path& folder, const fs::path& block_file,
                                     uint64_t number) {
    const std::string stem = std::to_string(number);
    for (const fs::path& name :
         {fs::path(stem + ".json.zst"), fs::path(stem + ".json"), block_file.filename()}) {
        std::error_code error;
        // A witness that is there but unreadable is an error, not a check to leave out.
        if (fs::symlink_status(folder / name, error).type() != fs::file_type::not_found) {
            return folder / name;
        }
    }
    return std::nullopt;
}

/// The indices of the files, so that no thread is left with a long one at the end.
std::vector<size_t> largest_first(std::span<const fs::path> files) {
    std::vector<uintmax_t> sizes;
    // One that cannot be read counts as the largest, and so fails at once.
    std::error_code error;
    for (const fs::path& file : files) sizes.push_back(fs::file_size(file, error));
    std::vector<size_t> order(files.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](size_t index) { return sizes[index]; });
    return order;
}

std::optional<uint64_t> number_in_name(const fs::path& path) {
    const std::string name = path.filename().string();
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    return error == std::errc{} && *end == '.' ? std::optional(number) : std::nullopt;
}

/// Files that are named after their numbers need not be opened for this.
std::map<uint64_t, fs::path> by_number(std::span<const fs::path> files) {
    const auto number_inside = [](const fs::path& file) {
        return read_block_file(file).block.header.number.value;
    };
    const bool are_named =
        std::ranges::all_of(
            files, [](const fs::path& file) { return number_in_name(file).has_value(); }) &&
        !files.empty() && number_in_name(files[0]) == number_inside(files[0]);
    std::map<uint64_t, fs::path> numbered;
    for (const fs::path& file : files) {
        const auto [entry, is_new] =
            numbered.emplace(are_named ? *number_in_name(file) : number_inside(file), file);
        if (is_new) continue;
        throw InputError(fmt::format("{} and {} both hold block {}", entry->second.string(),
                                     file.string(), entry->first));
    }
    return numbered;
}

class FileReplay {
public:
    explicit FileReplay(const ReplayOptions& options) : options_(options), log_(options) {}

    ReplayResult run(std::span<const fs::path> files) {
        const BlockRange& range = options_.blocks;
        if (options_.observer != nullptr || range.first > 0 || range.last != BlockRange::open) {
            run_in_order(by_number(files));
        } else {
            run_in_any_order(files);
        }
        return log_.finish();
    }

private:
    void run_in_any_order(std::span<const fs::path> files) {
        const std::vector<size_t> order = largest_first(files);
        std::mutex mutex;
        for_each_in_parallel<evm::Evm>(
            files.size(), options_.jobs, [&](evm::Evm& evm, size_t turn) {
                const fs::path& path = files[order[turn]];
                Replayed block = replay(evm, path, read_block_file(path), files.size());
                const std::scoped_lock lock(mutex);
                log_.add(std::move(block));
            });
        require_a_witness();
    }

    void run_in_order(const std::map<uint64_t, fs::path>& numbered) {
        std::vector<BlockRange> ranges;
        std::vector<std::pair<uint64_t, fs::path>> files;
        for (const auto& [number, path] : numbered) {
            if (!options_.blocks.contains(number)) continue;
            if (ranges.empty() || ranges.back().last + 1 != number) ranges.emplace_back(number);
            ranges.back().last = number;
            files.emplace_back(number, path);
            if (options_.witnesses && find_witness(*options_.witnesses, path, number))
                has_witness_ = true;
        }
        if (files.empty()) throw InputError("none of the block files lies within --blocks");
        require_a_witness();
        if (options_.observer != nullptr) options_.observer->begin(ranges);
        log_.result().skipped =
            std::erase_if(files, [&](const auto& file) { return !options_.needs(file.first); });
        const auto work = [&](evm::Evm& evm, size_t index) {
            const auto& [number, path] = files[index];
            BlockFile file = read_block_file(path);
            if (const uint64_t inside = file.block.header.number.value; inside != number) {
                throw InputError(fmt::format("{}: despite its name, this holds block {}",
                                             path.string(), inside));
            }
            return replay(evm, path, std::move(file), files.size());
        };
        map_in_order<evm::Evm>(files.size(), options_.jobs, work,
                               [&](Replayed block) { log_.add(std::move(block)); });
    }

    Replayed replay(evm::Evm& evm, const fs::path& path, BlockFile file, size_t file_count) {
        if (options_.is_parallel && !evm.is_parallel()) {
            const unsigned threads = std::max<size_t>(2, options_.jobs / file_count);
            evm.set_parallelism(evm::Parallelism{.threads = threads});
        }
        std::optional<Witness> witness;
        if (options_.witnesses) {
            if (const auto found =
                    find_witness(*options_.witnesses, path, file.block.header.number.value)) {
                witness = read_witness(*found);
                has_witness_ = true;
            }
        }
        std::optional<ConflictGraph> conflicts;
        if (options_.finds_conflicts) conflicts = find_conflicts(file, options_.schedule);
        Replayed block =
            replay_block(evm, std::move(file), witness ? &*witness : nullptr, options_.schedule,
                         {.source = path.string(), .observer = options_.observer});
        block.result.conflicts = std::move(conflicts);
        return block;
    }

    /// The user asked for state roots to be checked, so checking none is no success.
    void require_a_witness() const {
        if (!options_.witnesses || has_witness_) return;
        throw InputError(options_.witnesses->string() +
                         ": holds no witness for any of these blocks; a witness is named "
                         "NUMBER.json, NUMBER.json.zst, or like its block's file");
    }

    const ReplayOptions& options_;
    ReplayLog log_;
    std::atomic<bool> has_witness_ = false;
};

}  // namespace

ReplayResult replay_files(std::span<const fs::path> files, const ReplayOptions& options) {
    if (std::error_code error; options.witnesses && !fs::is_directory(*options.witnesses, error)) {
        throw InputError(options.witnesses->string() + ": no such folder");
    }
    return FileReplay(options).run(files);
}

}  // namespace assay::chain
