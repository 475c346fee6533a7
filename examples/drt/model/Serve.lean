import Lean.Data.Json
import Ledger

/-! Answers each line of JSON with the balances that the model leaves. -/
open Lean

deriving instance FromJson for Transfer

structure Request where
  balances : List Nat
  transfers : List Transfer
  deriving FromJson

def main : IO Unit := do
  let input ← IO.getStdin
  let output ← IO.getStdout
  repeat
    let line ← input.getLine
    if line.isEmpty then break
    let request : Request ← IO.ofExcept (Json.parse line >>= fromJson?)
    output.putStrLn (toJson (settle request.balances request.transfers)).compress
    output.flush
