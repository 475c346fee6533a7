//! The ledger in Rust.

use serde_json::{from_value, json, Value};
use std::collections::HashMap;
use std::error::Error;

fn settle(balances: &mut [u64], transfers: &[HashMap<String, u64>]) {
    for transfer in transfers {
        let (payer, payee) = (transfer["payer"] as usize, transfer["payee"] as usize);
        let amount = transfer["amount"];
        if payer.max(payee) < balances.len() && amount <= balances[payer] {
            balances[payer] -= amount;
            balances[payee] += amount;
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    for line in std::io::stdin().lines() {
        let mut request: Value = serde_json::from_str(&line?)?;
        let mut balances: Vec<u64> = from_value(request["balances"].take())?;
        let transfers: Vec<_> = from_value(request["transfers"].take())?;
        settle(&mut balances, &transfers);
        println!("{}", json!(balances));
    }
    Ok(())
}
