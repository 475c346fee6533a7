// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// The names of tests are as in Starts.t.sol.
import "./World.sol";

Vm constant VM = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);

contract Helper {
    address public creator = msg.sender;

    function start() external {
        VM.startPrank(address(5));
    }

    function stop() external {
        VM.stopPrank();
    }

    function who() external view returns (address) {
        return msg.sender;
    }

    function ask(Helper other) external view returns (address) {
        return other.who();
    }

    function halt() external pure {
        assembly { invalid() }
    }

    function survive(Helper other) external view {
        try other.halt{gas: 9000}() {} catch {}
        assembly { mstore(0, "x") revert(0, 1) }
    }

    function setTwice(Box first, Box second) external {
        first.set(1);
        second.set(1);
    }
}

contract Funded {
    uint256 public number;

    constructor(uint256 first) payable {
        number = first;
    }
}

contract Edges is World {
    event Nameless() anonymous;

    Helper helper = new Helper();
    Helper second = new Helper();

    function test_wideChainId_fails(uint256 x) public {
        vm.chainId(x);
    }

    function test_narrowFees(uint64 x) public {
        vm.fee(x);
        vm.txGasPrice(x);
        assert(block.basefee == x && tx.gasprice == x);
    }

    function test_difficulty_fails() public {
        vm.difficulty(1);
    }

    function test_blobBaseFeeIsTheExcess() public {
        assert(vm.getBlobBaseFee() == 0);
        vm.blobBaseFee(6969);
        assert(vm.getBlobBaseFee() == 6969 && block.blobbasefee == 1);
    }

    function test_emptyRange_fails(uint8 x) public view {
        vm.randomUint(x, 7);
    }

    function test_noCode_fails() public view {
        vm.getCode("World.sol:Vm");
    }

    function test_badDelegation_fails() public {
        vm.etch(address(77), hex"ef0100");
    }

    function test_blank_unmodelled() public pure {
        vm.parseUint(" 1");
    }

    function test_countBlamesTheCallee() public {
        vm.expectRevert(address(box), 2);
        box.relay(other);
        box.relay(other);
    }

    function test_haltIsNotBlamed_fails() public {
        vm.expectRevert(address(second));
        helper.survive(second);
    }

    function test_errorInWords() public {
        vm.expectRevert(bytes("Empty()"));
        box.refuse();
        vm.expectRevert(abi.encodePacked(Box.Empty.selector, "more"));
        box.refuse();
        vm.expectRevert(abi.encodeWithSignature("Error(string)", "x"));
        helper.survive(second);
    }

    function test_otherErrorInWords_fails() public {
        vm.expectRevert(bytes("Full()"));
        box.refuse();
    }

    function test_noRevert() public {
        vm.expectRevert(uint64(0));
        assert(box.set(4) == 0 && box.value() == 4);
    }

    function test_noRevert_fails(uint8 x) public {
        vm.expectRevert(uint64(0));
        box.set(x);
    }

    function test_nameless_fails() public {
        vm.expectEmit();
        emit Nameless();
        emit Nameless();
    }

    function expectOther(address emitter, uint64 count) internal {
        vm.expectEmit(emitter, count);
        emit Box.Other();
    }

    function test_logCounts() public {
        expectOther(address(box), 2);
        helper.setTwice(box, box);
        expectOther(address(other), 0);
        expectOther(address(box), 1);
        box.set(1);
        other.set(1);
    }

    function test_tooFewLogs_fails() public {
        expectOther(address(box), 2);
        helper.setTwice(box, other);
    }

    function test_forbiddenLog_fails() public {
        expectOther(address(other), 0);
        helper.setTwice(box, other);
    }

    function test_twoEmittersInTurn() public {
        vm.expectEmit();
        emit Box.Other();
        vm.expectEmit();
        emit Box.Other();
        helper.setTwice(box, other);
    }

    function test_twoEmitters_unmodelled() public {
        vm.expectEmit(uint64(2));
        emit Box.Other();
        helper.setTwice(box, other);
    }

    function test_readingLogsRecordsThem() public {
        vm.getRecordedLogs();
        box.set(1);
        assert(vm.getRecordedLogs().length == 2);
    }

    function test_startWithinSinglePrank_fails() public {
        vm.prank(address(6));
        helper.start();
    }

    function test_anyoneStopsAPrank() public {
        helper.start();
        assert(helper.ask(second) == address(5));
        second.stop();
        assert(helper.ask(second) == address(helper));
    }

    function test_creationEndsEveryPrank() public {
        helper.start();
        vm.prank(address(6));
        new Funded(0);
        assert(helper.ask(second) == address(helper));
    }

    function test_balanceOverflows_fails(uint8 x) public {
        vm.deal(address(77), type(uint256).max - 100);
        payable(address(77)).transfer(x);
    }

    function test_labels() public {
        vm.label(address(box), "a label that is longer than one word");
        vm.assertEq(vm.getLabel(address(box)), "a label that is longer than one word");
        vm.assertEq(vm.getLabel(address(0)), "unlabeled:0x0000000000000000000000000000000000000000");
    }

    function test_wallet(bytes32 digest) public {
        Vm.Wallet memory wallet = vm.createWallet("carol");
        bytes32 hash = keccak256(abi.encode(wallet.publicKeyX, wallet.publicKeyY));
        assert(wallet.addr == address(uint160(uint256(hash))) && vm.getNonce(wallet) == 0);
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(wallet, digest);
        assert(ecrecover(digest, v, r, s) == vm.addr(uint256(keccak256("carol"))));
        vm.assertEq(vm.getLabel(wallet.addr), "carol");
    }

    function test_base64() public pure {
        vm.assertEq(vm.toBase64(hex"fbff"), "+/8=");
        vm.assertEq(vm.toBase64URL(hex"fbff"), "-_8=");
    }

    function test_deployCode(uint256 x) public {
        address made = vm.deployCode("Edges.t.sol:Funded", abi.encode(x), 9, "salt");
        assert(Funded(made).number() == x && made.balance == 9);
        uint64 nonce = vm.getNonce(address(this));
        try vm.deployCode("World.sol:Unborn") {} catch Error(string memory) { nonce += 1; }
        assert(vm.deployCode("World.sol:Box") == vm.computeCreateAddress(address(this), nonce));
        vm.startPrank(address(77));
        assert(Helper(vm.deployCode("Edges.t.sol:Helper")).creator() == address(77));
    }
}

// Forge shares the keys that it holds among the tests of a contract.
contract SoleSigner {
    function test_broadcasts() public {
        address signer = VM.rememberKey(5);
        VM.startBroadcast();
        (, address sender,) = VM.readCallers();
        assert(sender == signer);
        VM.stopBroadcast();
        VM.rememberKey(6);
        VM.startBroadcast();
        (, sender,) = VM.readCallers();
        assert(sender == tx.origin);
    }
}
