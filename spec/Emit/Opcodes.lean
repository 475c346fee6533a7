import Emit.Text
import Ir.Programs
import Ir.Shape

/-! The opcode table, and the ways to reach a handler from an opcode. -/
namespace Emit
open Ir Std Evm

/-- Each instruction with the origin and IR of its handler, by opcode. -/
def sortedHandlers : List (Instruction × Origin × Program [] .unit) :=
  (Evm.instructions.zip handlers).mergeSort (·.1.opcode ≤ ·.1.opcode)

def opcodeInfo : String := "\
/// What a caller must know of an instruction to check the stack and charge base gas for it.
struct OpcodeInfo {
    /// Empty where no fork has the opcode.
    std::string_view name;
    Fork since = Fork::frontier;
    uint8_t immediate_size = 0;
    uint16_t base_gas = 0;
    /// The least height of the stack at which it does not underflow.
    uint8_t stack_need = 0;
    /// How far above its first height the stack gets.
    uint8_t stack_growth = 0;
    /// Leaves out the result of a call or creation, which resume_caller pushes.
    int8_t stack_change = 0;
    /// It jumps, reads the gas left or always exits, so nothing after it may be paid for early.
    bool ends_block = true;

    [[nodiscard]] constexpr bool exists_in(Fork fork) const {
        return !name.empty() && since <= fork;
    }
};"

def opcodesHeader : String :=
  let row : Instruction × Origin × Program [] .unit → Format := fun (instruction, _, body) =>
    let shape := body.shape
    format s!"table[{hex instruction.opcode}] = \{\"{instruction.name}\", \
      {enumerator .fork instruction.since}, {instruction.immediateSize}, {shape.baseGas}, \
      {shape.stackNeed}, {shape.stackGrowth}, {shape.stackChange}, {shape.endsBlock}};"
  let enumerators := sortedHandlers.map fun (instruction, _) =>
    format s!"{instruction.name} = {hex instruction.opcode},"
  headerFile "spec/Evm/Opcodes.lean" ["array", "cstddef", "cstdint", "string_view"]
    ["generated/rules.hpp"] [
    s!"inline constexpr size_t stack_limit = {stackLimit};",
    "namespace op {\n" ++ block "enum Opcode : uint8_t" enumerators ++ ";\n}  // namespace op",
    opcodeInfo,
    block "inline constexpr std::array<OpcodeInfo, 256> opcode_table = []"
      (.text "std::array<OpcodeInfo, 256> table;" :: sortedHandlers.map row ++
        [.text "return table;"]) ++ "();"]

def executeHeader : String :=
  let includes := (handlers.map (s!"generated/{headerOf ·.1.module}")).eraseDups.mergeSort
  let arms (arm : String → String → String) := sortedHandlers.map fun (instruction, origin, _) =>
    format (arm s!"op::{instruction.name}" s!"return {shortName origin}(d);")
  let fallback : Format := "return op_invalid(d);"
  headerFile "spec/Evm/Opcodes.lean" ["cstdint"] (includes ++ ["generated/opcodes.hpp"]) [
    "/// Runs the handler of an opcode that is known when compiling.\n\
      template <uint8_t Opcode, class D>\n" ++
      block "Exit execute(D& d)"
        (arms (s!"if constexpr (Opcode == {·}) {·}") ++ [fallback]),
    "/// Runs the handler of any opcode.\ntemplate <class D>\n" ++
      block "Exit execute(D& d, uint8_t opcode)"
        [block "switch (opcode)" (arms (s!"case {·}: {·}") ++ ["default: " ++ fallback])]]

end Emit
