#include "chain/replay/replay.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "chain/replay/conflicts.hpp"
#include "chain/replay/replay_block.hpp"

namespace assay::chain {
namespace {

namespace fs = std::filesystem;

std::optional<Witness> find_witness(const fs::path& folder, const fs::path& block_file,
                                    uint64_t number) {
    const std::string stem = std::to_string(number);
    for (const fs::path& name :
         {fs::path(stem + ".json.zst"), fs::path(stem + ".json"), block_file.filename()}) {
        std::error_code error;
        // A witness that is there but unreadable is an error, not a check to leave out.
        if (fs::symlink_status(folder / name, error).type() != fs::file_type::not_found) {
            return read_witness(folder / name);
        }
    }
    return std::nullopt;
}

BlockResult replay_file(evm::Evm& evm, const fs::path& path, const ReplayOptions& options) {
    BlockFile file = read_block_file(path);
    std::optional<Witness> witness;
    if (options.witnesses) {
        witness = find_witness(*options.witnesses, path, file.block.header.number.value);
    }
    std::optional<ConflictGraph> conflicts;
    if (options.finds_conflicts) conflicts = find_conflicts(file, options.schedule);
    BlockResult result =
        replay_block(evm, std::move(file), witness ? &*witness : nullptr, options.schedule);
    result.source = path.string();
    result.conflicts = std::move(conflicts);
    return result;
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

}  // namespace

ReplayResult replay_files(std::span<const fs::path> files, const ReplayOptions& options) {
    if (std::error_code error; options.witnesses && !fs::is_directory(*options.witnesses, error)) {
        throw InputError(options.witnesses->string() + ": no such folder");
    }
    const auto start = std::chrono::steady_clock::now();
    ReplayResult result{.blocks = std::vector<BlockResult>(files.size())};
    std::mutex observer;
    const std::vector<size_t> order = largest_first(files);
    for_each_in_parallel<evm::Evm>(files.size(), options.jobs, [&](evm::Evm& evm, size_t turn) {
        if (options.is_parallel && !evm.is_parallel()) {
            const unsigned threads = std::max<size_t>(2, options.jobs / files.size());
            evm.set_parallelism(evm::Parallelism{.threads = threads});
        }
        const size_t index = order[turn];
        result.blocks[index] = replay_file(evm, files[index], options);
        const std::scoped_lock lock(observer);
        if (options.on_block) options.on_block(result.blocks[index]);
    });
    std::ranges::stable_sort(result.blocks, {}, &BlockResult::number);
    result.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

}  // namespace assay::chain
