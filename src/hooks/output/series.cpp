#include "hooks/output/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace assay::hooks {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view remedy = "choose another folder with --out, or pass --overwrite";

std::optional<uint64_t> last_in_common(const Chunk& chunk,
                                       std::span<const chain::BlockRange> offered) {
    std::optional<uint64_t> last;
    for (const chain::BlockRange& held : chunk.blocks) {
        const auto past =
            std::ranges::upper_bound(offered, held.last, {}, &chain::BlockRange::first);
        if (past == offered.begin() || std::prev(past)->last < held.first) continue;
        last = std::min(held.last, std::prev(past)->last);
    }
    return last;
}

void remove_chunk(const fs::path& file) {
    fs::remove(file);
    fs::remove(manifest_of(file));
}

}  // namespace

Series::Series(const OutputOptions& output, std::string dataset, std::string options,
               std::vector<Field> fields)
    : output_(output),
      format_(find_format(output.format)),
      options_(std::move(options)),
      layout_{std::move(fields),
              {{"assay.version", std::to_string(format_version)},
               {"assay.dataset", dataset},
               {"assay.options", options_}}},
      totals_{std::move(dataset)} {}

template <typename Action>
void Series::writing(const Action& action) const {
    const auto fail = [&](std::string_view cause) {
        throw InputError(fmt::format("{}: cannot write {}: {}", output_.folder.string(),
                                     totals_.dataset, cause));
    };
    try {
        action();
    } catch (const InputError&) {
        throw;
    } catch (const std::system_error& error) {
        fail(error.code().message());
    } catch (const std::runtime_error& error) {
        fail(error.what());
    }
}

std::optional<Chunk> Series::review(const fs::path& file,
                                    std::span<const chain::BlockRange> offered) const {
    std::optional<Chunk> chunk = read_manifest(file);
    std::error_code is_gone;
    const uintmax_t size = fs::file_size(file, is_gone);
    if (is_gone) return std::nullopt;
    const bool is_alike = chunk && chunk->version == format_version && chunk->options == options_;
    if (!is_alike && !output_.overwrites) {
        std::string how = "by another program, or has lost its manifest";
        if (chunk && chunk->version != format_version) {
            how = fmt::format("in version {} of the format", chunk->version);
        } else if (chunk) {
            how = fmt::format("with other options ({})",
                              chunk->options.empty() ? "none" : chunk->options);
        }
        throw InputError(fmt::format("{} was made {}; {}", file.string(), how, remedy));
    }
    if (is_alike && !last_in_common(*chunk, offered)) return chunk;
    if (is_alike && !output_.overwrites && size == chunk->bytes) return chunk;
    remove_chunk(file);
    return std::nullopt;
}

std::optional<uint64_t> Series::begin(std::span<const chain::BlockRange> offered) {
    std::optional<uint64_t> last;
    writing([&] {
        fs::create_directories(bookkeeping_of(output_.folder));
        remove_abandoned_files(bookkeeping_of(output_.folder));
        for (const fs::directory_entry& entry : fs::directory_iterator(output_.folder)) {
            const fs::path& file = entry.path();
            if (!is_chunk_name(file.filename().string(), totals_.dataset, format_.extension)) {
                continue;
            }
            const std::optional<Chunk> chunk = review(file, offered);
            if (!chunk) continue;
            note(file, *chunk);
            const std::optional<uint64_t> common = last_in_common(*chunk, offered);
            if (common) ++totals_.kept_files;
            last = std::max(last, common);
        }
    });
    return last;
}

void Series::note(const fs::path& file, const Chunk& chunk) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [first, last] : chunk.blocks) held_[last] = {first, file};
}

std::optional<fs::path> Series::find(chain::BlockRange range) const {
    const std::scoped_lock lock(mutex_);
    const auto run = held_.lower_bound(range.first);
    if (run == held_.end() || run->second.first > range.last) return std::nullopt;
    return run->second.file;
}

bool Series::holds(uint64_t number) const { return find({number, number}).has_value(); }

void Series::check_same_chain(const chain::BlockResult& block) const {
    const std::optional<fs::path> file = find({block.number, block.number});
    const std::optional<Chunk> chunk = file ? read_manifest(*file) : std::nullopt;
    if (!chunk || chunk->has_hash(block.number, block.hash)) return;
    throw InputError(
        fmt::format("{} holds a different block {}, from another chain or from before a "
                    "reorganisation; {}",
                    file->string(), block.number, remedy));
}

void Series::add(const chain::BlockResult& block, const Word& chain_id, const Table& rows) {
    if (open_) {
        const uint64_t last = open_->chunk.blocks.back().last;
        if (block.number <= last || find({last, block.number})) close();
    }
    if (holds(block.number)) {
        check_same_chain(block);
        return;
    }
    writing([&] {
        // A file that took only part of a block must never be published.
        std::unique_ptr<OpenChunk> open = std::move(open_);
        if (!open) {
            open = std::make_unique<OpenChunk>(bookkeeping_of(output_.folder));
            format_.make_writer(layout_, open->file.descriptor(), open->writer);
            open->chunk.options = options_;
            open->chain_id = chain_id;
        }
        open->writer->write(rows);
        open->chunk.add(block.number, block.hash);
        open->chunk.states.emplace(name_of(block.state));
        open->chunk.rows += row_count(rows);
        open_ = std::move(open);
    });
    const uint64_t size = output_.chunk_blocks;
    if ((block.number + 1) % size == 0 || open_->chunk.block_count() == size) close();
}

void Series::close() {
    const std::unique_ptr<OpenChunk> open = std::move(open_);
    if (!open) return;
    Chunk& chunk = open->chunk;
    const fs::path file =
        output_.folder / chunk_name(open->chain_id, totals_.dataset, chunk, format_.extension);
    writing([&] {
        open->writer->finish();
        chunk.bytes = open->file.size();
        PartialFile manifest(bookkeeping_of(output_.folder));
        write_all(manifest.descriptor(), manifest_text(chunk));
        manifest.publish_durably(manifest_of(file));
        open->file.publish_durably(file);
    });
    note(file, chunk);
    ++totals_.files;
    totals_.rows += chunk.rows;
}

void Series::retract(uint64_t first) {
    close();
    uint64_t first_lost = first;
    while (const std::optional<fs::path> file = find({.first = first})) {
        writing([&] { remove_chunk(*file); });
        const std::scoped_lock lock(mutex_);
        std::erase_if(held_, [&](const auto& run) {
            if (run.second.file == *file) first_lost = std::min(first_lost, run.second.first);
            return run.second.file == *file;
        });
    }
    if (first_lost == first) return;
    throw InputError(
        fmt::format("withdrawing block {} removed a file of {} that began at block {}; "
                    "replay from there again",
                    first, totals_.dataset, first_lost));
}

}  // namespace assay::hooks
