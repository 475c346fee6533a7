//! revm's side of the benchmark. `../run` describes the requests that it answers.

mod block;
mod kernel;
mod store;

use std::{collections::BTreeMap, fs, io, mem, time::Duration};

use revm::{
    ExecuteCommitEvm, ExecuteEvm, MainBuilder, MainnetEvm, context::ContextTr,
    handler::MainnetContext, primitives::hardfork::SpecId,
};
use serde::de::DeserializeOwned;

use block::Block;
use kernel::{Kernel, StateTest};
use store::{State, Store};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Evm = MainnetEvm<MainnetContext<Store>>;

/// The thread's CPU time, which other programs on the machine disturb less than the wall clock.
fn now() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}

fn new_evm(store: Store, spec: SpecId) -> Evm {
    MainnetContext::new(store, spec).build_mainnet()
}

/// Keeps the analysed code, and within a fork also the EVM with its frames and buffers.
fn prepare(evm: &mut Evm, state: &State, spec: SpecId) {
    if evm.ctx.cfg.spec != spec {
        *evm = new_evm(mem::take(evm.db_mut()), spec);
    }
    evm.db_mut().state = state.clone();
}

fn time_block(evm: &mut Evm, block: &Block, verified: bool) -> Duration {
    prepare(evm, &block.state, block.spec);
    let mut inputs = block.inputs.clone();
    let start = now();
    if verified {
        block.recover_senders(&mut inputs);
    }
    let outcome = block.execute(evm, inputs);
    let executed = now();
    let _receipts = block.verify(outcome);
    if verified { now() - start } else { executed - start }
}

fn time_kernel(evm: &mut Evm, kernel: &Kernel) -> Duration {
    prepare(evm, &kernel.state, kernel.spec);
    evm.set_block(kernel.env.clone());
    let input = kernel.input.clone();
    let start = now();
    let result = evm.transact_commit(input).expect("a valid transaction");
    let elapsed = now() - start;
    kernel.verify(&evm.db_ref().state, result.into_logs());
    elapsed
}

fn read<T: DeserializeOwned>(path: &str) -> T {
    let text = fs::read(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    serde_json::from_slice(&text).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn main() {
    let mut evm = new_evm(Store::default(), SpecId::MERGE);
    let mut blocks = Vec::new();
    let mut kernels = Vec::new();
    for line in io::stdin().lines() {
        let line = line.expect("a request");
        let (request, argument) = line.split_once(' ').unwrap_or((&line, ""));
        let index = || argument.parse::<usize>().expect("an index");
        match request {
            "load-block" => {
                blocks.push(Block::new(read(argument)));
                println!("{}", blocks.len());
            }
            "load-kernels" => {
                let tests: BTreeMap<String, StateTest> = read(argument);
                kernels.extend(tests.into_values().flat_map(Kernel::cases));
                println!("{}", kernels.len());
            }
            "forget" => {
                evm.db_mut().analysed.clear();
                println!("0");
            }
            "execution" => println!("{}", time_block(&mut evm, &blocks[index()], false).as_nanos()),
            "verified" => println!("{}", time_block(&mut evm, &blocks[index()], true).as_nanos()),
            "kernels" => println!("{}", time_kernel(&mut evm, &kernels[index()]).as_nanos()),
            "root" => println!("{}", evm.db_ref().state.root()),
            _ => panic!("unknown request: {line}"),
        }
    }
}
