// Where the sandbox has no rule of its own, it agrees with plain Lua.
#include "scripts.hpp"

#include <script_sandbox/power.hpp>

#include <cmath>
#include <random>

namespace orrery::script {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// `show` lists values with their types, and `try` the results of a call or only that it failed.
constexpr const char* tools =
    "local function show(...) local all = table.pack(...) for i = 1, all.n do "
    "all[i] = type(all[i]) .. ':' .. tostring(all[i]) end return table.concat(all, ' ') end "
    "local function try(...) local r = table.pack(pcall(...)) "
    "return r[1] and show(table.unpack(r, 2, r.n)) or 'error' end "
    "local seed = 7 local function pick(list) seed = (seed * 48271) % 2147483647 "
    "return list[seed % #list + 1] end ";

/// The result of `body` in plain Lua, or its error.
std::string plain(const std::string& body, bool should_fail) {
    const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), &lua_close);
    luaL_openlibs(lua.get());
    EXPECT_EQ(luaL_loadbuffer(lua.get(), body.data(), body.size(), "@s1.lua"), LUA_OK) << body;
    const bool failed = lua_pcall(lua.get(), 0, 1, 0) != LUA_OK;
    std::size_t size = 0;
    const char* text = luaL_tolstring(lua.get(), -1, &size);
    EXPECT_EQ(failed, should_fail) << text;
    return {text, size};
}

void expect_as_plain(const std::string& body, bool should_fail = false) {
    const std::string ours = Scripts(Limits{.instructions = 1'000'000'000}).run("", tools + body);
    const std::string theirs = plain(tools + body, should_fail);
    const std::size_t same = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
    const std::size_t from = same - std::min<std::size_t>(same, 80);
    EXPECT_EQ(ours.substr(from, 200), theirs.substr(from, 200)) << body;
}

std::string complaint(const std::string& content) {
    try {
        translate(content, "a.lua");
    } catch (const ScriptError& error) {
        EXPECT_EQ(error.file(), "a.lua");
        return error.what();
    }
    return "";
}

TEST(Translation, KeepsTheMeaningOfTrickySyntax) {
    for (const char* body : {
             "return show(-2^2, 2^-1, 2^3^2, -2^-2^2, 2^2*3, 3*2^2, (2^3)^2, - -2^2, ~2^2, "
             "2^#'ab')",
             "local t = {1, 2} return show(#t+1, -#t, 2^#t, #t..#t, not#t, #{#t,#t}, #'a'..'b')",
             "return show(1 ..2, 1 .. 2 + 3, 1 .. 2 == '12', '2' < 1 .. '', 'a'..'b'..1.5 ..'c')",
             "return show(2^2 ..2^2, '2'^'3', '0x10'^1, 1e-1 ..0x1p-1 ..0xe-1, .5 ..3., 7//2 ..'')",
             "local function f() return 1, 2 end return show(f()..f(), f()^f(), #{f()}, 'a'..f())",
             "local function f(...) return ... .. ..., ...^..., #..., ... end return show(f('2', "
             "3))",
             "local a = 'x'..'y'\n(function() seed = 1 end)() local b = #'x'\n(show)() return seed",
             "return#'abc'",
             "local t={}for i=1,2 do t[#t+1]=i end;while#t<4 do t[#t+1]=0 end return#t",
             "return [==[ ]] # ^ .. end ]=] ]==] --[[ # ]] .. '--#\\'^' .. \"\\\n\\z  x\" -- ^ end",
             "return 'a' --[=[ \n ]] ]=] .. -- .. \n 'b' --[ not long",
             "local n = 0 repeat local done = n > 2 n = n + 1 until done return n",
             "local n = 0 repeat if n == 3 then return n end n = n + 1 until false",
             "local n = 0 ::a:: n = n + 1 if n < 5 then goto a end return n",
             "local n = 0 for i = 1, 5 do if i % 2 == 0 then goto on end local x = i n = n + x "
             "::on:: end return n",
             "local x <const> = 2^3 local y <close> = nil return x",
             "local fs = {} for i = 1, 3 do fs[i] = function() i = i + 1 return i end end "
             "fs[1]() return show(fs[1](), fs[2]())",
             "local a, b = 1, 2 local function f() local function g() a, b = b, a end g() end f() "
             "return show(a, b)",
             "local x = 1 local function f(x) return function() x = x + 1 return x end end "
             "return show(f(5)(), x)",
             "local f local function g() function f() return 3 end end g() return f()",
             "local t = {a = {}} function t.a:m() return function() self = 4 return self end end "
             "return t.a:m()()",
             "local t = {x = 1; [2^1] = 2, x == nil, show'a', show{} and 1,} return show(t[1], "
             "t[2])",
             "local os, load = {time = 3}, show return show(os.time, load(1))",
             "local function f(n) if n == 0 then return 'done' end return f(n - 1) end "
             "return f(300000)",
             "local m = {__pow = function(a, b) return type(a) .. type(b) end, __len = function() "
             "return 'len' end} m.__concat = m.__pow local o = setmetatable({}, m) "
             "return show(o^2, 2^o, 'x'^o, #o, o..1, 1 ..o, 'a'..'b'..o..'c'..'d', o..o)",
         }) {
        expect_as_plain(body);
    }
}

TEST(Translation, KeepsTheLinesAndWordsOfErrors) {
    for (const char* body : {
             "local t = {}\n\nreturn 'a' .. t.name .. 'b'",
             "local x\nreturn #x",
             "local x = {}\nreturn (function() return 2 ^ x end)()",
             "return missing .. 'a'",
             "return [[\n\n]] .. '\\\n' --[[\n]] , nothing.x",
             "local function f() error('up', 2) end\nf()",
             "for i = 1, 2 do\nlocal y = i + {}\nend",
             "return string.rep()",
             "return table.concat({1, {}})",
             "table.insert({}, 5, 1)",
             "return ('x'):find('[a')",
             "setmetatable(setmetatable({}, {__metatable = 1}), {})",
         }) {
        expect_as_plain(body, true);
    }
}

TEST(Translation, ListsLiteralsFieldsAndRequiredModulesOnce) {
    const Translation translation = translate(R"(
        local a, b = require "lib.a", require('lib.b') -- "comment"
        require("lib." .. a.name)
        local t = {key = "\x41\66\u{20AC}\z   \t\"", [==[
long]==], "lib.a"}
        function t.one:two() ::label:: local require = print require "no" return t.one end)",
                                              "a.lua");
    EXPECT_THAT(translation.literals,
                ElementsAre("lib.a", "lib.b", "lib.", "AB\xe2\x82\xac\t\"", "long", "no"));
    EXPECT_THAT(translation.field_names, ElementsAre("name", "one", "two"));
    EXPECT_THAT(translation.required, ElementsAre("lib.a", "lib.b"));
}

TEST(Translation, ReadsWhatEditorsSave) {
    const std::u16string wide = u"\ufeff--\r\nreturn function() error('\u00e9\U0001f600') end";
    std::string little;
    std::string big;
    for (const char16_t unit : wide) {
        little += {static_cast<char>(unit), static_cast<char>(unit >> 8U)};
        big += {static_cast<char>(unit >> 8U), static_cast<char>(unit)};
    }
    const std::string rest = "return function() error('\u00e9\U0001f600') end";
    for (const std::string& content : {little, big, "\xef\xbb\xbf--\r\n" + rest, "--\r" + rest,
                                       "#!/usr/bin/lua\n" + rest + " -- no line end"}) {
        Scripts scripts;
        scripts.files["a.lua"] = content;
        EXPECT_EQ(scripts.call("a.lua"), "a.lua:2: \u00e9\U0001f600");
    }
    EXPECT_THAT(complaint(little + "x"), StartsWith("a.lua:2: this is not valid UTF-16"));
}

TEST(Translation, RefusesWhatCannotRunWithItsLine) {
    EXPECT_THAT(complaint("\x1bLuaT"), StartsWith("a.lua:1: this is bytecode"));
    EXPECT_EQ(complaint("\nx = = 1"), "a.lua:2: unexpected symbol near '='");
    EXPECT_THAT(complaint("end, function()"), StartsWith("a.lua:1: <eof> expected"));
    EXPECT_THAT(complaint("\nlocal _ENV = {}"), StartsWith("a.lua:2: the name '_ENV'"));
    EXPECT_THAT(complaint("__orr_budget = 1e9"), StartsWith("a.lua:1: the name '__orr_budget'"));
    for (const char* opening : {"(", "{", "-", "2^", "function() return "}) {
        std::string source = "\nreturn ";
        for (int level = 0; level < 20'000; ++level) {
            source += opening + std::string(" ");
        }
        EXPECT_THAT(complaint(source), StartsWith("a.lua:2: this is nested more than 150"));
    }
}

TEST(Translation, AcceptsJustTheDamagedFilesThatLuaDoes) {
    const std::string source = std::string(tools) + "repeat local a <const> = 0x1p4 ^ #[=[x]=] "
                                                    "goto b ::b:: until '\\u{41}\\x41' .. -a";
    const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), &lua_close);
    std::minstd_rand random(1);
    int accepted = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string damaged = source;
        const std::size_t place = 1 + random() % (source.size() - 1);
        const std::size_t size = random() % 4;
        damaged.replace(place, size, source.substr(random() % source.size(), size));
        const bool compiles = luaL_loadstring(lua.get(), damaged.c_str()) == LUA_OK;
        lua_pop(lua.get(), 1);
        ASSERT_EQ(complaint(damaged).empty(), compiles) << damaged;
        accepted += compiles ? 1 : 0;
    }
    EXPECT_GT(accepted, 300);
}

TEST(Patterns, MatchAsLuasOwnOnRandomInput) {
    expect_as_plain(R"lua(
        local atoms = {'a', 'b', '.', '%a', '%d', '%S', '%p', '[ab]', '[^a]', '[]a]', '[a-c1]', '[%d-]',
                       '%(', '^', ']', '%.', '\0', '[\128-\255]'}
        local others = {'()', '%b()', '%baa', '%f[%w]', '%f[^a]', '(a*)%1', '(.-)', '((%a)b?)', '$1'}
        local letters = {'a', 'a', 'b', 'c', '1', ' ', '(', ')', ']', '^', '.', '-', '\0', '\200'}
        local out = {}
        for round = 1, 4000 do
            local pattern, subject = pick{'', '', '', '^'}, ''
            for i = 1, pick{0, 1, 2, 3, 4} do
                local part = pick{1, 2, 3} == 1 and pick(others)
                             or pick(atoms) .. pick{'', '', '*', '+', '-', '?'}
                if not (part == '(a*)%1' and pattern:find('(', 1, true)) then
                    pattern = pattern .. part
                end
            end
            pattern = pattern .. pick{'', '', '', '$'}
            for i = 1, pick{0, 1, 3, 6, 12} do subject = subject .. pick(letters) end
            local start = pick{1, 1, 1, 0, 2, -2, -20, 7, 13, math.mininteger, math.maxinteger}
            out[#out + 1] = '\n' .. pattern .. ' in ' .. subject
            out[#out + 1] = try(string.find, subject, pattern, start, pick{false, false, true})
            out[#out + 1] = try(string.match, subject, pattern, start)
            out[#out + 1] = try(string.gsub, subject, pattern,
                pick{'', '<%0%%>', '%1', '%2', '%', 7, show, {a = 1, b = false, c = {}}}, pick{99, 99, 1, 0})
            for a, b in subject:gmatch(pattern, start) do out[#out + 1] = show(a, b) end
        end
        return table.concat(out, '|'))lua");
}

TEST(Patterns, HaveLuasClassesAndRefuseWhatItDoes) {
    expect_as_plain(R"lua(
        local all, out = '', {}
        for c = 0, 255 do all = all .. string.char(c) end
        for c = 58, 126 do out[#out + 1] = try(string.gsub, all, '%' .. string.char(c), '') end
        for _, bad in ipairs{'%', '[', '[^', '[]', '[%]', '(', 'a*)', '%b', '%ba', '%fa', '%1', '%0',
                             '(%1)', ('()'):rep(33)} do
            out[#out + 1] = try(string.find, 'a', bad)
        end
        return table.concat(out, '|'))lua");
}

TEST(TableLibrary, ActsAsLuasOwnOnSequences) {
    expect_as_plain(R"lua(
        local out, places = {}, {-1, 0, 1, 2, 3, 4, 5, math.maxinteger, math.mininteger}
        for round = 1, 1000 do
            local t = {}
            for i = 1, pick{0, 1, 3, 4, 9, 70} do t[i] = pick{1, 2.5, 30, -4, 5, 6, 7} end
            local a, b = pick(places), pick{-1, 0, 1, 2, 3, 4}
            out[#out + 1] = try(table.insert, t, a, 8) .. try(table.remove, t, pick(places))
                .. try(table.remove, t) .. try(table.insert, t, 9) .. try(table.insert, t)
                .. try(table.concat, t, ',', b, b + 1) .. try(table.unpack, t, b)
                .. try(table.unpack, t, a, a) .. #table.move(t, 1, #t, 1, {})
                .. try(table.sort, t, pick{function(x, y) return x > y end, 3})
                .. table.concat(t, ' ') .. try(table.sort, t) .. table.concat(t) .. rawlen(t)
        end
        return table.concat(out, '\n'))lua");
}

TEST(StringLibrary, ActsAsLuasOwn) {
    expect_as_plain(R"lua(
        local named = setmetatable({}, {__tostring = function() return 'named' end})
        return show(('%5.2f%%%-7s|%d %q %s %x%s'):format(1 / 3, named, 4, 'a\n', nil, 255, true),
            ('ab'):rep(3, '-'), (''):rep(3), (''):rep(2, 'x'), ('Ab'):upper(), ('abc'):sub(-2),
            utf8.len('h\u{e9}'), utf8.char(8364), tonumber('ff', 16), tonumber('x'), '10' + 1,
            try(string.format, '%s'), try(string.format, '%'), string.unpack('<i2', ('<i2'):pack(-2))))lua");
}

TEST(FrozenTables, ReadAsTheyDidBefore) {
    const std::string top = R"lua(
        local Base = {kind = 'base'} Base.__index = Base
        function Base:name() return self.kind .. self.n end
        function Base.__add(a, b) return a.n + b.n end
        function Base.__eq(a, b) return a.n == b.n end
        function Base:__tostring() return 'object' .. self.n end
        function Base:__call(x) return self.n * x end
        local Derived = setmetatable({kind = 'derived'}, Base) Derived.__index = Derived
        local one, list = setmetatable({n = 1}, Base), {10, 20, 30}
        local lazy lazy = setmetatable({a = 1}, {__index = function(t, k) return rawequal(t, lazy) end,
            __len = function() return 9 end, __metatable = 'mine',
            __newindex = function(_, k, v) k.got = v end,
            __pairs = function() return ipairs(list) end})
        local by_table = {[list] = 'found'} )lua";
    const std::string body = std::string(tools) + R"lua(
        local two, three = setmetatable({n = 2}, Base), setmetatable({n = 3}, Derived)
        local sum, box = 0, {}
        for _, v in pairs(lazy) do sum = sum + v end
        for _, v in pairs(list) do sum = sum + v end
        for _, v in next, list do sum = sum + v end
        lazy[box] = 5
        return show(one:name(), two:name(), three:name(), one + two, one(4), one, two, sum, box.got,
            one == setmetatable({n = 1}, Base), getmetatable(one) == Base, getmetatable(two) == Base,
            getmetatable(Derived) == Base, getmetatable(list), getmetatable(lazy), lazy.a, lazy.b,
            #lazy, rawlen(lazy), #list, rawget(list, 2), rawget(one, 'kind'), by_table[list],
            table.concat(list), table.move(list, 1, 3, 1, {})[3], ('a'):gsub('a', lazy), table.unpack(list)))lua";
    EXPECT_EQ(run(top, body), plain(top + body, false));
}

double ulps(double value, long double exact) {
    const auto rounded = std::fabs(static_cast<double>(exact));
    return static_cast<double>(std::fabs(value - exact) /
                               (std::nextafter(rounded, HUGE_VAL) - rounded));
}

TEST(Powers, AreWithinLittleMoreThanHalfAnUlp) {
    std::mt19937_64 random(1);
    const auto between = [&](double low, double high) {
        return std::uniform_real_distribution<double>(low, high)(random);
    };
    double worst = 0;
    for (int round = 0; round < 50'000; ++round) {
        const double x = std::exp(round % 2 == 0 ? between(-700, 700) : between(-1, 1));
        const double y = between(-700, 700) / std::log(x);
        const double z = between(-700, 700);
        worst = std::max({worst, ulps(power(x, y), powl(x, y)), ulps(exponential(z), expl(z)),
                          ulps(logarithm(x), logl(x)), ulps(logarithm(x, 10), log10l(x))});
    }
    EXPECT_LT(worst, 0.52);
}

TEST(Powers, HaveTheSpecialCasesAndExactResultsOfC) {
    const std::vector<double> values{0.0, -0.0, 1,  -1,    2,      -2,       0.5,       -0.5, 3,
                                     -3,  10,   22, 1e300, -1e300, HUGE_VAL, -HUGE_VAL, NAN};
    for (const double base : values) {
        for (const double exponent : values) {
            const double ours = power(base, exponent);
            const double theirs = std::pow(base, exponent);
            EXPECT_TRUE(std::isnan(theirs)
                            ? std::isnan(ours)
                            : ours == theirs && std::signbit(ours) == std::signbit(theirs))
                << base << " ^ " << exponent << " gives " << ours;
        }
    }
    EXPECT_EQ(run("for n = 0, 62 do assert(2^n == 1 << n and math.log(1 << n, 2) == n) end "
                  "return 8^(1/3) == 2 and math.log(1000, 10) == 3 and 2^-1074 == 0x1p-1074"),
              "true");
}

TEST(MathLibrary, AgreesWithLuasOwnToTwelveDigits) {
    expect_as_plain(R"lua(
        local out = {}
        for _, name in ipairs{'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'exp', 'log', 'sqrt'} do
            for x = 0.05, 1, 0.1 do out[#out + 1] = ('%.12g'):format(math[name](x)) end
        end
        return table.concat(out, ' ') .. show(math.atan(-1, -1), math.log(0), math.floor(-0.5)))lua");
    EXPECT_THAT(run("return math.random(2)"), HasSubstr("attempt to call a nil value"));
}

} // namespace
} // namespace orrery::script
