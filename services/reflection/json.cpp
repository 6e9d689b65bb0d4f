#include "json.hpp"

#include <nlohmann/json.hpp>

#include <charconv>
#include <cmath>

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

    Json operator()(const Value::Table& table) const {
        Json json = Json::object();
        for (const auto& [key, item] : table) {
            json[key] = std::visit(*this, item.data());
        }
        return json;
    }
};

Value from_json(const Json& json) {
    if (json.is_array()) {
        Value::List list;
        for (const Json& item : json) {
            list.push_back(from_json(item));
        }
        return list;
    }
    if (json.is_object()) {
        Value::Table table;
        for (const auto& item : json.items()) {
            table.emplace_back(item.key(), from_json(item.value()));
        }
        return table;
    }
    switch (json.type()) {
    case Json::value_t::boolean:
        return json.get<bool>();
    case Json::value_t::number_integer:
        return json.get<std::int64_t>();
    case Json::value_t::number_unsigned:
        return json.get<std::uint64_t>();
    case Json::value_t::number_float:
        return json.get<double>();
    case Json::value_t::string:
        return json.get<std::string>();
    default:
        return {};
    }
}

} // namespace

std::string to_json(const Value& value) {
    return std::visit(JsonWriter{}, value.data())
        .dump(-1, ' ', false, Json::error_handler_t::replace);
}

Value parse_json(std::string_view text) {
    try {
        return from_json(Json::parse(text));
    } catch (const Json::exception& exception) {
        throw Error(exception.what());
    }
}

} // namespace orrery
