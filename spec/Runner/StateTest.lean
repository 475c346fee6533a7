import Runner.Commitments
import Runner.Read
import Runner.Signed

/-! Ethereum's state tests: one transaction on a given state, with the root that it must leave. -/
namespace Runner
open Evm Lean System

structure StateTest where
  chainId : Word
  header : Header
  pre : Accounts
  transaction : Json

def readEnvironment (env : Json) : Except String Header := do
  let difficulty ← fieldOr env "currentDifficulty" 0
  let blank : Header ← Read.read (.obj {})
  return { blank with
    difficulty
    coinbase := ← field env "currentCoinbase"
    number := ← field env "currentNumber"
    timestamp := ← field env "currentTimestamp"
    gasLimit := ← field env "currentGasLimit"
    prevRandao := ← fieldOr env "currentRandom" difficulty
    baseFee := ← fieldOr env "currentBaseFee" 0
    excessBlobGas := ← fieldOr env "currentExcessBlobGas" 0 }

instance : Read StateTest where
  read json := return {
    chainId := ← fieldOr (← fieldOr json "config" (Json.obj {})) "chainid" 1
    header := ← within "env" (readEnvironment (← field json "env"))
    pre := ← field json "pre"
    transaction := ← field json "transaction" }

/-- The oldest vectors give a legacy transaction by its fields and its key. -/
def readUnsigned (json indexes : Json) : Except String Transaction := do
  let variant {α : Type} [Read α] (key index : String) : Except String α :=
    within key do Read.read (← (← field json key : Json).getArrVal? (← field indexes index))
  let price ← field json "gasPrice"
  let key : Word ← field json "secretKey"
  let some sender := addressIn (Native.addressOfKey (Bytes.ofWord key 32))
    | throw "secretKey is no private key"
  return { blankTransaction with
    sender, nonce := ← field json "nonce", maxFeePerGas := price, maxPriorityFeePerGas := price
    isCreation := (← field json "to") == "", to := ← field json "to"
    gas := ← variant "gasLimit" "gas", value := ← variant "value" "value"
    data := ← variant "data" "data" }

/--
The older generator pays a reward of zero even after a rejection, which before EIP-161 creates the
coinbase. The newer one does not, and is told apart by how it names exceptions.
-/
def createsCoinbase (rules : Rules) (exception : Option String) : Bool :=
  !rules.clearsEmptyAccounts && !exception.any (·.startsWith "TransactionException")

/-- Runs one entry of `post`, and throws what is wrong with the outcome. -/
def StateTest.check (test : StateTest) (fork : String) (entry : Json) : Except String Unit := do
  let rules : Rules ← Read.read (.str fork)
  let exception : Option String ← field? entry "expectException"
  let signed : Option Bytes ← field? entry "txbytes"
  let transaction ← match signed with
    | some bytes => pure (decodeTransaction rules bytes)
    | none => some <$> readUnsigned test.transaction (← field entry "indexes")
  let action : Exec (Option String) := do
    enterBlock test.chainId test.header
    let rejection ← match transaction with
      | some tx => try processTransaction tx; pure none catch exit => pure (some (reprStr exit))
      | none => pure (some "its encoding or signature is invalid")
    when (rejection.isSome && createsCoinbase rules exception) (touch test.header.coinbase)
    return rejection
  let .ok rejection machine := action (machineOf rules test.pre) | throw "the block is invalid"
  match rejection, exception with
  | none, some reason => throw s!"the transaction was accepted; expected {reason}"
  -- The vectors that are unsigned do not mark their invalid transactions either.
  | some reason, none => if signed.isSome then throw s!"the transaction was rejected: {reason}"
  | _, _ => pure ()
  let expect (what key : String) (found : Bytes) : Except String Unit := do
    let expected : Bytes ← field entry key
    if found != expected then throw s!"the {what} is {toHex found}; expected {toHex expected}"
  expect "state root" "hash" (stateRoot machine.context.world.accounts)
  expect "logs hash" "logs" (logsHash (machine.context.blockOutput.receipts.flatMap (·.logs)))

structure Tally where
  passed : Nat := 0
  failures : Array String := #[]

def runFile (path : FilePath) (text : String) (tally : Tally) : Except String Tally := do
  let mut tally := tally
  for (name, json) in ← (← Json.parse text).getObj? do
    let test : StateTest ← within name (Read.read json)
    for (fork, entries) in ← within name (field json "post" >>= Json.getObj?) do
      for (entry, index) in (← within name entries.getArr?).zipIdx do
        tally := match test.check fork entry with
          | .ok () => { tally with passed := tally.passed + 1 }
          | .error cause =>
            let failure := s!"{path}: {name} {fork} {index}: {cause}"
            { tally with failures := tally.failures.push failure }
  return tally

structure Selection where
  paths : Array FilePath := #[]
  /-- Only one file in this many, by the order of their paths. -/
  every : Nat := 1
  /-- No file whose path holds one of these. -/
  skip : List String := []
  failFast : Bool := false

def Selection.files (selection : Selection) : IO (Array FilePath) := do
  let found ← selection.paths.flatMapM fun path => do
    if ← path.isDir then return (← path.walkDir).filter (·.extension == some "json")
    else return #[path]
  let kept := found.filter fun path => !selection.skip.any (path.toString.contains ·)
  return (kept.qsort (·.toString < ·.toString)).zipIdx.filterMap fun (path, index) =>
    if index % selection.every == 0 then some path else none

/-- Prints each case that fails, then the totals. -/
def runStateTests (selection : Selection) : IO UInt32 := do
  let mut tally : Tally := {}
  for path in ← selection.files do
    tally ← IO.ofExcept (within path.toString (runFile path (← IO.FS.readFile path) tally))
    if selection.failFast && !tally.failures.isEmpty then break
  if tally.passed + tally.failures.size == 0 then throw (IO.userError "no state test was found")
  tally.failures.forM IO.println
  IO.println s!"{tally.passed} passed, {tally.failures.size} failed"
  return if tally.failures.isEmpty then 0 else 1

end Runner
