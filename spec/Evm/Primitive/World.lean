import Evm.Machine

/-! The primitives on accounts, storage and what a transaction accrues. EELS: `state.py`. -/
namespace Evm

def getWorld : Access World := return (← get).world

def modifyWorld (change : World → World) : Access Unit :=
  modify fun context => { context with world := change context.world }

/-- An absent account reads as an empty one. -/
def getAccount (address : Address) : Access Account := return (← getWorld).accounts.getD address {}

/-- Writing to an absent account creates it. -/
def modifyAccount (address : Address) (change : Account → Account) : Access Unit :=
  modifyWorld fun world =>
    { world with accounts := world.accounts.alter address fun old => change (old.getD {}) }

def accountExists (address : Address) : Access Bool := return (← getWorld).accounts.contains address

def destroyAccount (address : Address) : Access Unit :=
  modifyWorld fun world => { world with accounts := world.accounts.erase address }

def getBalance (address : Address) : Access Word := return (← getAccount address).balance
def setBalance (address : Address) (balance : Word) : Access Unit :=
  modifyAccount address ({ · with balance })

def getNonce (address : Address) : Access Nat := return (← getAccount address).nonce
def setNonce (address : Address) (nonce : Nat) : Access Unit :=
  modifyAccount address ({ · with nonce })

def getCode (address : Address) : Access Bytes := return (← getAccount address).code
def getCodeSize (address : Address) : Access Nat := return (← getCode address).size
def getCodeHash (address : Address) : Access Word :=
  return (← get).oracles.keccak (← getCode address)
def setCode (address : Address) (code : Bytes) : Access Unit :=
  modifyAccount address ({ · with code })

/-! Storage -/

def hasStorage (address : Address) : Access Bool := return !(← getAccount address).storage.isEmpty

def findSlot (address : Address) (key : Word) : Access Slot := return { address, key }

/-- A slot of the current frame's target. -/
def findOwnSlot (key : Word) : Access Slot := do findSlot (← get).frame.message.target key

def getStorage (slot : Slot) : Access Word :=
  return (← getAccount slot.address).storage.getD slot.key 0

/-- What the slot held when the transaction began. -/
def getOriginalStorage (slot : Slot) : Access Word :=
  return ((← get).original.getD slot.address {}).storage.getD slot.key 0

def setStorage (slot : Slot) (value : Word) : Access Unit :=
  modifyAccount slot.address fun account => { account with
    storage := if value == 0 then account.storage.erase slot.key
               else account.storage.insert slot.key value }

/-- Reads the transient storage of the current frame's target. -/
def getTransient (key : Word) : Access Word :=
  return (← getWorld).transient.getD (← findOwnSlot key) 0

def setTransient (key value : Word) : Access Unit := do
  let slot ← findOwnSlot key
  modifyWorld fun world => { world with transient := world.transient.insert slot value }

/-! Marks that last until the transaction ends -/

/-- Marks an account as accessed, and says whether that is new. -/
def warmAccount (address : Address) : Access Bool := do
  let wasWarm := (← getWorld).warmAccounts.contains address
  modifyWorld fun world => { world with warmAccounts := world.warmAccounts.insert address }
  return !wasWarm

/-- Marks a slot as accessed, and says whether that is new. -/
def warmSlot (slot : Slot) : Access Bool := do
  let wasWarm := (← getWorld).warmSlots.contains slot
  modifyWorld fun world => { world with warmSlots := world.warmSlots.insert slot }
  return !wasWarm

/-- Creates the account if it is absent, and marks it for the sweep of empty accounts. -/
def touch (address : Address) : Access Unit := do
  modifyAccount address id
  modifyWorld fun world => { world with touched := world.touched.insert address }

def isTouched (address : Address) : Access Bool := return (← getWorld).touched.contains address
def getTouchedAccounts : Access (List Address) := return (← getWorld).touched.toList

def markCreated (address : Address) : Access Unit :=
  modifyWorld fun world => { world with created := world.created.insert address }

def isCreated (address : Address) : Access Bool := return (← getWorld).created.contains address

/-- Marks an account for deletion when the transaction ends. -/
def markDoomed (address : Address) : Access Unit :=
  modifyWorld fun world => { world with doomed := world.doomed.insert address }

def isDoomed (address : Address) : Access Bool := return (← getWorld).doomed.contains address
def getDoomedAccounts : Access (List Address) := return (← getWorld).doomed.toList

def getRefund : Access Nat := return (← getWorld).refund

def adjustRefund (gain loss : Nat) : Access Unit :=
  modifyWorld fun world => { world with refund := world.refund + gain - loss }

def addLog (address : Address) (topics : List Word) (data : Bytes) : Access Unit :=
  modifyWorld fun world => { world with logs := world.logs.push { address, topics, data } }

/-- Keeps the accounts, as the next transaction's originals too, and forgets the rest. -/
def commit : Access Unit :=
  modify fun context => { context with
    world := { accounts := context.world.accounts }, original := context.world.accounts }

end Evm
