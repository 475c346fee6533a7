"""The ledger in Python. It has a planted bug: see the README."""

import json
import sys


def settle(balances: list[int], transfers: list[dict[str, int]]) -> list[int]:
    for transfer in transfers:
        payer, payee, amount = transfer["payer"], transfer["payee"], transfer["amount"]
        if max(payer, payee) < len(balances) and amount <= balances[payer]:
            balances[payer], balances[payee] = balances[payer] - amount, balances[payee] + amount
    return balances


for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(settle(request["balances"], request["transfers"])), flush=True)
