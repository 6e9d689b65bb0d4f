// Runs a system's `each` over a query, at nearly the speed of plain Lua.
//
// Reading a field through a reference is a call into C. So the numbers that the script's source
// names are mirrored in plain tables. A generated Lua loop trades them for the next entity's in one
// call, and any other field falls through to a reference.
#pragma once

#include "runtime.hpp"

#include <set>
#include <string>
#include <vector>

namespace orrery::script {

struct QueryNames {
    std::vector<std::string> with;
    std::vector<std::string> without;
};

class EachLoop {
public:
    /// The last term of a query gives the entity.
    static constexpr std::size_t most_terms = ORR_MAX_TERMS - 1;

    /// Inside the sandbox. Only the fields in `field_names` are mirrored.
    EachLoop(Runtime& runtime, const QueryNames& names, const std::set<std::string>& field_names);

    /// Inside `Runtime::run`, with the function on top of the stack.
    void run(float seconds);

private:
    /// A number or a vector at the top of a component.
    struct Mirror {
        std::uint32_t term;
        const Place::Member* member;
    };

    struct Number {
        enum class Kind : std::uint8_t { unbounded, bounded, part_of_rotation };

        const Place* place;
        std::uint32_t term;
        std::uint32_t offset;
        Kind kind;
        bool is_double;
        double value = 0; ///< As the script got it.
    };

    /// A component of the query, and its rows in the view at hand.
    struct Term {
        Table* table;
        std::size_t row_size;
        const std::byte* rows = nullptr;
        std::byte* writable = nullptr; ///< Once one of them has been written.
    };

    void add_mirrors(std::uint32_t term, const std::set<std::string>& field_names);
    [[nodiscard]] std::string source() const;
    [[nodiscard]] Handle row_handle(std::uint32_t term) const;
    void push_row(std::uint32_t term);
    void push_tables();
    void find_matches();
    void take_numbers();
    void take_rotation(std::size_t first);
    void store_number(const Number& number, double value);
    void next_view(std::uint32_t slot);
    bool open_rows(Entity entity);
    int exchange();
    int assign();
    int copy_row();
    int pairs();

    template <int (EachLoop::*Member)()> static int call_member(lua_State* lua) {
        return (static_cast<EachLoop*>(lua_touserdata(lua, lua_upvalueindex(1)))->*Member)();
    }

    Runtime* runtime_;
    lua_State* lua_;
    orr_query query_{};
    std::vector<Term> terms_;
    std::vector<Mirror> mirrors_;
    std::vector<Number> numbers_;
    int loop_ = LUA_NOREF;

    std::vector<Entity> matches_;
    orr_run view_{};
    std::uint32_t view_epoch_ = 0;
    std::size_t next_ = 0;
};

} // namespace orrery::script
