#include "json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>
#include <cmath>
#include <map>

namespace orrery {
namespace {

using Json = nlohmann::ordered_json;

struct JsonWriter {
    Json operator()(std::monostate /*nothing*/) const { return nullptr; }
    Json operator()(bool value) const { return value; }
    Json operator()(const std::string& value) const { return value; }

    Json operator()(std::integral auto value) const {
        constexpr std::int64_t exact = std::int64_t{1} << 53U;
        const bool safe = std::cmp_less(value, exact) && std::cmp_greater(value, -exact);
        return safe ? Json(value) : Json(std::to_string(value));
    }

    Json operator()(double value) const {
        return std::isfinite(value) ? Json(value) : Json(to_text(value));
    }

    /// The double nearest to the float's shortest digits prints as those digits.
    Json operator()(float value) const {
        const std::string digits = to_text(value);
        double nearest = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), nearest);
        return (*this)(static_cast<float>(nearest) == value ? nearest : value);
    }

    Json operator()(const Value::List& list) const {
        Json json = Json::array();
        for (const Value& item : list) {
            json.push_back(std::visit(*this, item.data()));
        }
        return json;
    }

    /// The library's ordered object would search all its keys for each new one.
    Json operator()(const Value::Table& table) const {
        Json json = Json::object();
        auto& members = json.get_ref<Json::object_t&>();
        members.reserve(table.size());
        std::map<std::string_view, Json*> known;
        for (const auto& [key, item] : table) {
            Json*& place = known[key];
            place = place != nullptr ? place : &members.emplace_back(key, nullptr).second;
            *place = std::visit(*this, item.data());
        }
        return json;
    }
};

/// Builds the value as the parser goes, which does not recurse.
class JsonReader final : public nlohmann::json_sax<Json> {
public:
    Value take() { return std::move(root_); }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(std::int64_t value) override { return add(value); }
    bool number_unsigned(std::uint64_t value) override { return add(value); }
    bool number_float(double value, const std::string& /*text*/) override { return add(value); }
    bool string(std::string& value) override { return add(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Value::Table{}); }
    bool start_array(std::size_t /*size*/) override { return open(Value::List{}); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& name) override {
        open_.back().edit<Value::Table>()->emplace_back(std::move(name), Value());
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const Json::exception& error) override {
        throw Error(error.what());
    }

private:
    bool add(Value value) {
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (auto* list = open_.back().edit<Value::List>()) {
            list->push_back(std::move(value));
        } else {
            open_.back().edit<Value::Table>()->back().second = std::move(value);
        }
        return true;
    }

    bool open(Value container) {
        if (open_.size() == most_value_depth) {
            throw Error(fmt::format("the JSON nests more than {} deep", most_value_depth));
        }
        open_.push_back(std::move(container));
        return true;
    }

    bool close() {
        Value whole = std::move(open_.back());
        open_.pop_back();
        return add(std::move(whole));
    }

    std::vector<Value> open_;
    Value root_;
};

} // namespace

std::string to_json(const Value& value) {
    return std::visit(JsonWriter{}, value.data())
        .dump(-1, ' ', false, Json::error_handler_t::replace);
}

Value parse_json(std::string_view text) {
    JsonReader reader;
    Json::sax_parse(text, &reader);
    return reader.take();
}

} // namespace orrery
