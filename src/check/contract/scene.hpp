// What a claim builds its terms with, for one run. They are right on that run's path alone.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "check/contract/run.hpp"
#include "check/contract/wide.hpp"
#include "check/induction/slots.hpp"

namespace assay::check::contract {

class Scene;
class Subject;

/// One field of each entry of a mapping. The pattern is the slot of an entry whose keys are
/// `Scene::any_key`s, or one from `pattern_of`.
struct Family {
    Term pattern;
    Field field{};
};

/// A word of state that only claims see. Key it by `Session::rigid` variables to make it a mapping.
/// It is zero before deployment, and is undone with the run that changed it.
struct Ghost {
    std::string name;
    /// Its value at the end of a segment, given that at the start. It is called for deployments and
    /// waits too. The segment's events are those from `from->position` up to `to->position`.
    std::function<Term(Scene&, const Segment&, Term before)> update;
};

class Scene {
public:
    /// Both must outlive it.
    Scene(Subject& about, const Run& seen);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene();

    Subject& subject;
    const Run& run;
    symbolic::Theory& theory;
    term::Store& store;

    /// What the run's path shows.
    symbolic::Reasoner& path();
    Arithmetic& integers();

    /// The contract's address, a constant.
    Term self();
    Term storage(const Snapshot& moment, Term slot);
    Term transient(const Snapshot& moment, Term slot);
    Term balance_of(const Snapshot& moment, Term account);
    Term code_size(const Snapshot& moment, Term account);
    /// The word in the code that the placeholder stands for.
    Term immutable(const project::Placeholder& placeholder);
    /// The ghost must outlive the session.
    Term ghost(const Snapshot& moment, const Ghost& ghost);

    /// The slot of `mapping[key]`, for a key of one word.
    Term entry(Term mapping, Term key);
    /// The slot of a dynamic array's first item.
    Term items(Term array);
    /// Stands for every key below 2^bits in a Family's pattern. Nested keys differ in `level`.
    Term any_key(unsigned level = 0, unsigned bits = 256);
    Wide sum(const Snapshot& moment, const Family& family);

    Term word(const Data& data, Term offset);
    /// Word number `index` after the selector.
    Term argument(size_t index);

    /// Takes a term about `Session::start()`, as the terms of symbolic runs are up to their first
    /// call, and gives what it comes to at another moment. Inputs in it are left as they are.
    Term at(const Snapshot& moment, Term about_start);

    /// Whether `body` is not zero for every word below 2^bits. It may be used anywhere in a
    /// formula. The body is called again later, so it must own what it captures, but for this
    /// scene, its run and the claim.
    Term forall(const std::string& name, unsigned bits, std::function<Term(Term)> body);
    /// A value at which assumed `forall`s are worth instantiating, beyond keys and indices.
    void suggest(Term key);
    /// States something that is true whatever the claim: what a fresh variable means, say.
    void define(Term fact);

    /// For the engine: the conditions, with all that is known of the sums, quantifiers and fresh
    /// variables in them. `about` is asked for further facts about each application that turns up.
    using Facts = std::function<void(Term application, std::vector<Term>& facts)>;
    std::vector<Term> complete(std::vector<Term> conditions, const Facts& about = nullptr);

    struct Parts;
    Parts& parts() { return *parts_; }

private:
    std::unique_ptr<Parts> parts_;
};

}  // namespace assay::check::contract
