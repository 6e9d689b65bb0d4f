#include "extremes.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace orrery::test {
namespace {

std::vector<std::string> extremes_like(const Value& value) {
    if (value.as<double>() != nullptr) {
        return {"1.7e308", "-1.7e308", "1e30", "1e11"};
    }
    if (value.as<float>() != nullptr) {
        return {"3e38", "-3e38", "1e19", "1e-44"};
    }
    return {};
}

/// A vector gets each value in all its parts, and in its first alone.
void add_for_vector(const Value::List& parts, const std::string& path,
                    std::vector<std::string>& assignments) {
    for (const std::string& extreme : extremes_like(parts.front())) {
        std::string all = extreme;
        std::string first = extreme;
        for (std::size_t i = 1; i < parts.size(); ++i) {
            all += ',' + extreme;
            first += ',' + to_text(parts[i]);
        }
        assignments.push_back(fmt::format("{}=[{}]", path, all));
        assignments.push_back(fmt::format("{}=[{}]", path, first));
    }
}

void add_assignments(const Value& value, const std::string& path,
                     std::vector<std::string>& assignments) {
    const auto* list = value.as<Value::List>();
    if (const auto* table = value.as<Value::Table>()) {
        for (const auto& [name, member] : *table) {
            add_assignments(member, fmt::format("{}.{}", path, name), assignments);
        }
    } else if (list != nullptr && !list->empty() && list->front().number()) {
        add_for_vector(*list, path, assignments);
    } else if (list != nullptr) {
        for (std::size_t i = 0; i < list->size(); ++i) {
            add_assignments((*list)[i], fmt::format("{}[{}]", path, i), assignments);
        }
    }
    for (const std::string& extreme : extremes_like(value)) {
        assignments.push_back(fmt::format("{}={}", path, extreme));
    }
}

} // namespace

int try_extremes(Engine& engine, const std::vector<std::string>& paths,
                 const std::function<void()>& use) {
    std::vector<std::string> assignments;
    for (const std::string& path : paths) {
        add_assignments(engine.get(path), path, assignments);
    }

    const Engine::Snapshot start = engine.snapshot();
    int used = 0;
    for (const std::string& assignment : assignments) {
        if (error_of([&] { set(engine, assignment); }).empty()) {
            const std::string refusal = error_of(use);
            EXPECT_THAT(refusal, testing::Not(testing::ContainsRegex("NaN|nan|inf|finite")))
                << assignment;
            used += refusal.empty() ? 1 : 0;
            engine.restore(start);
        }
    }
    return used;
}

int step_at_extremes(Engine& engine, const std::vector<std::string>& paths) {
    return try_extremes(engine, paths, [&] { step(engine, 3); });
}

std::string entities(int count, const std::string& components) {
    std::string text;
    for (int number = 0; number < count; ++number) {
        text += "[[entity]]\n";
        for (const char character : components) {
            text += character == '@' ? std::to_string(number) : std::string(1, character);
        }
        text += '\n';
    }
    return text;
}

} // namespace orrery::test
