import Evm.Primitive.Frame

/-! Jump destinations may be found as late, and only as far, as a jump needs. -/
namespace Proofs
open Evm

theorem foldl_loop {β : Type} (visit : β → UInt8 → β) (bytes : ByteArray) (left place : Nat)
    (state : β) (total : left + place = bytes.size) :
    ByteArray.foldlM.loop (m := Id) (fun state byte => pure (visit state byte)) bytes bytes.size
      (Nat.le_refl _) left place state = (bytes.data.toList.drop place).foldl visit state := by
  have size : bytes.data.toList.length = bytes.size := Array.length_toList
  induction left generalizing place state with
  | zero =>
    rw [List.drop_of_length_le (by omega), ByteArray.foldlM.loop]
    split <;> rfl
  | succ left ofRest =>
    rw [ByteArray.foldlM.loop, dif_pos (by omega), List.drop_eq_getElem_cons (by omega)]
    exact ofRest _ _ (by omega)

theorem foldl_bytes {β : Type} (visit : β → UInt8 → β) (state : β) (bytes : ByteArray) :
    bytes.foldl visit state = bytes.data.toList.foldl visit state := by
  rw [ByteArray.foldl, ByteArray.foldlM, dif_pos (Nat.le_refl _)]
  exact foldl_loop visit bytes _ 0 state rfl

/-- A scan that adds one answer for each byte keeps the answers that it has. -/
theorem scan_grows {σ : Type} (visit : Array Bool × σ → UInt8 → Array Bool × σ)
    (adds : ∀ state byte, ∃ answer, (visit state byte).1 = state.1.push answer)
    (bytes : List UInt8) (state : Array Bool × σ) :
    ∃ more : Array Bool,
      (bytes.foldl visit state).1 = state.1 ++ more ∧ more.size = bytes.length := by
  induction bytes generalizing state with
  | nil => exact ⟨#[], by simp⟩
  | cons byte _ ofRest =>
    obtain ⟨answer, added⟩ := adds state byte
    obtain ⟨more, grown, size⟩ := ofRest (visit state byte)
    exact ⟨#[answer] ++ more, by simp [grown, added], by simp [size]; omega⟩

theorem scan_prefix {σ : Type} (visit : Array Bool × σ → UInt8 → Array Bool × σ) (start : σ)
    (adds : ∀ state byte, ∃ answer, (visit state byte).1 = state.1.push answer)
    (scanned later : Bytes) (pc : Nat) (inside : pc < scanned.size) :
    ((scanned ++ later).foldl visit (#[], start)).1[pc]? =
      (scanned.foldl visit (#[], start)).1[pc]? := by
  simp only [foldl_bytes, ByteArray.data_append, Array.toList_append, List.foldl_append]
  obtain ⟨first, found, size⟩ := scan_grows visit adds scanned.data.toList (#[], start)
  obtain ⟨_, grown, _⟩ := scan_grows visit adds later.data.toList
    (scanned.data.toList.foldl visit (#[], start))
  rw [grown, Array.getElem?_append_left (by rw [found, Array.empty_append, size]; exact inside)]

theorem destinations_prefix (scanned later : Bytes) (pc : Nat) (inside : pc < scanned.size) :
    (findJumpDestinations (scanned ++ later))[pc]? = (findJumpDestinations scanned)[pc]? := by
  refine scan_prefix _ _ (fun ⟨found, dataLeft⟩ byte => ?_) scanned later pc inside
  dsimp only
  split <;> exact ⟨_, rfl⟩

end Proofs
