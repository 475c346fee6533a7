// SPDX-License-Identifier: MIT
// The contracts of traffic.py. Nothing here is safe: anyone may mint, or move another's tokens.
pragma solidity ^0.8.20;

contract Token {
    event Transfer(address indexed from, address indexed to, uint256 value);

    mapping(address => uint256) public balanceOf;
    uint256 public totalSupply;

    function mint(address to, uint256 value) external {
        totalSupply += value;
        balanceOf[to] += value;
        emit Transfer(address(0), to, value);
    }

    function burn(uint256 value) external {
        totalSupply -= value;
        balanceOf[msg.sender] -= value;
        emit Transfer(msg.sender, address(0), value);
    }

    function transfer(address to, uint256 value) external returns (bool) {
        return transferFrom(msg.sender, to, value);
    }

    function transferFrom(address from, address to, uint256 value) public virtual returns (bool) {
        require(balanceOf[from] >= value, "=1+1 is more than the balance");
        balanceOf[from] -= value;
        balanceOf[to] += value;
        emit Transfer(from, to, value);
        return true;
    }
}

/// Logs no `Transfer` when it wraps or unwraps.
contract WrappedEther is Token {
    event Deposit(address indexed holder, uint256 value);
    event Withdrawal(address indexed holder, uint256 value);

    function depositAndShare(address to) external payable {
        balanceOf[msg.sender] += msg.value;
        emit Deposit(msg.sender, msg.value);
        transferFrom(msg.sender, to, msg.value / 2);
    }

    function shareAndWithdraw(address to, uint256 value) external {
        transferFrom(msg.sender, to, value);
        balanceOf[msg.sender] -= value;
        emit Withdrawal(msg.sender, value);
        payable(msg.sender).transfer(value);
    }
}

contract Liar is Token {
    /// Keeps a tenth, and does not say so.
    function skim(address to, uint256 value) external {
        transferFrom(msg.sender, to, value);
        balanceOf[to] -= value / 10;
    }

    function pretend(address from, address to, uint256 value) external {
        emit Transfer(from, to, value);
    }
}

contract Collectible {
    event Transfer(address indexed from, address indexed to, uint256 indexed id);

    mapping(address => uint256) public balanceOf;
    mapping(uint256 => address) public ownerOf;

    function mint(address to, uint256 id) external {
        ownerOf[id] = to;
        balanceOf[to] += 1;
        emit Transfer(address(0), to, id);
    }
}

/// A constant product with a fee, which logs as Uniswap V2 or V3 does.
contract Pool {
    event Swap(
        address indexed sender, uint256 in0, uint256 in1, uint256 out0, uint256 out1,
        address indexed to
    );
    event Swap(
        address indexed sender, address indexed to, int256 gain0, int256 gain1, uint160 price,
        uint128 liquidity, int24 tick
    );

    Token[2] public tokens;
    bool immutable isV3;

    constructor(Token first, Token second, bool v3) {
        tokens = [first, second];
        isV3 = v3;
    }

    /// An amount of zero sells what the sender last bought.
    mapping(address => uint256) bought;

    function swap(uint256 side, uint256 amount) external returns (uint256 paid) {
        if (amount == 0) amount = bought[msg.sender];
        (Token sold, Token wanted) = (tokens[side], tokens[1 - side]);
        paid = amount * 997 * wanted.balanceOf(address(this))
            / (sold.balanceOf(address(this)) * 1000 + amount * 997);
        bought[msg.sender] = paid;
        sold.transferFrom(msg.sender, address(this), amount);
        wanted.transfer(msg.sender, paid);
        announce(side, amount, paid);
    }

    function announce(uint256 side, uint256 amount, uint256 paid) private {
        if (isV3) {
            (int256 gain, int256 loss) = (int256(amount), -int256(paid));
            (int256 first, int256 second) = side == 0 ? (gain, loss) : (loss, gain);
            emit Swap(msg.sender, msg.sender, first, second, 0, 0, 0);
        } else if (side == 0) {
            emit Swap(msg.sender, amount, 0, 0, paid, msg.sender);
        } else {
            emit Swap(msg.sender, 0, amount, paid, 0, msg.sender);
        }
    }
}

/// Trades on its own account, for whoever calls it.
contract Bot {
    function trade(Pool pool, uint256 side, uint256 amount) external {
        pool.swap(side, amount);
    }

    function arbitrage(Pool cheap, Pool dear, uint256 amount) external {
        dear.swap(1, cheap.swap(0, amount));
    }
}

/// Trades for its caller, and keeps nothing.
contract Router {
    function trade(Pool pool, uint256 side, uint256 amount) external {
        pool.tokens(side).transferFrom(msg.sender, address(this), amount);
        pool.tokens(1 - side).transfer(msg.sender, pool.swap(side, amount));
    }
}
