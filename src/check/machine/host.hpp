// What cheatcodes and claims see of a machine. They are written once, over terms: the symbolic
// machine gives them any term, and the concrete one only constants.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "check/cheats/state.hpp"
#include "check/conduct.hpp"
#include "project/project.hpp"
#include "symbolic/state.hpp"

namespace assay::check {

using generated::CallKind;
using generated::Exit;

enum class Setting : uint8_t {
    origin,
    gas_price,
    number,
    timestamp,
    base_fee,
    blob_base_fee,
    chain_id,
    coinbase,
    difficulty,
    prev_randao,
};

/// The current frame.
struct FrameView {
    CallKind kind = CallKind::call;
    uint64_t depth = 0;
    Term caller;
    /// Whose code it runs.
    Term callee;
    /// Whose storage it uses.
    Term target;
    Term value;

    [[nodiscard]] bool creates() const {
        return kind == CallKind::create || kind == CallKind::create2;
    }
};

/// A value that the run leaves open.
struct Wish {
    enum class Kind : uint8_t {
        values,    ///< Of `types`, ABI-encoded.
        bytes,     ///< `size` of them.
        calldata,  ///< For one of `functions`, or for none of those of `contract`.
    };

    Kind kind = Kind::values;
    /// Empty for the arguments of a transaction.
    std::string name;
    std::vector<project::AbiType> types;
    int64_t size = 0;
    const project::Contract* contract = nullptr;
    std::vector<const project::Function*> functions;
    /// If there are none, arrays and strings have any length.
    const Lengths* lengths = nullptr;
};

class Host {
public:
    Host(symbolic::Theory& terms, symbolic::Reasoner& reasoner)
        : theory(terms), path(reasoner), store(terms.store) {}
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    virtual ~Host() = default;

    // The path. To end it, throw a symbolic::Stop.
    virtual bool decide(Term condition) = 0;
    virtual void assume(Term condition, const std::string& otherwise) = 0;
    virtual int64_t choose_size(Term size, const std::string& what) = 0;
    /// Comes before an effect on the world outside.
    virtual void drop_if_infeasible() {}

    // Inputs. The concrete machine takes them from a counterexample, in the same order.
    virtual Data grant(Wish wish) = 0;
    /// Slots that have been written keep their values. The contract may be null.
    virtual void make_storage_arbitrary(Term account, const project::Contract* contract) = 0;

    virtual const CheatState& cheats() = 0;
    virtual void set_cheats(CheatState state) = 0;

    virtual FrameView frame() = 0;
    /// The frame's code, and where in it the last instruction was.
    virtual std::pair<ByteView, size_t> position() = 0;
    virtual void set_caller(Term caller) = 0;
    virtual void set_callee(Term callee) = 0;
    virtual void set_payment(Term target, Term value) = 0;
    virtual Data calldata() = 0;
    virtual void set_calldata(const Data& data) = 0;
    virtual void set_creation_code(const Data& code) = 0;
    virtual Data output() = 0;
    virtual void set_output(const Data& output) = 0;

    virtual Term get(Setting setting) = 0;
    virtual void set(Setting setting, Term value) = 0;
    virtual Term balance(Term account) = 0;
    virtual void set_balance(Term account, Term balance) = 0;
    virtual Term nonce(Term account) = 0;
    virtual void set_nonce(Term account, Term nonce) = 0;
    /// With zeros for the bytes that are symbolic.
    virtual ByteView code(Term account) = 0;
    virtual void set_code(Term account, const Data& code) = 0;
    virtual Term storage(Term account, Term key) = 0;
    virtual void set_storage(Term account, Term key, Term value) = 0;
    virtual void warm(Term account) = 0;
    virtual void warm_slot(Term account, Term key) = 0;
    virtual bool is_precompile(Term account) = 0;
    virtual Term keccak(const Data& data) = 0;
    virtual Term create_address(Term creator, Term nonce) = 0;

    /// Undoes what the frame has done.
    virtual void roll_back() = 0;
    /// What has been done so far will outlast the frame's failure.
    virtual void commit() = 0;
    virtual std::shared_ptr<const Snapshot> take_snapshot() = 0;
    virtual void restore(const Snapshot& snapshot) = 0;
    virtual Term same_storage(Term account, const StorageSnapshot& earlier) = 0;

    symbolic::Theory& theory;
    symbolic::Reasoner& path;
    term::Store& store;
};

}  // namespace assay::check
