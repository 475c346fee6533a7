/-! A ledger of balances, in which an account is a position. -/

structure Transfer where
  payer : Nat
  payee : Nat
  amount : Nat

/-- A transfer happens only between accounts that exist, and only if the payer can afford it. -/
def Transfer.apply (transfer : Transfer) (balances : List Nat) : List Nat :=
  let ⟨payer, payee, amount⟩ := transfer
  if payer < balances.length ∧ payee < balances.length ∧ amount ≤ balances.getD payer 0 then
    (balances.modify payer (· - amount)).modify payee (· + amount)
  else balances

def settle (balances : List Nat) : List Transfer → List Nat
  | [] => balances
  | transfer :: rest => settle (transfer.apply balances) rest

theorem sum_modify (change : Nat → Nat) (balances : List Nat) (account : Nat)
    (present : account < balances.length) :
    (balances.modify account change).sum + balances.getD account 0 =
      balances.sum + change (balances.getD account 0) := by
  induction balances generalizing account with
  | nil => contradiction
  | cons first rest ih =>
    cases account with
    | zero => simp; omega
    | succ account =>
      have := ih account (by simpa using present)
      simp at this ⊢; omega

theorem Transfer.keeps_supply (transfer : Transfer) (balances : List Nat) :
    (transfer.apply balances).sum = balances.sum := by
  obtain ⟨payer, payee, amount⟩ := transfer
  simp only [Transfer.apply]
  split
  next allowed =>
    have debit := sum_modify (· - amount) balances payer allowed.1
    have credit := sum_modify (· + amount) (balances.modify payer (· - amount)) payee
      (by simpa using allowed.2.1)
    omega
  next => rfl

/-- No run of transfers makes or destroys money. -/
theorem settle_keeps_supply (balances : List Nat) (transfers : List Transfer) :
    (settle balances transfers).sum = balances.sum := by
  induction transfers generalizing balances with
  | nil => rfl
  | cons transfer rest ih => rw [settle, ih, transfer.keeps_supply]

/-- Nor does it open or close an account. -/
theorem settle_keeps_accounts (balances : List Nat) (transfers : List Transfer) :
    (settle balances transfers).length = balances.length := by
  induction transfers generalizing balances with
  | nil => rfl
  | cons transfer rest ih => simp only [settle, ih, Transfer.apply]; split <;> simp
