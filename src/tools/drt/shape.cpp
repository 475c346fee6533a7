#include "tools/drt/shape.hpp"

#include <algorithm>
#include <unordered_set>

namespace assay::drt {
namespace {

using Kind = Shape::Kind;

bool has_no_value(const Shape* shape) {
    return shape == nullptr || shape->height >= Shape::no_value;
}

size_t height_of(const Shape& shape) {
    if (shape.count.least > shape.count.most) return Shape::no_value;
    size_t height = shape.kind == Kind::choice ? Shape::no_value : 0;
    const auto need = [&](const Shape* part) {
        height = std::max(height, has_no_value(part) ? Shape::no_value : part->height + 1);
    };
    if (shape.kind == Kind::choice) {
        for (const Shape* option : shape.parts) height = std::min(height, option->height + 1);
    } else if (shape.kind == Kind::array) {
        for (const Shape* item : shape.parts) need(item);
        if (shape.count.least > shape.parts.size()) need(shape.rest);
    }
    for (const Shape::Property& property : shape.properties) {
        if (property.is_required) need(property.value);
    }
    return height;
}

class Writer {
public:
    explicit Writer(Choices& choices) : choices_(choices) {}

    void write(const Shape& shape) {
        choices_.part(&shape, [&] { write_inside(shape); });
    }

    std::string out;

private:
    /// A recursive schema would grow without end, so past these only what must be is written.
    [[nodiscard]] bool must_end(const Shape& shape) const {
        constexpr size_t most_recursions = 4;
        constexpr size_t most_choices = 20'000;
        return choices_.size() > most_choices ||
               static_cast<size_t>(std::ranges::count(open_, &shape)) > most_recursions;
    }

    void write_inside(const Shape& shape) {
        constexpr size_t depth_limit = 900;
        constexpr size_t size_limit = size_t{1} << 24U;
        if (open_.size() > depth_limit || out.size() > size_limit) throw DeadEnd{};
        open_.push_back(&shape);
        switch (shape.kind) {
            case Kind::choice:
                write(*shape.parts[choices_.below(must_end(shape) ? 1 : shape.parts.size())]);
                break;
            case Kind::constant: out += shape.text; break;
            case Kind::number: shape.numbers->write(choices_, out); break;
            case Kind::string: write_string(shape); break;
            case Kind::array: write_array(shape); break;
            case Kind::object: write_object(shape); break;
        }
        open_.pop_back();
    }

    void write_string(const Shape& shape) {
        out += '"';
        const size_t length = shape.pattern.write(choices_, out);
        if (length < shape.count.least || length > shape.count.most) throw DeadEnd{};
        out += '"';
    }

    /// Writes an item or a key and its separator, unless a few attempts give only repeats.
    bool write_new(const Shape& shape, std::unordered_set<std::string>& seen, char separator) {
        constexpr int most_attempts = 8;
        const size_t start = out.size();
        for (int attempt = 0; attempt < most_attempts; ++attempt) {
            write(shape);
            if (seen.insert(identity_of(out.substr(start))).second) {
                out += separator;
                return true;
            }
            out.resize(start);
        }
        return false;
    }

    /// The same for equal values, though 1 can be written as 1.0, and a key in more than one way.
    static std::string identity_of(const std::string& text) {
        Json value = *parse_json(text);
        const auto respell = [](this const auto& self, Json& json) -> void {
            if (json.kind == Json::Kind::number && json.text.ends_with(".0")) {
                json.text.resize(json.text.size() - 2);
            }
            for (Json& item : json.items) self(item);
        };
        respell(value);
        return to_text(value);
    }

    [[nodiscard]] Choices::Count further(const Shape& shape, size_t present) const {
        if (present > shape.count.most) throw DeadEnd{};
        const size_t most = shape.count.most == SIZE_MAX ? SIZE_MAX : shape.count.most - present;
        const auto recursions = static_cast<size_t>(std::ranges::count(open_, &shape));
        return {.least = shape.count.least - std::min(present, shape.count.least),
                .most = most,
                .usual = must_end(shape)
                             ? 0
                             : std::max<size_t>(1, shape.count.usual >> (recursions - 1) * 2)};
    }

    void close(const Shape& shape, size_t present, char bracket) {
        if (present < shape.count.least || present > shape.count.most) throw DeadEnd{};
        if (present != 0) out.pop_back();
        out += bracket;
    }

    void write_array(const Shape& shape) {
        out += '[';
        size_t present = 0;
        std::unordered_set<std::string> seen;
        const auto add = [&](const Shape& item) {
            if (shape.has_unique_items) return write_new(item, seen, ',');
            write(item);
            out += ',';
            return true;
        };
        for (; present < shape.parts.size(); ++present) {
            if (!add(*shape.parts[present])) throw DeadEnd{};
        }
        if (shape.rest != nullptr) {
            choices_.repeat(further(shape, present), [&] { present += add(*shape.rest) ? 1 : 0; });
        }
        close(shape, present, ']');
    }

    void write_object(const Shape& shape) {
        out += '{';
        size_t present = 0;
        const auto add_value = [&](const Shape& value) {
            write(value);
            out += ',';
            ++present;
        };
        for (const Shape::Property& property : shape.properties) {
            const auto add = [&] {
                out += property.key;
                out += ':';
                add_value(*property.value);
            };
            if (property.is_required) {
                add();
            } else if (!has_no_value(property.value)) {
                choices_.repeat({.most = 1, .usual = must_end(shape) ? 0U : 1U}, add);
            }
        }
        if (shape.rest != nullptr) {
            std::unordered_set<std::string> seen;
            for (const Shape::Property& property : shape.properties) seen.insert(property.key);
            choices_.repeat(further(shape, present), [&] {
                if (write_new(*shape.keys, seen, ':')) add_value(*shape.rest);
            });
        }
        close(shape, present, '}');
    }

    Choices& choices_;
    std::vector<const Shape*> open_;
};

}  // namespace

void settle(std::deque<Shape>& shapes) {
    for (bool changed = true; changed;) {
        changed = false;
        for (Shape& shape : shapes) {
            const size_t height = height_of(shape);
            changed = std::exchange(shape.height, height) != height || changed;
        }
    }
    for (Shape& shape : shapes) {
        if (has_no_value(shape.rest) || (shape.keys && has_no_value(shape.keys)))
            shape.rest = nullptr;
        if (shape.kind != Kind::choice) continue;
        std::erase_if(shape.parts, has_no_value);
        std::ranges::stable_sort(shape.parts, {}, &Shape::height);
    }
}

std::string write_value(const Shape& shape, Choices& choices) {
    Writer writer(choices);
    writer.write(shape);
    return std::move(writer.out);
}

}  // namespace assay::drt
