/-! The page that tells the author of a domain what the printed code asks of it. -/
namespace Emit

def contractPage (members : List String) : String := "\
# Printed code

`./dev generate` prints all of this folder but `CMakeLists.txt` from `spec/`. Do not edit it.

Each header holds the definitions of the Lean file of the same name, as templates over a domain `D`.
A function that may exit returns an `Exit`, which is `Exit::none` if it came to its end.

## Running a frame

A domain supplies the loop of `spec/Evm/Step.lean`:

1. After `open_frame`, run `begin_frame`.
2. Unless that exited, run instructions. Before each one, or once for a run of them that ends with
   the first `ends_block`, check that the fork has it, check the stack and charge the base gas, all
   by `opcode_table`; then call `execute`. On `Exit::call` a child is open: go to 1.
3. On `Exit::success`, run `finish_frame`, whose exit, if it has one, replaces the frame's.
4. Run `leave_frame`. At depth 0 the run is over; otherwise run `resume_caller`, and go to 2.

## Types

| Member type of `D` | Lean | Needs |
| --- | --- | --- |
| `Bool` | `Bool` | implicit from `bool`; `!`, `&&`, `\\|\\|` |
| `Nat` | `Nat` | implicit from `Natural`; `+ - * / %`, comparisons, `min`, `max`; never wraps |
| `Word`, `Address` | the same | made by `d.word(Word)` and `d.address(Word)` |
| `Bytes` | `Bytes` | implicit from `Bytes` in a domain that runs transactions |
| `Words` | `List Word` | |
| `Slot` | `Slot` | any handle that stays valid for one instruction |
| `Message`, `TransactionEnvironment`, `BlockEnvironment` | the same | see `domain.hpp` |

A reference or view that a member returns must stay valid until the printed function that asked for
it returns, also across `open_frame` and `close_frame`. A list that is being walked must survive the
loop's body. The views in a `Message` must last as long as its frame. `copy_to_memory` may be given
a view of the memory that it writes.

## Members

`select` never forks, and both of its values have been computed. `branch` says which way this run
goes. The others mean what their namesakes in `spec/Evm/Primitive` do; `add`, `eq`, `ult`, `to_nat`
and the like are those of `BitVec`. `auto` is a list. A domain needs only the members of the
functions that it instantiates.

```
" ++ "\n".intercalate members ++ "
```
"

end Emit
