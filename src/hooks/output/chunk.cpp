#include "hooks/output/chunk.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "chain/json/json.hpp"
#include "hooks/output/text.hpp"

namespace assay::hooks {
namespace {

namespace fs = std::filesystem;

constexpr size_t mark_size = 4;

chain::BlockRange read_range(const chain::Json& json) {
    return {json["first"].uint64(), json["last"].uint64()};
}

}  // namespace

void Chunk::add(uint64_t number, const Hash& hash) {
    if (blocks.empty() || blocks.back().last + 1 != number) blocks.emplace_back(number);
    blocks.back().last = number;
    append(marks, ByteView{hash}.first(mark_size));
}

size_t Chunk::block_count() const { return marks.size() / mark_size; }

bool Chunk::has_hash(uint64_t number, const Hash& hash) const {
    size_t earlier = 0;
    for (const chain::BlockRange& range : blocks) {
        if (range.first < number) earlier += std::min(range.last + 1, number) - range.first;
    }
    return earlier < block_count() &&
           std::ranges::equal(ByteView{marks}.subspan(earlier * mark_size, mark_size),
                              ByteView{hash}.first(mark_size));
}

fs::path bookkeeping_of(const fs::path& folder) { return folder / ".assay"; }

fs::path manifest_of(const fs::path& file) {
    return bookkeeping_of(file.parent_path()) / (file.filename().string() + ".json");
}

std::string manifest_text(const Chunk& chunk) {
    std::vector<std::string> ranges;
    ranges.reserve(chunk.blocks.size());
    for (const auto& [first, last] : chunk.blocks) {
        ranges.push_back(fmt::format(R"({{"first":{},"last":{}}})", first, last));
    }
    return fmt::format(R"({{"version":{},"options":{},"blocks":[{}],"states":["{}"],)"
                       R"("rows":{},"bytes":{},"hashPrefixes":"{}"}})"
                       "\n",
                       chunk.version, json_string(chunk.options), fmt::join(ranges, ","),
                       fmt::join(chunk.states, R"(",")"), chunk.rows, chunk.bytes,
                       to_hex(chunk.marks));
}

std::optional<Chunk> read_manifest(const fs::path& file) {
    try {
        const chain::JsonFile manifest(manifest_of(file));
        const chain::Json json = manifest.root();
        Chunk chunk{.version = json["version"].uint64()};
        if (chunk.version != format_version) return chunk;
        chunk.options = json["options"].string();
        chunk.blocks = json["blocks"].map(read_range);
        json.read("hashPrefixes", chunk.marks);
        json.read("rows", chunk.rows);
        json.read("bytes", chunk.bytes);
        if (chunk.blocks.empty()) return std::nullopt;
        return chunk;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

std::string chunk_name(const Word& chain_id, std::string_view dataset, const Chunk& chunk,
                       std::string_view extension) {
    const std::string network = chain_id == 1 ? "ethereum" : "network_" + to_decimal(chain_id);
    return fmt::format("{}__{}__{:08}_to_{:08}.{}", network, dataset, chunk.blocks.front().first,
                       chunk.blocks.back().last, extension);
}

bool is_chunk_name(std::string_view name, std::string_view dataset, std::string_view extension) {
    return !name.starts_with('.') && name.contains(fmt::format("__{}__", dataset)) &&
           name.contains("_to_") && name.ends_with(fmt::format(".{}", extension));
}

}  // namespace assay::hooks
