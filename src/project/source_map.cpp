#include "project/source_map.hpp"

#include <array>
#include <charconv>

#include "project/instructions.hpp"

namespace assay::project {
namespace {

/// Takes the text up to the first separator, and the separator, off the front of `rest`.
std::string_view take_until(std::string_view& rest, char separator) {
    const std::string_view taken = rest.substr(0, rest.find(separator));
    rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
    return taken;
}

}  // namespace

size_t instruction_size(uint8_t opcode) {
    constexpr uint8_t push0 = 0x5f;
    return opcode > push0 && opcode <= push0 + 32 ? 1 + opcode - push0 : 1;
}

// The map has an entry "offset:length:file:jump:..." for each instruction, and ';' between entries.
// A field that is empty or missing is the same as in the entry before.
std::vector<Instruction> instructions_of(const Code& code) {
    std::vector<Instruction> instructions;
    if (code.source_map.empty()) return instructions;
    const std::string terminated = code.source_map + ";";
    std::string_view rest = terminated;
    std::array<int64_t, 3> fields{-1, -1, -1};
    const auto& [offset, length, file] = fields;
    std::string_view jump;
    for (size_t pc = 0; pc < code.bytes.size() && !rest.empty();) {
        std::string_view entry = take_until(rest, ';');
        for (int64_t& field : fields) {
            const std::string_view digits = take_until(entry, ':');
            std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), field);
        }
        if (const std::string_view kind = take_until(entry, ':'); !kind.empty()) jump = kind;
        const size_t size = std::min(instruction_size(code.bytes[pc]), code.bytes.size() - pc);
        Instruction& added = instructions.emplace_back(
            pc, code.bytes[pc], ByteView(code.bytes).subspan(pc + 1, size - 1), std::nullopt,
            jump == "i", jump == "o");
        const auto source = code.source_numbers.find(file);
        if (source != code.source_numbers.end() && offset >= 0 && length >= 0) {
            added.range = {source->second, static_cast<uint32_t>(offset),
                           static_cast<uint32_t>(length)};
        }
        pc += size;
    }
    return instructions;
}

SourceMap::SourceMap(const Code& code) : ranges_(code.bytes.size()) {
    for (const Instruction& instruction : instructions_of(code)) {
        ranges_[instruction.pc] = instruction.range;
    }
}

}  // namespace assay::project
