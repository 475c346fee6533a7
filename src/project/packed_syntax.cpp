// A source that several runs of the compiler saw has one tree, and the ids of the other runs are
// translated to it by their distance from the SourceUnit's.
#include "project/packed_syntax.hpp"

#include <simdjson.h>
#include <zstd.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hex.hpp"

namespace assay::project {
namespace {

using Element = simdjson::dom::element;

int64_t leading_number(std::string_view text) {
    int64_t number = -1;
    std::from_chars(text.begin(), text.end(), number);
    return number;
}

std::string unpack_tree(const std::string& text) {
    const Bytes packed = parse_hex(text);
    const size_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    std::string json(size <= default_file_limit ? size : 0, ' ');
    if (ZSTD_decompress(json.data(), json.size(), packed.data(), packed.size()) != size) {
        throw InputError("a syntax tree in the build cache is damaged");
    }
    return json;
}

/// The trees of one run, by the compiler's last id in each.
using Run = std::map<int64_t, const SyntaxTree*>;

}  // namespace

class SyntaxTree {
public:
    SyntaxTree(PackedTree packed, uint64_t number, const Run& run, std::string_view text)
        : packed_(std::move(packed)), number_(number), run_(run), text_(text) {}

    [[nodiscard]] const Node& unit() const {
        std::call_once(once_, [&] { unpack(); });
        return nodes_.front();
    }

    /// The node that has this id in the run that made this tree.
    [[nodiscard]] const Node* resolve(std::string_view id_text) const {
        const int64_t id = leading_number(id_text);
        const auto holder = run_.lower_bound(id);
        if (id < 0 || holder == run_.end()) return nullptr;
        const SyntaxTree& tree = *holder->second;
        std::ignore = tree.unit();
        const auto found = tree.by_distance_.find(holder->first - id);
        return found == tree.by_distance_.end() ? nullptr : found->second;
    }

    [[nodiscard]] std::string_view text() const { return text_; }

private:
    void unpack() const try {
        const std::string json = unpack_tree(packed_.packed);
        simdjson::dom::parser parser;
        constexpr size_t most_depth = 8192;
        if (parser.allocate(json.size(), most_depth) != simdjson::SUCCESS) throw std::bad_alloc();
        add_node(parser.parse_into_document(document_, json), nullptr, "");
    } catch (const simdjson::simdjson_error& error) {
        throw InputError(std::string("cannot read the compiler's syntax tree: ") + error.what());
    }

    const Node* add_node(Element json, Node* parent, std::string_view field) const {
        Node& node = nodes_.emplace_back();
        const std::string_view src = json["src"];
        node.kind_ = json["nodeType"];
        node.field_ = field;
        node.id_ = (number_ << 32U) | nodes_.size();
        node.range_ = {
            .source = packed_.source,
            .offset = static_cast<uint32_t>(leading_number(src)),
            .length = static_cast<uint32_t>(leading_number(src.substr(src.find(':') + 1)))};
        // What the compiler makes up, such as a missing list of results, has no place.
        if (uint64_t{node.range_.offset} + node.range_.length > text_.size()) {
            node.range_ = {.source = packed_.source,
                           .offset = parent == nullptr ? 0 : parent->range_.offset};
        }
        node.parent_ = parent;
        node.tree_ = this;
        if (json["id"].is_int64()) by_distance_[packed_.last_id - int64_t{json["id"]}] = &node;
        for (const auto [name, value] : json.get_object()) add_field(node, name, value);
        if (json["externalReferences"].is_array()) link_assembly(node, json["externalReferences"]);
        if (parent != nullptr) parent->children_.push_back(&node);
        std::ranges::stable_sort(node.children_, {},
                                 [](const Node* child) { return child->range_.offset; });
        return &node;
    }

    void add_field(Node& node, std::string_view name, Element value) const {
        if (name == "id" || name == "src" || name == "nodeType" || name == "externalReferences") {
            return;
        }
        if (name == "typeDescriptions") {
            if (value["typeString"].is_string()) add_field(node, "typeString", value["typeString"]);
        } else if (name == "exportedSymbols") {
            Node::Field names{.name = "exported"};
            for (const auto [symbol, ids] : value.get_object()) {
                names.texts.push_back(symbol);
                add_field(node, strings_.emplace_back("exported:" + std::string(symbol)), ids);
            }
            node.fields_.push_back(std::move(names));
        } else if (!value.is_null()) {
            Node::Field field{.name = name};
            add_items(node, field, value);
            node.fields_.push_back(std::move(field));
        }
    }

    /// Lists, and objects that are not nodes, are flattened.
    void add_items(Node& node, Node::Field& field, Element value) const {
        if (value.is_null()) {
            field.nodes.push_back(nullptr);
        } else if (value.is_array()) {
            for (const Element item : value) add_items(node, field, item);
        } else if (value["nodeType"].is_string()) {
            field.nodes.push_back(add_node(value, &node, field.name));
        } else if (value.is_object()) {
            for (const auto member : value.get_object()) {
                if (!member.value.is_null()) add_items(node, field, member.value);
            }
        } else if (value.is_string()) {
            field.texts.push_back(value.get_string());
        } else if (value.is_bool()) {
            field.texts.emplace_back(value.get_bool().value() ? "true" : "false");
        } else {
            field.texts.emplace_back(strings_.emplace_back(simdjson::minify(value)));
        }
    }

    /// The compiler lists beside a block of assembly which of its names are Solidity's.
    void link_assembly(const Node& assembly, Element references) const {
        std::map<int64_t, Element> by_offset;
        for (const Element reference : references) {
            if (!reference["src"].is_string()) continue;
            by_offset.emplace(leading_number(reference["src"]), reference["declaration"]);
        }
        // Its descendants are the nodes that were made after it.
        for (auto node = nodes_.rbegin(); &*node != &assembly; ++node) {
            const auto found = by_offset.find(node->range_.offset);
            if (node->is("YulIdentifier") && found != by_offset.end()) {
                add_field(*node, "referencedDeclaration", found->second);
            }
        }
    }

    PackedTree packed_;
    uint64_t number_;
    const Run& run_;
    std::string_view text_;

    mutable std::once_flag once_;
    mutable simdjson::dom::document document_;
    mutable std::deque<Node> nodes_;
    mutable std::deque<std::string> strings_;
    mutable std::map<int64_t, const Node*> by_distance_;
};

namespace {

class PackedSyntax final : public Syntax {
public:
    PackedSyntax(std::vector<std::vector<PackedTree>> runs, std::vector<std::string> texts)
        : texts_(std::move(texts)), runs_(runs.size()) {
        // Two versions of the compiler may make different trees of one text.
        std::map<std::pair<uint32_t, int64_t>, const SyntaxTree*> by_size;
        for (size_t run = 0; run < runs.size(); ++run) {
            for (PackedTree& packed : runs[run]) {
                const uint32_t source = packed.source;
                const int64_t last_id = packed.last_id;
                const SyntaxTree*& tree = by_size[{source, last_id - packed.first_id}];
                if (tree == nullptr) {
                    tree = &trees_.emplace_back(std::move(packed), trees_.size(), runs_[run],
                                                texts_.at(source));
                }
                runs_[run][last_id] = tree;
                by_source_.emplace(source, tree);
            }
        }
    }

    [[nodiscard]] const Node& unit(uint32_t source) const override {
        return by_source_.at(source)->unit();
    }

private:
    std::vector<std::string> texts_;
    std::vector<Run> runs_;
    std::deque<SyntaxTree> trees_;
    std::map<uint32_t, const SyntaxTree*> by_source_;
};

}  // namespace

const Node* Node::declaration() const { return tree_->resolve(text("referencedDeclaration")); }

std::vector<const Node*> Node::references(std::string_view field) const {
    std::vector<const Node*> nodes;
    for (const std::string_view id : texts(field)) {
        if (const Node* node = tree_->resolve(id)) nodes.push_back(node);
    }
    return nodes;
}

std::string_view Node::source_text() const {
    return tree_->text().substr(range_.offset, range_.length);
}

std::string pack_tree(const std::string& json) {
    constexpr int level = 6;
    Bytes packed(ZSTD_compressBound(json.size()));
    packed.resize(ZSTD_compress(packed.data(), packed.size(), json.data(), json.size(), level));
    return to_hex(packed);
}

std::shared_ptr<const Syntax> make_syntax(std::vector<std::vector<PackedTree>> runs,
                                          std::vector<std::string> texts) {
    return std::make_shared<PackedSyntax>(std::move(runs), std::move(texts));
}

}  // namespace assay::project
