//! An in-memory database: flat hash maps, and code that is analysed when it is first asked for.

use std::{collections::BTreeMap, convert::Infallible};

use alloy_trie::{TrieAccount, root};
use revm::{
    Database, DatabaseCommit,
    primitives::{
        Address, AddressMap, B256, B256Map, Bytes, HashMap, U256, alloy_primitives::U64, keccak256,
    },
    state::{Account, AccountInfo, Bytecode},
};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct ListedAccount {
    balance: U256,
    nonce: U64,
    #[serde(default)]
    code: Bytes,
    #[serde(default)]
    storage: BTreeMap<U256, U256>,
}

pub type Allocation = BTreeMap<Address, ListedAccount>;

#[derive(Clone, Default)]
struct StoredAccount {
    info: AccountInfo,
    storage: HashMap<U256, U256>,
}

#[derive(Clone, Default)]
pub struct State {
    accounts: AddressMap<StoredAccount>,
    codes: B256Map<Bytes>,
    pub block_hashes: BTreeMap<u64, B256>,
}

impl State {
    pub fn new(allocation: Allocation) -> Self {
        let mut state = Self::default();
        for (address, listed) in allocation {
            let code_hash = keccak256(&listed.code);
            let info = AccountInfo {
                balance: listed.balance,
                nonce: listed.nonce.to(),
                code_hash,
                code: None,
                ..AccountInfo::default()
            };
            let storage = listed.storage.into_iter().collect();
            state.accounts.insert(address, StoredAccount { info, storage });
            state.codes.insert(code_hash, listed.code);
        }
        state
    }

    pub fn root(&self) -> B256 {
        root::state_root_unhashed(self.accounts.iter().map(|(address, account)| {
            let slots = account.storage.iter().filter(|(_, value)| !value.is_zero());
            let leaf = TrieAccount {
                nonce: account.info.nonce,
                balance: account.info.balance,
                code_hash: account.info.code_hash,
                storage_root: root::storage_root_unhashed(
                    slots.map(|(key, value)| (B256::from(*key), *value)),
                ),
                ..TrieAccount::default()
            };
            (*address, leaf)
        }))
    }
}

#[derive(Default)]
pub struct Store {
    pub state: State,
    pub analysed: B256Map<Bytecode>,
}

impl Database for Store {
    type Error = Infallible;

    fn basic(&mut self, address: Address) -> Result<Option<AccountInfo>, Infallible> {
        Ok(self.state.accounts.get(&address).map(|account| account.info.clone()))
    }

    fn code_by_hash(&mut self, hash: B256) -> Result<Bytecode, Infallible> {
        let analyse = || Bytecode::new_raw(self.state.codes[&hash].clone());
        Ok(self.analysed.entry(hash).or_insert_with(analyse).clone())
    }

    fn storage(&mut self, address: Address, key: U256) -> Result<U256, Infallible> {
        let account = self.state.accounts.get(&address);
        Ok(account.and_then(|account| account.storage.get(&key)).copied().unwrap_or_default())
    }

    fn block_hash(&mut self, number: u64) -> Result<B256, Infallible> {
        Ok(self.state.block_hashes.get(&number).copied().unwrap_or_default())
    }
}

impl DatabaseCommit for Store {
    fn commit(&mut self, changes: AddressMap<Account>) {
        for (address, account) in changes {
            if !account.is_touched() {
                continue;
            }
            if account.is_selfdestructed_locally() || account.is_empty() {
                self.state.accounts.remove(&address);
                continue;
            }
            let stored = self.state.accounts.entry(address).or_default();
            if account.is_created() || account.is_selfdestructed() {
                stored.storage.clear();
            }
            // A slot knows only whether the last transaction to load it changed it.
            for (key, slot) in &account.storage {
                stored.storage.insert(*key, slot.present_value());
            }
            stored.info = account.info;
        }
    }
}
