#include "check/search/coverage.hpp"

#include <algorithm>

#include "project/source_map.hpp"

namespace assay::check {
namespace {

void add_to(std::vector<uint64_t>& sums, std::span<const uint64_t> counts) {
    sums.resize(std::max(sums.size(), counts.size()));
    for (size_t pc = 0; pc < counts.size(); ++pc) sums[pc] += counts[pc];
}

std::vector<size_t> line_starts(std::string_view text) {
    std::vector<size_t> starts{0};
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\n') starts.push_back(i + 1);
    }
    return starts;
}

}  // namespace

void Coverage::add(ByteView code, std::span<const uint64_t> counts) {
    const std::scoped_lock lock(mutex_);
    add_to(counts_[to_bytes(code)], counts);
}

LineCounts Coverage::lines(const project::Project& project) const {
    std::map<const project::Code*, std::vector<uint64_t>> compiled;
    for (const project::Contract& contract : project.contracts) {
        const auto role = project.sources[contract.definition.source].role;
        if (role == project::Source::Role::dependency) continue;
        compiled[&contract.creation];
        compiled[&contract.runtime];
    }
    for (const auto& [code, counts] : counts_) {
        if (const auto* deployed = project.find_by_runtime_code(code)) {
            add_to(compiled[&deployed->runtime], counts);
        } else if (const auto* created = project.find_by_creation_code(code)) {
            add_to(compiled[&created->creation], counts);
        }
    }
    std::vector<std::vector<size_t>> starts;
    starts.reserve(project.sources.size());
    for (const project::Source& source : project.sources)
        starts.push_back(line_starts(source.text));

    LineCounts lines;
    for (const auto& [code, counts] : compiled) {
        const project::SourceMap map(*code);
        for (size_t pc = 0; pc < code->bytes.size(); ++pc) {
            const auto range = map.at(pc);
            if (!range) continue;
            const project::Source& source = project.sources[range->source];
            if (source.role == project::Source::Role::dependency) continue;
            const std::vector<size_t>& offsets = starts[range->source];
            const auto line = std::ranges::upper_bound(offsets, range->offset) - offsets.begin();
            uint64_t& count = lines[source.path][line];
            count = std::max(count, pc < counts.size() ? counts[pc] : 0);
        }
    }
    return lines;
}

}  // namespace assay::check
