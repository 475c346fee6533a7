//! A kernel: one case of a state test with a legacy transaction.

use std::collections::BTreeMap;

use revm::{
    context::{BlockEnv, TxEnv},
    primitives::{Address, B256, Bytes, Log, TxKind, U256, hardfork::SpecId, keccak256},
};
use serde::Deserialize;

use crate::store::{Allocation, State};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Environment {
    current_coinbase: Address,
    current_gas_limit: U256,
    current_number: U256,
    current_timestamp: U256,
    current_base_fee: U256,
    #[serde(default)]
    current_difficulty: U256,
    #[serde(default)]
    current_random: B256,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Transactions {
    sender: Address,
    to: Address,
    nonce: U256,
    gas_price: U256,
    data: Vec<Bytes>,
    gas_limit: Vec<U256>,
    value: Vec<U256>,
}

#[derive(Deserialize)]
struct Indexes {
    data: usize,
    gas: usize,
    value: usize,
}

#[derive(Deserialize)]
struct Expectation {
    indexes: Indexes,
    hash: B256,
    logs: B256,
}

#[derive(Deserialize)]
pub struct StateTest {
    env: Environment,
    pre: Allocation,
    transaction: Transactions,
    post: BTreeMap<String, Vec<Expectation>>,
}

pub struct Kernel {
    pub state: State,
    pub spec: SpecId,
    pub env: BlockEnv,
    pub input: TxEnv,
    expected: Expectation,
}

impl Kernel {
    pub fn cases(test: StateTest) -> Vec<Self> {
        let state = State::new(test.pre);
        let env = BlockEnv {
            beneficiary: test.env.current_coinbase,
            gas_limit: test.env.current_gas_limit.to(),
            number: test.env.current_number,
            timestamp: test.env.current_timestamp,
            basefee: test.env.current_base_fee.to(),
            difficulty: test.env.current_difficulty,
            prevrandao: Some(test.env.current_random),
            ..BlockEnv::default()
        };
        let tx = test.transaction;
        let mut kernels = Vec::new();
        for (fork, expectations) in test.post {
            let spec = fork.parse().expect("a fork that revm knows");
            for expected in expectations {
                let input = TxEnv {
                    tx_type: 0,
                    caller: tx.sender,
                    kind: TxKind::Call(tx.to),
                    nonce: tx.nonce.to(),
                    gas_price: tx.gas_price.to(),
                    data: tx.data[expected.indexes.data].clone(),
                    gas_limit: tx.gas_limit[expected.indexes.gas].to(),
                    value: tx.value[expected.indexes.value],
                    ..TxEnv::default()
                };
                kernels.push(Self {
                    state: state.clone(),
                    spec,
                    env: env.clone(),
                    input,
                    expected,
                });
            }
        }
        kernels
    }

    pub fn verify(&self, state: &State, logs: Vec<Log>) {
        assert_eq!(state.root(), self.expected.hash, "state root");
        assert_eq!(keccak256(alloy_rlp::encode(logs)), self.expected.logs, "logs hash");
    }
}
