import Runner.Commitments
import Runner.Read

/-! The specification as one side of a differential test. `docs/testing.md` has the protocol. -/
namespace Runner
open Evm Lean

instance : Read AccessEntry where
  read json := return { address := ← fieldOr json "address" 0, keys := ← fieldOr json "keys" [] }

instance : Read Authorization where
  read json := do
    let authority ← field? json "authority"
    return {
      chainId := ← fieldOr json "chainId" 0, delegate := ← fieldOr json "delegate" 0
      nonce := ← fieldOr json "nonce" 0, isSigned := authority.isSome
      authority := authority.getD 0 }

instance : Read Transaction where
  read json := do
    let chainId ← field? json "chainId"
    let to ← field? json "to"
    return {
      type := ← fieldOr json "type" 0
      hasChainId := chainId.isSome, chainId := chainId.getD 0
      sender := ← fieldOr json "sender" 0
      nonce := ← fieldOr json "nonce" 0
      gas := ← fieldOr json "gas" 0
      maxFeePerGas := ← fieldOr json "maxFee" 0
      maxPriorityFeePerGas := ← fieldOr json "priorityFee" 0
      isCreation := to.isNone, to := to.getD 0
      value := ← fieldOr json "value" 0
      data := ← fieldOr json "data" Bytes.empty
      accessList := ← fieldOr json "accessList" []
      maxFeePerBlobGas := ← fieldOr json "maxBlobFee" 0
      blobHashes := ← fieldOr json "blobHashes" []
      authorizations := ← fieldOr json "authorizations" [] }

instance : Read Withdrawal where
  read json := return {
    index := 0, validatorIndex := 0
    address := ← fieldOr json "address" 0, gwei := ← fieldOr json "gwei" 0 }

def mainnetChainId : Word := 1
def mainnetDepositContract : Address := 0x00000000219ab540356cbb839cbe05303d7705fa

def checkLimits (rules : Rules) (header : Header) (ommers : List Header) (size daoBlock : Nat) :
    Exec Unit := do
  let verdicts := [allowsOmmerCount ommers, allowsBlockSize rules size,
    allowsExtraData daoBlock header] ++ ommers.map (allowsOmmerAge header)
  -- The reply does not say why a block is invalid, so any exit will do.
  require (← verdicts.allM id) .unexpectedOmmers

/-- What a request asks for: a check of the header, a whole block, or transactions alone. -/
def actionOf (rules : Rules) (request : Json) : Except String (Exec Unit) := do
  let header ← field request "header"
  if let some parent ← field? request "parent" then
    return validateHeader rules (← field request "parentFork") header parent
  if let some limits ← field? request "limits" then
    return checkLimits rules header (← fieldOr limits "ommers" []) (← fieldOr limits "size" 0)
      (← fieldOr limits "daoBlock" 0)
  let transactions ← fieldOr request "transactions" []
  if let some body ← field? request "body" then
    return applyBody mainnetChainId mainnetDepositContract (← fieldOr body "isDao" false) header
      transactions (← fieldOr body "ommers" []) (← fieldOr body "withdrawals" [])
  return do
    enterBlock mainnetChainId header
    for tx in transactions do try processTransaction tx catch _ => pure ()

def describe (context : Context) : String :=
  let output := context.blockOutput
  let receipts := output.receipts.toList.map fun receipt =>
    s!"\{\"succeeded\":{receipt.outcome == .success},\"gas\":{receipt.cumulativeGasUsed}," ++
    s!"\"logs\":\"{toHex (logsHash receipt.logs)}\"}"
  let requests := [0, 1, 2].map fun type => s!"\"{toHex (output.requests.getD type Bytes.empty)}\""
  s!"\{\"receipts\":[{",".intercalate receipts}],\"blobGas\":{output.blobGasUsed}," ++
  s!"\"requests\":[{",".intercalate requests}]," ++
  s!"\"root\":\"{toHex (stateRoot context.world.accounts)}\"}"

def replyTo (line : String) : Except String String := do
  let request ← Json.parse line
  let rules ← field request "fork"
  match (← actionOf rules request) (machineOf rules (← fieldOr request "accounts" {})) with
  | .ok () machine => return describe machine.context
  | .error _ _ => return "\"invalid\""

def serve : IO Unit := do
  let input ← IO.getStdin
  let output ← IO.getStdout
  repeat
    let line ← input.getLine
    if line.isEmpty then break
    output.putStrLn (← IO.ofExcept (replyTo line))
    output.flush

end Runner
