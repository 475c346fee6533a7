import Evm.Instructions.System
import Evm.Precompiles

/-!
The life of a frame around its instructions: `beginFrame`, then `finishFrame` if it succeeded,
`leaveFrame` and `resumeCaller`. EELS: `vm/interpreter.py`, and the second halves of `generic_call`
and `generic_create` in `vm/instructions/system.py`.
-/
namespace Evm

def depthLimit : Nat := 1024
def ripemd160Address : Address := 3

def isCreate (kind : CallKind) : Bool := kind == .create || kind == .create2

/-- The RLP of a number. -/
def encodeNumber (value : Word) : Bytes :=
  let size := byteLength value
  if value != 0 && value < 0x80 then Bytes.ofWord value 1
  else Bytes.concat (Bytes.ofWord (Word.ofNat (0x80 + size)) 1) (Bytes.ofWord value size)

/-- Hashes the RLP of the two. EELS: `utils/address.py`, `compute_contract_address`. -/
def createAddress (creator : Address) (nonce : Nat) : Exec Address := do
  let encodedCreator := Bytes.concat (Bytes.ofWord 0x94 1) (addressBytes creator)
  let items := Bytes.concat encodedCreator (encodeNumber (Word.ofNat nonce))
  let hash ← keccak (Bytes.concat (Bytes.ofWord (Word.ofNat (0xc0 + Bytes.length items)) 1) items)
  return hash.toAddress

/-- EELS: `utils/address.py`, `compute_create2_contract_address`. -/
def create2Address (creator : Address) (salt : Word) (initCode : Bytes) : Exec Address := do
  let codeHash ← keccak initCode
  let markedCreator := Bytes.concat (Bytes.ofWord 0xff 1) (addressBytes creator)
  let saltedCode := Bytes.concat (Bytes.ofWord salt 32) (Bytes.ofWord codeHash 32)
  let hash ← keccak (Bytes.concat markedCreator saltedCode)
  return hash.toAddress

def newAddress (message : Message) (nonce : Nat) : Exec Address :=
  if message.kind == .create2 then create2Address message.caller message.salt message.initCode
  else createAddress message.caller nonce

/-- EELS: `process_create_message`, up to running the code. -/
def beginCreate (message : Message) : Exec Unit := do
  let rules ← getRules
  let nonce ← getNonce message.caller
  require (nonce != maxNonce) .nonceOverflow
  let target ← newAddress message nonce
  setTarget target
  incrementNonce message.caller
  let _ ← accessAccount target
  setCheckpoint
  let targetNonce ← getNonce target
  let targetCodeSize ← getCodeSize target
  let targetHasStorage ← hasStorage target
  require (targetNonce == 0 && targetCodeSize == 0 && !targetHasStorage) .addressCollision
  markCreated target
  when rules.clearsEmptyAccounts (setNonce target 1)
  moveEther message.caller target message.value
  loadInitCode message.initCode

/-- Loads an account's code, or that of its delegate; a precompile as a delegate has none. -/
def loadCallee (address : Address) : Exec Unit := do
  let rules ← getRules
  if rules.delegation then
    let code ← getCode address
    if isDelegation code then loadCode (delegateOf code) else loadCode address
  else
    loadCode address

/-- EELS: `process_message`, and `execute_code` up to its loop. -/
def beginCall (message : Message) : Exec Unit := do
  let rules ← getRules
  touch message.target
  -- The other kinds send nothing, or send it from the target to itself.
  when (message.kind == .call) (moveEther message.caller message.target message.value)
  if isPrecompile rules message.codeAddress then
    runPrecompile message.codeAddress message.data
    throw .success
  else
    loadCallee message.codeAddress

/-- Readies the frame that was just opened. Unless it exits, the frame then runs its code. -/
def beginFrame : Exec Unit := do
  let message ← getMessage
  require (message.depth ≤ depthLimit) .callTooDeep
  -- A system call sends nothing, and witnesses do not cover its caller's account.
  when (message.kind != .delegateCall && message.kind != .staticCall && message.kind != .system) do
    let funds ← getBalance message.caller
    require (message.value ≤ funds) .insufficientBalance
  if isCreate message.kind then beginCreate message else beginCall message

/-- EELS: `process_create_message`, after running the code. -/
def depositCode (target : Address) (code : Bytes) : Exec Unit := do
  let rules ← getRules
  let size := Bytes.length code
  when rules.reservesCodePrefix do
    require (Word.lshr (Bytes.wordAt code 0) 248 != 0xef) .invalidCodePrefix
  when rules.limitsCodeSize (require (size ≤ maxCodeSize) .codeTooLarge)
  let cost := Gas.codeDepositByte * size
  let left ← gasLeft
  when (rules.unpaidCodeFails || cost ≤ left) do
    charge cost
    setCode target code

/-- The last step of a frame that succeeded. If it exits, the frame has failed after all. -/
def finishFrame : Exec Unit := do
  let message ← getMessage
  when (isCreate message.kind) do
    let code ← getOutput
    depositCode message.target code

def keepsGas (exit : Exit) : Bool :=
  exit == .revert || exit == .callTooDeep || exit == .insufficientBalance || exit == .nonceOverflow

/-- Undoes a frame that failed. EELS: `vm/__init__.py`, `incorporate_child_on_error`. -/
def leaveFrame (exit : Exit) : Exec Unit :=
  when (exit != .success) do
    let rules ← getRules
    -- A touch of this one account outlives a failure, by the accident of block 2,675,119.
    let wasTouched ← isTouched ripemd160Address
    rollBack
    when (rules.clearsEmptyAccounts && wasTouched) (touch ripemd160Address)
    when (!keepsGas exit) do
      burnGas
      setOutput Bytes.empty

/-- Closes a frame that has ended, and gives its gas and result to its caller. -/
def resumeCaller (exit : Exit) : Exec Unit := do
  let child ← getMessage
  let left ← gasLeft
  let output ← getOutput
  closeFrame
  returnGas left
  if isCreate child.kind then
    setReturnData (if exit == .success then Bytes.empty else output)
    push (if exit == .success then Word.ofAddress child.target else 0)
  else
    let available := Word.ofNat (Bytes.length output)
    let size := if available < child.outputSize then available else child.outputSize
    setReturnData output
    -- The output may be a view of the caller's memory in C++; the return data is a copy.
    let returnData ← getReturnData
    copyToMemory child.outputOffset returnData 0 size
    push (Word.ofBool (exit == .success))

end Evm
