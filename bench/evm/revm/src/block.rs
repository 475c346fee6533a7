//! A post-Merge mainnet block, executed as a client would.

use std::collections::BTreeMap;

use alloy_consensus::{
    Eip658Value, Header, Receipt, ReceiptEnvelope, Transaction, TxEnvelope, Typed2718, proofs,
};
use alloy_eips::{
    eip2935, eip4788,
    eip4895::Withdrawal,
    eip6110, eip7002, eip7251,
    eip7685::Requests,
    eip7702::{RecoveredAuthority, RecoveredAuthorization, SignedAuthorization},
    eip7840::BlobParams,
};
use revm::{
    ExecuteCommitEvm, ExecuteEvm, SystemCallEvm,
    context::{BlockEnv, ContextTr, JournalTr, TxEnv},
    context_interface::{block::BlobExcessGasAndPrice, either::Either},
    precompile::secp256k1::ecrecover,
    primitives::{
        Address, B256, Bytes, Log,
        alloy_primitives::{Bloom, Signature},
        hardfork::SpecId,
    },
};
use serde::Deserialize;

use crate::{
    Evm,
    store::{Allocation, State},
};

#[derive(Deserialize)]
struct ListedTransaction {
    from: Address,
    #[serde(flatten)]
    envelope: TxEnvelope,
}

#[derive(Deserialize)]
struct ListedBlock {
    #[serde(flatten)]
    header: Header,
    transactions: Vec<ListedTransaction>,
    #[serde(default)]
    withdrawals: Vec<Withdrawal>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BlockFile {
    block: ListedBlock,
    prestate: Allocation,
    block_hashes: BTreeMap<u64, B256>,
}

pub struct Block {
    pub state: State,
    pub spec: SpecId,
    /// The transactions with their senders and authorities given.
    pub inputs: Vec<TxEnv>,
    env: BlockEnv,
    header: Header,
    transactions: Vec<TxEnvelope>,
    withdrawals: Vec<Withdrawal>,
}

pub struct Outcome {
    receipts: Vec<Receipt>,
    requests: Requests,
}

fn rules_at(timestamp: u64) -> (SpecId, BlobParams) {
    match timestamp {
        1_767_747_671.. => (SpecId::OSAKA, BlobParams::bpo2()),
        1_765_290_071.. => (SpecId::OSAKA, BlobParams::bpo1()),
        1_764_798_551.. => (SpecId::OSAKA, BlobParams::osaka()),
        1_746_612_311.. => (SpecId::PRAGUE, BlobParams::prague()),
        1_710_338_135.. => (SpecId::CANCUN, BlobParams::cancun()),
        1_681_338_455.. => (SpecId::SHANGHAI, BlobParams::cancun()),
        _ => (SpecId::MERGE, BlobParams::cancun()),
    }
}

/// Recovers through libsecp256k1.
fn signer(signature: &Signature, hash: B256) -> Option<Address> {
    if signature.normalize_s().is_some() {
        return None;
    }
    let compact = signature.as_bytes()[..64].try_into().ok()?;
    ecrecover(&compact, signature.v().into(), &hash).ok().map(Address::from_word)
}

fn with_authority(signed: &SignedAuthorization) -> RecoveredAuthorization {
    let signature = signed.signature().ok();
    let address = signature.and_then(|signature| signer(&signature, signed.signature_hash()));
    let authority = address.map_or(RecoveredAuthority::Invalid, RecoveredAuthority::Valid);
    RecoveredAuthorization::new_unchecked(signed.inner().clone(), authority)
}

fn authorizations(tx: &TxEnvelope) -> Vec<Either<SignedAuthorization, RecoveredAuthorization>> {
    let list = tx.authorization_list().unwrap_or_default();
    list.iter().map(|signed| Either::Right(with_authority(signed))).collect()
}

fn input(ListedTransaction { from, envelope: tx }: &ListedTransaction) -> TxEnv {
    TxEnv {
        tx_type: tx.ty(),
        caller: *from,
        gas_limit: tx.gas_limit(),
        gas_price: tx.max_fee_per_gas(),
        kind: tx.kind(),
        value: tx.value(),
        data: tx.input().clone(),
        nonce: tx.nonce(),
        chain_id: tx.chain_id(),
        access_list: tx.access_list().cloned().unwrap_or_default(),
        gas_priority_fee: tx.max_priority_fee_per_gas(),
        blob_hashes: tx.blob_versioned_hashes().unwrap_or_default().to_vec(),
        max_fee_per_blob_gas: tx.max_fee_per_blob_gas().unwrap_or_default(),
        authorization_list: authorizations(tx),
    }
}

fn system_call(evm: &mut Evm, contract: Address, data: Bytes) -> Bytes {
    let result = evm.system_call_one(contract, data).expect("a system call is valid");
    result.into_output().unwrap_or_default()
}

/// The five fields of each deposit event, without their ABI padding.
fn deposits<'a>(logs: impl Iterator<Item = &'a Log>) -> Bytes {
    const FIELDS: [(usize, usize); 5] = [(192, 48), (288, 32), (352, 8), (416, 96), (544, 8)];
    logs.filter(|log| log.address == eip6110::MAINNET_DEPOSIT_CONTRACT_ADDRESS)
        .flat_map(|log| FIELDS.iter().flat_map(|&(at, size)| &log.data.data[at..at + size]))
        .collect()
}

impl Block {
    pub fn new(file: BlockFile) -> Self {
        let ListedBlock { header, transactions, withdrawals } = file.block;
        let (spec, blobs) = rules_at(header.timestamp);
        let env = BlockEnv {
            number: header.number.try_into().unwrap(),
            beneficiary: header.beneficiary,
            timestamp: header.timestamp.try_into().unwrap(),
            gas_limit: header.gas_limit,
            basefee: header.base_fee_per_gas.unwrap_or_default(),
            difficulty: header.difficulty,
            prevrandao: Some(header.mix_hash),
            blob_excess_gas_and_price: header
                .excess_blob_gas
                .map(|excess| BlobExcessGasAndPrice::new(excess, blobs.update_fraction as u64)),
            ..BlockEnv::default()
        };
        let mut state = State::new(file.prestate);
        state.block_hashes = file.block_hashes;
        let inputs = transactions.iter().map(input).collect();
        let transactions = transactions.into_iter().map(|listed| listed.envelope).collect();
        Self { state, spec, inputs, env, header, transactions, withdrawals }
    }

    pub fn recover_senders(&self, inputs: &mut [TxEnv]) {
        for (input, tx) in inputs.iter_mut().zip(&self.transactions) {
            input.caller = signer(tx.signature(), tx.signature_hash()).expect("a valid signature");
            input.authorization_list = authorizations(tx);
        }
    }

    /// Keeps one journal for the whole block and commits once, which is revm's fastest way.
    pub fn execute(&self, evm: &mut Evm, inputs: Vec<TxEnv>) -> Outcome {
        evm.set_block(self.env.clone());
        if let Some(root) = self.header.parent_beacon_block_root {
            system_call(evm, eip4788::BEACON_ROOTS_ADDRESS, root.into());
        }
        if self.spec >= SpecId::PRAGUE {
            system_call(evm, eip2935::HISTORY_STORAGE_ADDRESS, self.header.parent_hash.into());
        }
        let mut receipts = Vec::with_capacity(inputs.len());
        let mut cumulative_gas_used = 0;
        for input in inputs {
            let result = evm.transact_one(input).expect("a valid transaction");
            cumulative_gas_used += result.tx_gas_used();
            let status = Eip658Value::Eip658(result.is_success());
            receipts.push(Receipt { status, cumulative_gas_used, logs: result.into_logs() });
        }
        for withdrawal in &self.withdrawals {
            let Ok(()) =
                evm.journal_mut().balance_incr(withdrawal.address, withdrawal.amount_wei());
        }
        let mut requests = Requests::default();
        if self.spec >= SpecId::PRAGUE {
            requests.push_request_with_type(0, deposits(receipts.iter().flat_map(|r| &r.logs)));
            for (kind, contract) in [
                (1, eip7002::WITHDRAWAL_REQUEST_PREDEPLOY_ADDRESS),
                (2, eip7251::CONSOLIDATION_REQUEST_PREDEPLOY_ADDRESS),
            ] {
                requests.push_request_with_type(kind, system_call(evm, contract, Bytes::new()));
            }
        }
        evm.commit_inner();
        Outcome { receipts, requests }
    }

    /// Compares the gas, the bloom, the three roots and the requests hash with the header.
    /// Returns the receipts so that they are freed after the clock has stopped.
    pub fn verify(&self, outcome: Outcome) -> Vec<ReceiptEnvelope> {
        let header = &self.header;
        let gas_used = outcome.receipts.last().map_or(0, |last| last.cumulative_gas_used);
        assert_eq!(gas_used, header.gas_used, "gasUsed");
        let receipts: Vec<_> = (outcome.receipts.into_iter().zip(&self.transactions))
            .map(|(receipt, tx)| ReceiptEnvelope::from_typed(tx.tx_type(), receipt.with_bloom()))
            .collect();
        let bloom = receipts.iter().fold(Bloom::ZERO, |all, receipt| all | *receipt.logs_bloom());
        assert_eq!(bloom, header.logs_bloom, "logsBloom");
        assert_eq!(proofs::calculate_receipt_root(&receipts), header.receipts_root, "receiptsRoot");
        let root = proofs::calculate_transaction_root(&self.transactions);
        assert_eq!(root, header.transactions_root, "transactionsRoot");
        if let Some(root) = header.withdrawals_root {
            assert_eq!(proofs::calculate_withdrawals_root(&self.withdrawals), root);
        }
        if let Some(hash) = header.requests_hash {
            assert_eq!(outcome.requests.requests_hash(), hash, "requestsHash");
        }
        receipts
    }
}
