#include "check/locator.hpp"

namespace assay::check {

const project::SourceMap* Locator::map_of(ByteView code) {
    auto entry = maps_.find(as_text(code));
    if (entry == maps_.end()) {
        entry = maps_.try_emplace(std::string(as_text(code))).first;
        if (const auto* deployed = project_.find_by_runtime_code(code)) {
            entry->second.emplace(deployed->runtime);
        } else if (const auto* created = project_.find_by_creation_code(code)) {
            entry->second.emplace(created->creation);
        }
    }
    return entry->second ? &*entry->second : nullptr;
}

std::optional<SourceLine> Locator::line_at(ByteView code, size_t pc) {
    const project::SourceMap* map = map_of(code);
    const auto range = map == nullptr ? std::nullopt : map->at(pc);
    return range ? std::optional(line_of(*range)) : std::nullopt;
}

SourceLine Locator::line_of(const project::SourceRange& range) const {
    project::Location location = project_.locate(range);
    return {std::move(location.file), location.line, std::move(location.text)};
}

std::string at_place(const std::optional<SourceLine>& line) {
    return line ? " at " + line->file + ":" + std::to_string(line->line) : "";
}

}  // namespace assay::check
