#include "findings.hpp"

#include "reflection/json.hpp"

#include <fmt/core.h>

namespace orrery::sweep {
namespace {

template <class T> const T& member_in(const Value& object, std::string_view key) {
    const Value* member = object.find(key);
    if (member == nullptr || member->as<T>() == nullptr) {
        throw Error(fmt::format("it lacks its \"{}\"", key));
    }
    return *member->as<T>();
}

Value written(const Mishap& mishap) {
    return Value::Table{{"kind", mishap.kind},
                        {"cause", mishap.cause},
                        {"message", mishap.message},
                        {"tick", mishap.tick}};
}

Mishap mishap_in(const Value& object) {
    const Value mishap = member_in<Value::Table>(object, "mishap");
    return {text_in(mishap, "kind"), text_in(mishap, "cause"), text_in(mishap, "message"),
            number_in(mishap, "tick")};
}

Value written(const Verdict& verdict) {
    Value object = Value::Table{{"seed", verdict.seed}};
    if (verdict.hash) {
        object.set("hash", *verdict.hash);
    }
    if (verdict.mishap) {
        object.set("mishap", written(*verdict.mishap));
    }
    return object;
}

Verdict verdict_of(const Value& object) {
    Verdict verdict{number_in(object, "seed")};
    if (object.find("hash") != nullptr) {
        verdict.hash = number_in(object, "hash");
    }
    if (object.find("mishap") != nullptr) {
        verdict.mishap = mishap_in(object);
    }
    return verdict;
}

Value written(const Identity& identity) {
    return Value::Table{{"identity", Value::Table(identity.begin(), identity.end())}};
}

Value written(const std::vector<Verdict>& verdicts) {
    Value::List list;
    for (const Verdict& verdict : verdicts) {
        list.push_back(written(verdict));
    }
    return Value::Table{{"verdicts", std::move(list)}};
}

Value written(const Exhibit& exhibit) {
    return Value::Table{{"seed", exhibit.seed},
                        {"mishap", written(exhibit.mishap)},
                        {"original_inputs", exhibit.original_inputs},
                        {"shrunk_inputs", exhibit.shrunk_inputs},
                        {"inputs", exhibit.inputs},
                        {"runs", exhibit.runs},
                        {"recurs", exhibit.recurs},
                        {"is_recorded", exhibit.is_recorded}};
}

Value written(const Complaint& complaint) {
    return Value::Table{{"complaint", complaint.message},
                        {"outcome", static_cast<int>(complaint.outcome)}};
}

Value written(const std::vector<std::uint64_t>& seeds) {
    return Value::Table{{"seeds", Value::List(seeds.begin(), seeds.end())}};
}

} // namespace

const std::string& text_in(const Value& object, std::string_view key) {
    return member_in<std::string>(object, key);
}

std::uint64_t number_in(const Value& object, std::string_view key) {
    const Value* member = object.find(key);
    if (member == nullptr || !member->unsigned_integer()) {
        throw Error(fmt::format("it lacks its \"{}\"", key));
    }
    return *member->unsigned_integer();
}

std::string encode(const Finding& finding) {
    return to_json(std::visit([](const auto& content) { return written(content); }, finding));
}

std::string encode(const Order& order) {
    return to_json(std::visit([](const auto& content) { return written(content); }, order));
}

Finding decode_finding(std::string_view line) {
    const Value object = parse_json(line);
    if (object.find("identity") != nullptr) {
        Identity identity;
        for (const auto& [part, value] : member_in<Value::Table>(object, "identity")) {
            identity[part] = text_in(*object.find("identity"), part);
        }
        return identity;
    }
    if (object.find("verdicts") != nullptr) {
        std::vector<Verdict> verdicts;
        for (const Value& verdict : member_in<Value::List>(object, "verdicts")) {
            verdicts.push_back(verdict_of(verdict));
        }
        return verdicts;
    }
    if (object.find("complaint") != nullptr) {
        return Complaint{text_in(object, "complaint"),
                         static_cast<Outcome>(number_in(object, "outcome"))};
    }
    return Exhibit{number_in(object, "seed"),
                   mishap_in(object),
                   number_in(object, "original_inputs"),
                   number_in(object, "shrunk_inputs"),
                   member_in<Value::List>(object, "inputs"),
                   number_in(object, "runs"),
                   member_in<bool>(object, "recurs"),
                   member_in<bool>(object, "is_recorded")};
}

Order decode_order(std::string_view line) {
    const Value object = parse_json(line);
    if (object.find("seeds") == nullptr) {
        return verdict_of(object);
    }
    std::vector<std::uint64_t> seeds;
    for (const Value& seed : member_in<Value::List>(object, "seeds")) {
        seeds.push_back(seed.unsigned_integer().value_or(0));
    }
    return seeds;
}

} // namespace orrery::sweep
