#include "chain/replay/replay.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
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
    BlockResult result =
        replay_block(evm, std::move(file), witness ? &*witness : nullptr, options.schedule);
    result.source = path.string();
    return result;
}

}  // namespace

ReplayResult replay_files(std::span<const fs::path> files, const ReplayOptions& options) {
    if (std::error_code error; options.witnesses && !fs::is_directory(*options.witnesses, error)) {
        throw InputError(options.witnesses->string() + ": no such folder");
    }
    const auto start = std::chrono::steady_clock::now();
    ReplayResult result{.blocks = std::vector<BlockResult>(files.size())};
    std::mutex observer;
    for_each_in_parallel<evm::Evm>(files.size(), options.jobs, [&](evm::Evm& evm, size_t index) {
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
