// The rules that make scripts deterministic and bounded.
#include "scripts.hpp"

#include <script_sandbox/lua_function.hpp>

#include <bit>
#include <clocale>
#include <cstdlib>

namespace orrery::script {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

auto is_refused_write(const std::string& what) {
    return AllOf(StartsWith("s1.lua:1: cannot change " + what), HasSubstr("self.vars"));
}

/// Ways to go on after an error in `f`.
const std::vector<std::string> evasions{
    "f()",
    "pcall(f)",
    "while true do pcall(pcall, f) end",
    "xpcall(f, function() while true do end end)",
    R"(pcall(function() local c <close> = setmetatable({}, {__close = function() error() end})
       f() end))",
    "pcall(table.sort, {1, 2}, f)",
};

/// `body` must end its call with `message` whatever surrounds it, and leave the sandbox usable.
void expect_fatal(Limits limits, const std::string& body, const std::string& message) {
    Scripts scripts(limits);
    for (const std::string& evasion : evasions) {
        EXPECT_THAT(
            scripts.run("local function f() " + body + " end", evasion + " return 'went on'"),
            AllOf(testing::ContainsRegex("^[a-z0-9]+\\.lua:1: "), HasSubstr(message)))
            << body << " in " << evasion;
        EXPECT_EQ(scripts.run("", "return #('x'):rep(100000) + select(2, pcall(error, 1))"),
                  "100001");
    }
}

TEST(State, CountingInAGlobalOrAnUpvalueIsAnErrorThatNamesIt) {
    EXPECT_THAT(run("count = 0", "count = count + 1"), is_refused_write("global 'count'"));
    EXPECT_THAT(run("fresh = 1"), is_refused_write("global 'fresh'"));
    EXPECT_THAT(run("function helper() end"), is_refused_write("global 'helper'"));
    EXPECT_THAT(run("local count = 0", "count = count + 1"), is_refused_write("upvalue 'count'"));
    EXPECT_THAT(run("local n", "local a a, n = 1, 2"), is_refused_write("upvalue 'n'"));
    EXPECT_THAT(run("local n", "do local n end n = 1"), is_refused_write("upvalue 'n'"));
    EXPECT_THAT(run("local n", "local n = (function() n = 1 end)()"),
                is_refused_write("upvalue 'n'"));
}

TEST(State, AClosureIsFrozenOnlyIfItWasMadeWhileLoading) {
    const std::string factory =
        "local function counter(n) return function() n = n + 1 return n end end "
        "local early = counter(0) early() total = 0 "
        "local function add() total = total + early() end add()";
    EXPECT_EQ(run(factory, "local late = counter(total) late() return late()"), "4");
    EXPECT_THAT(run(factory, "early()"), is_refused_write("upvalue 'n'"));
}

TEST(State, NoWayOfWritingChangesAFrozenTable) {
    for (const char* write : {"t[1] = 0",
                              "t.new = 1",
                              "t.inner.x = nil",
                              "rawset(t, 1, 0)",
                              "table.insert(t, 0)",
                              "table.insert(t, 1, 0)",
                              "table.remove(t)",
                              "table.sort(t)",
                              "table.move({0}, 1, 1, 1, t)",
                              "setmetatable(t, {})",
                              "getmetatable(t.inner).x = 1",
                              "global.x = 1",
                              "hidden().x = 1",
                              "select(2, pairs(t)).x = 1",
                              "select(2, next(t, 2)).x = 1",
                              "rawget(t, 'inner').x = 0",
                              "getmetatable(setmetatable({}, t)).x = 1",
                              "t.inner.self.x = 0",
                              "math.pi = 3",
                              "string.extra = 1"}) {
        EXPECT_THAT(run("local t = {2, 1, inner = setmetatable({x = 1}, {__index = function(self) "
                        "return self end})} global = {} local hidden "
                        "do local secret = {} hidden = function() return secret end end",
                        write),
                    is_refused_write(""))
            << write;
    }
    EXPECT_THAT(run("local M = {}", "M.count = 1"), is_refused_write("field 'count'"));
}

TEST(State, FreezesLongChainsWithoutRecursion) {
    EXPECT_THAT(run("local t = {} for i = 1, 50000 do t = {t} end",
                    "local u = t while u[1] do u = u[1] end u.x = 1"),
                is_refused_write("field 'x'"));
}

TEST(State, IteratorsMadeWhileLoadingCarryNothingBetweenCalls) {
    EXPECT_THAT(run("local words = ('a b'):gmatch('%a') assert(words() == 'a')", "return words()"),
                is_refused_write("the position of this gmatch"));
    EXPECT_EQ(run("local step, t = pairs{a = 1, b = 2} step(t)", "step(t, 'a') return step(t)"),
              "a");
}

TEST(Library, WhatIsLeftOutSaysWhy) {
    for (const std::string use :
         {"io.open()", "os.time()", "debug.sethook()", "coroutine.wrap()", "collectgarbage()",
          "load''", "loadfile()", "dofile()", "_G.x = 1"}) {
        const std::string name = use.substr(0, use.find_first_of(".('"));
        EXPECT_THAT(run(use), StartsWith("s1.lua:1: '" + name + "' is not available to scripts: "));
        EXPECT_EQ(run("return " + name), "nil");
    }
    EXPECT_THAT(run("string.dump(type)"), HasSubstr("'string.dump' is not available"));
    EXPECT_EQ(run("function load() return 1 end", "return load()"), "1");
    EXPECT_EQ(run("return ('').dump or getmetatable('') or warn or math.pow or undefined"), "nil");
}

TEST(Library, RefusesWeakTablesAndFinalisers) {
    for (const char* use :
         {"setmetatable({}, {__mode = 'k'})", "setmetatable({}, {__gc = true})",
          "setmetatable({}, weak)", "local m = {} setmetatable({}, m) m.__mode = 'v'",
          "local m = {} setmetatable({}, m) function m:__gc() end",
          "local m = {} setmetatable({}, m) rawset(m, '__mode', 'v')",
          "local m = {} setmetatable({}, m) m['__' .. 'mode'] = 'v'"}) {
        EXPECT_THAT(run("local weak = {__mode = 'v'}", use),
                    AllOf(StartsWith("s1.lua:1: "), HasSubstr("not available to scripts")))
            << use;
    }
}

TEST(Text, ShowsNoAddress) {
    EXPECT_EQ(run("local named = setmetatable({}, {__name = 'thing'})",
                  "return tostring({}) .. ('|%s|%s|%6s'):format(type, function() end, named)"),
              "table|function|function| thing");
    EXPECT_THAT(run("return ('%d%-20p'):format(1, {})"), HasSubstr("'%p' is not available"));
    EXPECT_EQ(run("error({})"), "s1.lua:1: the error is a table value");
}

TEST(Text, HasOneNotANumber) {
    for (const std::string nan : {"local n = 0/0 ", "local n = -(0/0) "}) {
        EXPECT_EQ(run(nan +
                      "return table.concat({tostring(n), n .. '', n, ('%f %g %s'):format(n, n, n),"
                      "string.lower(n), string.match(n, '.*'), (('x'):gsub('x', {x = n})),"
                      "('%x'):format(string.unpack('j', string.pack('d', n)))}, ' ')"),
                  "nan nan nan nan nan nan nan nan nan 7ff8000000000000");
    }
}

TEST(Text, IsInTheCLocaleAndRestoresTheCallers) {
    const locale_t own = newlocale(LC_ALL_MASK, "C.UTF-8", nullptr);
    ASSERT_NE(own, nullptr);
    const locale_t outer = uselocale(own);
    Scripts().sandbox.enter([] { EXPECT_EQ(MB_CUR_MAX, 1U); });
    EXPECT_EQ(uselocale(outer), own);
    freelocale(own);
}

TEST(Order, PairsAndNextGoByKindAndThenByValue) {
    for (const std::string loop : {"pairs(t)", "next, t"}) {
        const std::string table =
            "local t = {b = 1, B = 1, ['\\200'] = 1, ab = 1, a = 1, [''] = 1, [true] = 1, [false] "
            "= 1, "
            "[2.5] = 1, [-1] = 1, [10] = 1, [2^63] = 1, [math.maxinteger] = 1, "
            "[math.maxinteger - 1] = 1, [-1/0] = 1, 1} ";
        const std::string list =
            "local s = '' for k in " + loop + " do s = s .. tostring(k) .. ' ' end return s";
        const std::string order = "false true -inf -1 1 2.5 10 9223372036854775806 "
                                  "9223372036854775807 9.2233720368548e+18  B a ab b \xc8 ";
        EXPECT_EQ(run(table + list), order);
        EXPECT_EQ(run(table, list), order);
        EXPECT_THAT(run("local t = {[{}] = 1} " + list), HasSubstr("have an order"));
    }
}

TEST(Order, ALoopMayClearFieldsAndCostsNLogN) {
    for (const std::string loop : {"pairs(t)", "next, t"}) {
        EXPECT_EQ(run("local t, seen = {}, 0 for i = 1, 10000 do t[i * 3] = i end for k in " +
                      loop +
                      " do t[k], t[k + 3] = nil, nil seen = seen + 1 end return next(t) or seen"),
                  "5000");
    }
    EXPECT_EQ(run("local t = {a = 1, c = 1} for k in next, t do end t.b = 1 "
                  "local s = '' for k in next, t do s = s .. k end return s"),
              "abc");
}

TEST(Order, SortIsStable) {
    EXPECT_EQ(run("local t = {} for i = 1, 1000 do t[i] = {key = i * 7919 % 13, place = i} end "
                  "table.sort(t, function(a, b) return a.key < b.key end) "
                  "for i = 2, 1000 do local a, b = t[i - 1], t[i] "
                  "assert(a.key < b.key or a.key == b.key and a.place < b.place) end return #t"),
              "1000");
}

TEST(Order, TheLengthOfATableWithHolesDependsOnItsContentsAlone) {
    EXPECT_EQ(run(R"(
        for bits = 0, 1023 do
            local a, b = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, {}
            for i = 10, 1, -1 do a[i] = bits >> i - 1 & 1 == 1 or nil b[i] = a[i] end
            local n = #a
            assert(n == #b and n == rawlen(b) and n == select('#', table.unpack(a)))
            assert((n == 0 or a[n]) and not a[n + 1])
        end
        local far = {}
        for i = 0, 62 do far[1 << i] = 1 end
        return far[#far] and not far[#far + 1])"),
              "true");
}

/// Despawns in the order of `pairs`, and hashes that order.
constexpr const char* despawning = R"(
    local alive, hash = {}, 0
    for i = 1, 200 do alive['enemy' .. i * 37 % 211] = i end
    for name, id in pairs(alive) do alive[name] = nil hash = (hash * 31 + id) % 1000003 end
    return hash)";

TEST(Order, IsTheSameInANewProcess) {
    std::map<std::string, int> alive;
    for (int id = 1; id <= 200; ++id) {
        alive["enemy" + std::to_string(id * 37 % 211)] = id;
    }
    int hash = 0;
    for (const auto& [name, id] : alive) {
        hash = (hash * 31 + id) % 1000003;
    }
    EXPECT_EQ(run(despawning), std::to_string(hash));

    // This style starts the program anew, so Lua seeds its hashes from other addresses.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(std::_Exit(run(despawning) == std::to_string(hash) ? 0 : 1),
                testing::ExitedWithCode(0), "");
}

TEST(Budget, StopsWhatWouldNeverEnd) {
    for (const char* endless : {
             "while true do end",
             "repeat until false",
             "for i = 1, math.huge do end",
             "for _ in type, 1 do end",
             "::again:: goto again",
             "return f()",
             "local function g(n) if n > 0 then g(n - 1) g(n - 1) end end g(90)",
             "while true do pcall(error) end",
             "('a'):rep(40):find(('a*'):rep(40) .. 'b')",
             "('('):rep(100000):gsub('%b()', '')",
             "table.move({}, 1, 1 << 60, 1)",
             "table.concat(setmetatable({}, {__index = type}), '', 1, 1 << 60)",
             "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 0)",
             "local s = ('x'):rep(100000) for i = 1, 1000 do local t = s .. i end",
             "local s = ('x'):rep(100000) for i = 1, 1000 do s:upper() end",
             "local t = {} for i = 1, 1000 do t[i] = i end for i = 1, 100 do table.sort(t) end",
             "local t = {} for i = 1, 1000 do t[i] = i end for i = 1, 100 do pairs(t) end",
         }) {
        expect_fatal({.instructions = 200'000}, endless, "budget of 200000 instructions");
    }
    EXPECT_EQ(run("return #(''):rep(1 << 60)"), "0");
}

TEST(Budget, IsRenewedByRefillAndSpentByCharge) {
    Scripts scripts;
    Sandbox& sandbox = scripts.sandbox;
    scripts.files["a.lua"] = "return function() for i = 1, 80000 do end end";
    int calls = 0;
    const auto call_ten_times = [&](const std::function<void()>& before) {
        calls = 0;
        sandbox.enter([&] {
            for (; calls < 10; ++calls) {
                before();
                sandbox.push_file("a.lua");
                lua_call(sandbox.lua(), 0, 0);
            }
        });
    };
    call_ten_times([&] { sandbox.refill(); });
    EXPECT_THROW(call_ten_times([] {}), ScriptError);
    EXPECT_EQ(calls, 2);
    EXPECT_THROW(call_ten_times([&] { sandbox.charge(400'000); }), ScriptError);
    EXPECT_EQ(calls, 1);
}

constexpr Limits small_memory{.instructions = 1'000'000'000, .bytes = 2U << 20U};

TEST(Memory, StopsARunawayWithItsPlace) {
    for (const char* runaway :
         {"local t = {} for i = 1, 1e9 do t[i] = i end",
          "local t while true do t = {tostring(1), t} end",
          "local s = 'x' while true do s = s .. s end", "('x'):rep(1 << 30)"}) {
        expect_fatal(small_memory, runaway, "memory limit of 2 MiB");
    }
    EXPECT_THAT(Scripts(small_memory).run("local function f() return 1 + f() end", "pcall(f)"),
                AllOf(StartsWith("s1.lua:1: "), HasSubstr("memory limit")));
}

TEST(Memory, DoesNotCountGarbage) {
    EXPECT_EQ(Scripts(small_memory)
                  .run("",
                       "local kept = {} for i = 1, 1500 do kept[i] = ('x'):rep(1000) end "
                       "for i = 1, 20000 do local t = kept[1] .. i local u = ('y'):rep(2000) end "
                       "return #kept"),
              "1500");
}

TEST(Stack, AnOverflowCannotBeCaught) {
    expect_fatal({}, "return {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, f()}",
                 "stack overflow");
    expect_fatal({}, "('x'):gsub('x', f)", "stack overflow");
    expect_fatal({}, "table.unpack({}, 1, 2000000)", "stack overflow");
}

TEST(Errors, OrdinaryOnesCanBeCaught) {
    EXPECT_EQ(run("local t = {} return select(2, pcall(error, t)) == t"), "true");
    EXPECT_EQ(run("return select(2, xpcall(error, function(e) return e .. '!' end, 'a'))"), "a!");
    EXPECT_EQ(run("return select('#', pcall(table.unpack, {1, 2, 3}))"), "4");
    EXPECT_EQ(run("return pcall(error, 'stack overflow in my own stack') or 'caught'"), "caught");
}

TEST(Errors, HaveAFileALineAndATraceback) {
    Scripts scripts;
    const std::string folder(70, 'd');
    scripts.files[folder + "/b.lua"] =
        "local M = {}\nfunction M.fail()\nerror('no')\nend\nreturn M";
    EXPECT_EQ(scripts.run("local b = require '" + folder + ".b'", "\nb.fail()"),
              folder + "/b.lua:3: no");
    EXPECT_EQ(scripts.failed_file, folder + "/b.lua");
    EXPECT_THAT(scripts.traceback, HasSubstr("/b.lua:3: in function 'fail'\n  s1.lua:2: in "));
    EXPECT_EQ(run("\nassert(false, 'bare')"), "s1.lua:2: bare");
    EXPECT_EQ(run("error(setmetatable({}, {__tostring = function() return 'told' end}))"),
              "s1.lua:1: told");
}

int throw_error(lua_State* /*lua*/) {
    throw Error("no such entity");
}

TEST(Errors, OfTheEngineGetTheScriptsPlace) {
    Scripts scripts;
    Sandbox& sandbox = scripts.sandbox;
    sandbox.enter([&] {
        lua_pushcfunction(sandbox.lua(), lua_function<&throw_error>);
        sandbox.add_global("math.wrapped");
        lua_pushcfunction(sandbox.lua(), throw_error);
        sandbox.add_global("bare");
        sandbox.push_trusted("local a = ... return a + 1");
        sandbox.add_global("trusted");
    });
    EXPECT_EQ(scripts.run("", "\nreturn select(2, pcall(math.wrapped))"),
              "s1.lua:2: no such entity");
    EXPECT_EQ(scripts.run("", "\nbare()"), "s2.lua:2: no such entity");
    EXPECT_THAT(scripts.run("", "\ntrusted()"), StartsWith("s3.lua:2: attempt to perform arith"));
    EXPECT_THAT(scripts.traceback, Not(HasSubstr("engine")));
    EXPECT_THROW(sandbox.enter([] { throw std::logic_error("ours"); }), ScriptError);
    EXPECT_EQ(lua_gettop(sandbox.lua()), 0);
}

TEST(Require, RunsAFileOnceWithGlobalsOfItsOwn) {
    Scripts scripts;
    scripts.files["lib/util.lua"] = "shared = 1 type = nil return {n = 5}";
    scripts.files["empty.lua"] = "";
    EXPECT_EQ(
        scripts.run("local early = require 'lib.util'",
                    "return early == require 'lib/util' and require 'empty' and type(shared)"),
        "nil");
    EXPECT_EQ(scripts.reads["lib/util.lua"], 1);
    EXPECT_THAT(scripts.run("require('lib.util').n = 6", ""), HasSubstr("cannot change field 'n'"));
    for (const char* outside : {"", "..up", "../up", "/etc/passwd", "a..b", "a\\b", "c:a", "a."}) {
        EXPECT_THROW(file_of_module(outside), Error) << outside;
    }
}

TEST(Require, AFailureCannotBeCaughtAndComesAgain) {
    Scripts scripts;
    scripts.files = {{"a.lua", "require 'b'"},
                     {"b.lua", "\npcall(require, 'a')"},
                     {"broken.lua", "\n\nx = = 1"},
                     {"failing.lua", "assert(not ran) ran = true\nerror('at load')"},
                     {"endless.lua", "while true do end"}};
    const std::map<std::string, std::string> failures{
        {"a", "b.lua:2: these files require each other in a cycle: a.lua -> b.lua -> a.lua"},
        {"broken", "broken.lua:3: unexpected symbol"},
        {"failing", "failing.lua:2: at load"},
        {"endless", "endless.lua:1: loading the file went over its budget"},
        {"missing", "main_missing.lua:1: there is no file missing.lua"}};
    for (const auto& [module, message] : failures) {
        const std::string file = "main_" + module + ".lua";
        scripts.files[file] = "return function() pcall(require, '" + module + "') end";
        EXPECT_THAT(scripts.call(file), StartsWith(message));
        EXPECT_THAT(scripts.call(file), StartsWith(message));
        EXPECT_FALSE(scripts.sandbox.is_loading());
    }
}

TEST(Require, HasABudgetOfItsOwn) {
    Scripts scripts;
    const std::string most = "for i = 1, 150000 do end ";
    scripts.files = {{"a.lua", most}, {"b.lua", most}};
    EXPECT_EQ(scripts.run("", most + "return require 'a'"), "true");
    EXPECT_THAT(scripts.run("", most + "require 'b' " + most), HasSubstr("the call went over"));
}

int attach_metatable(lua_State* lua) {
    lua_setmetatable(lua, 1);
    return 1;
}

/// Gives scripts the handles `one` and `two`, the class `Point`, and an object of a hidden class.
void add_engine_values(Sandbox& sandbox) {
    lua_State* lua = sandbox.lua();
    sandbox.push_trusted(R"(
        local attach, one = ...
        attach(one, {__index = function(_, i) return i <= 3 and i * 10 or nil end,
                     __len = function() return 3 end, __tostring = function() return 'handle' end})
        local Point = {}
        Point.__index = Point
        function Point.new(x) return attach({x = x}, Point) end
        function Point:twice() return self.x * 2 end
        local Hidden = {}
        return Point, function() return attach({}, Hidden) end)");
    lua_pushcfunction(lua, attach_metatable);
    lua_pushlightuserdata(lua, std::bit_cast<void*>(std::intptr_t{1}));
    lua_call(lua, 2, 2);
    sandbox.add_global("hidden");
    sandbox.add_global("Point");
    for (const auto& [name, bits] : {std::pair{"one", 1}, {"two", 2}, {"passing", -1}}) {
        lua_pushlightuserdata(lua, std::bit_cast<void*>(std::intptr_t{bits}));
        sandbox.add_global(name);
    }
}

TEST(EngineValues, WorkWithTheLibraryAndKeepTheirMetatables) {
    Scripts scripts;
    scripts.sandbox.enter([&] { add_engine_values(scripts.sandbox); });
    EXPECT_EQ(scripts.run(
                  "", "local n = 0 for _, v in ipairs(one) do n = n + v end return n .. #one "
                      ".. table.concat(one, ',') .. math.max(table.unpack(one)) .. tostring(one)"),
              "60310,20,3030handle");
    EXPECT_EQ(scripts.run("", "local s = '' for _, v in pairs{[two] = 2, [one] = 1, z = 0} do "
                              "s = s .. v end return s"),
              "012");
    EXPECT_THAT(scripts.run("", "pairs{[passing] = 1}"), HasSubstr("have an order"));
    EXPECT_EQ(scripts.run("", "return getmetatable(one) or getmetatable(hidden())"), "false");
    EXPECT_THAT(scripts.run("", "setmetatable(hidden(), nil)"), HasSubstr("protected metatable"));
    EXPECT_EQ(scripts.run("local p = Point.new(2)",
                          "return getmetatable(p) == Point and p:twice() + Point.new(1):twice() + "
                          "setmetatable({x = 5}, Point):twice()"),
              "16");
    for (const char* write :
         {"Point.new = 1", "Point.new(1).__index.new = 1", "getmetatable(Point.new(1)).new = 1"}) {
        EXPECT_THAT(scripts.run(write, ""), HasSubstr("cannot change field 'new'"));
    }
}

TEST(EngineValues, AFrozenTableCanBeReadRaw) {
    Scripts scripts;
    Sandbox& sandbox = scripts.sandbox;
    scripts.files["a.lua"] = "return {b = 1, a = 2, 'x', 'y'}";
    std::string keys;
    sandbox.enter([&] {
        sandbox.push_file("a.lua");
        sandbox.unwrap(-1);
        sandbox.push_keys(-1);
        EXPECT_EQ(lua_gettop(sandbox.lua()), 2);
        for (int index = 1; lua_rawgeti(sandbox.lua(), 2, index) != LUA_TNIL; ++index) {
            keys += sandbox.push_text(-1);
        }
    });
    EXPECT_EQ(keys, "12ab");
}

} // namespace
} // namespace orrery::script
