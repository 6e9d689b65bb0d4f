#include "checks.hpp"

#include "reflection/tagged_value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace orrery {
namespace {

std::uint64_t parse_hash(std::string_view text) {
    const std::string_view digits =
        text.substr(text.starts_with("0x") || text.starts_with("0X") ? 2 : 0);
    std::uint64_t hash = 0;
    const auto [end, problem] =
        std::from_chars(digits.data(), digits.data() + digits.size(), hash, 16);
    if (problem != std::errc{} || end != digits.data() + digits.size()) {
        throw Error(fmt::format("--expect-hash: {} is not a hash such as 0x2ff4b15d6510b88d",
                                excerpt(text)));
    }
    return hash;
}

} // namespace

Value to_value(const std::vector<CheckResult>& results) {
    Value::List list;
    for (const auto& [name, failure] : results) {
        list.emplace_back(Value::Table{{"check", name},
                                       {"ok", failure.empty()},
                                       {"failure", failure.empty() ? Value() : Value(failure)}});
    }
    return list;
}

Checks::Checks(const Conditions& conditions, const Engine& engine) : engine_(&engine) {
    const auto prepare = [&](const std::string& option, const std::string& text) {
        try {
            Condition condition{option, Expression(text)};
            condition.expression.check(engine.reader());
            try {
                (void)condition.expression.holds(engine.reader());
                condition.could_be_read = true;
            } catch (const Absent&) {
                condition.could_be_read = false;
            }
            return condition;
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", option, error.what()));
        }
    };
    for (const std::string& text : conditions.asserts) {
        asserts_.push_back(prepare("--assert", text));
    }
    for (const std::string& text : conditions.expects) {
        expects_.push_back(prepare("--expect", text));
    }
    if (!conditions.expect_hash.empty()) {
        hash_ = parse_hash(conditions.expect_hash);
    }
}

// An entity that was there at the start and has gone fails the check. One that is missing both then
// and now is more likely misspelt, which is bad input.
void Checks::evaluate(Condition& condition, bool may_wait) const {
    const WorldReader reader = engine_->reader();
    try {
        const bool holds = condition.expression.holds(reader);
        condition.could_be_read = true;
        if (holds) {
            return;
        }
    } catch (const Unset&) {
        if (may_wait && !condition.could_be_read) {
            return;
        }
    } catch (const Error& error) {
        if (!condition.could_be_read || dynamic_cast<const Absent*>(&error) == nullptr) {
            throw Error(fmt::format("{}: {}", condition.option, error.what()));
        }
    }
    condition.failure =
        fmt::format("failed at tick {}: {}", engine_->tick(), condition.expression.explain(reader));
}

bool Checks::check_tick() {
    for (Condition& condition : asserts_) {
        evaluate(condition, true);
    }
    return std::ranges::all_of(asserts_, &std::string::empty, &Condition::failure);
}

std::string Checks::first_broken(const std::vector<Condition>& conditions) {
    const auto broken =
        std::ranges::find_if_not(conditions, &std::string::empty, &Condition::failure);
    return broken != conditions.end() ? broken->expression.text() : "";
}

std::string Checks::hash_failure() const {
    const std::uint64_t hash = engine_->hash();
    return hash == hash_
               ? ""
               : fmt::format("failed at tick {}: the hash is {}", engine_->tick(), hash_text(hash));
}

std::vector<CheckResult> Checks::finish(bool ended_early) {
    const std::string unseen =
        fmt::format("was not checked: the run ended early, at tick {}", engine_->tick());
    std::vector<CheckResult> results;
    const auto add = [&](const Condition& condition, const std::string& failure) {
        results.push_back(
            {fmt::format("{} {}", condition.option, condition.expression.text()), failure});
    };
    for (Condition& condition : asserts_) {
        if (!ended_early && !condition.could_be_read) {
            evaluate(condition, false);
        }
        add(condition, condition.failure);
    }
    for (Condition& condition : expects_) {
        if (!ended_early) {
            evaluate(condition, false);
        }
        add(condition, ended_early ? unseen : condition.failure);
    }
    if (hash_) {
        results.push_back(
            {"--expect-hash " + hash_text(*hash_), ended_early ? unseen : hash_failure()});
    }
    return results;
}

} // namespace orrery
