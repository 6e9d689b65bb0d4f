// The checks that need no engine.
#include "checks.hpp"

#include "kernel/elf_symbols.hpp"
#include "kernel/float_mode.hpp"
#include "kernel/library_file.hpp"

#include <orrery/name_list.hpp>

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace orrery::plugin_check {
namespace {

constexpr std::size_t most_exports_shown = 8;

/// Functions whose results a simulation must not use.
struct Hazard {
    std::string_view names;
    std::string_view remedy;
};

/// Rounding, `sqrt`, `fmod` and `fma` are absent, as IEEE 754 fixes their results. Each name stands
/// for its float, long double and vector forms too.
constexpr Hazard maths{
    "sin,cos,tan,sincos,asin,acos,atan,atan2,sinh,cosh,tanh,asinh,acosh,atanh,exp,exp2,exp10,"
    "expm1,log,log2,log10,log1p,pow,cbrt,hypot,erf,erfc,lgamma,tgamma,j0,j1,jn,y0,y1,yn,cabs,carg,"
    "cexp,clog,cpow,csqrt,csin,ccos,ctan",
    "the C library's maths differs between processors and versions; use <orrery/math.hpp>, or in "
    "C <orrery/abi/elementary.h>"};

constexpr Hazard extremes{"fmin,fmax",
                          "of 0 and -0, processors choose differently; compare with <"};

/// A name of C++ stands for all that start with it.
constexpr std::array others{
    Hazard{"rand,rand_r,srand,random,random_r,srandom,drand48,erand48,lrand48,nrand48,mrand48,"
           "jrand48,srand48,getrandom,getentropy,arc4random,arc4random_buf,arc4random_uniform,"
           "std::random_device::",
           "their state is in no table; draw with Tick::random, or <orrery/abi/random.h>"},
    Hazard{"time,times,clock,clock_gettime,gettimeofday,timespec_get,ftime,getrusage,"
           "std::chrono::_V2::,std::__1::chrono::",
           "a clock differs in every run; count ticks, and time code with the host's zones"},
    Hazard{"getpid,gettid,sched_getcpu,getenv,secure_getenv,std::thread::hardware_concurrency",
           "they differ between processes and machines; take settings from a singleton"},
    Hazard{"setlocale,strcoll,strxfrm", "the locale differs between machines; compare bytes"}};

/// "sinf" for glibc's "__sinf_finite" and for libmvec's "_ZGVdN8v_sinf".
std::string_view scalar_name(std::string_view symbol) {
    if (symbol.starts_with("_ZGV")) {
        return symbol.substr(symbol.rfind('_') + 1);
    }
    if (symbol.starts_with("__") && symbol.ends_with("_finite")) {
        return symbol.substr(2, symbol.rfind('_') - 2);
    }
    return symbol;
}

bool is_form_of(std::string_view symbol, std::string_view name) {
    const std::string_view scalar = scalar_name(symbol);
    const std::string_view ending = scalar.substr(std::min(name.size(), scalar.size()));
    return scalar.starts_with(name) && (ending.empty() || ending == "f" || ending == "l");
}

bool is_named(std::string_view symbol, std::string_view name) {
    return name.starts_with("std::") ? symbol.starts_with(name) : symbol == name;
}

/// A line for a hazard that the library imports; empty if it imports none of it.
std::string line_for(const Hazard& hazard, const ElfSymbols& symbols,
                     bool (*matches)(std::string_view symbol, std::string_view name)) {
    std::vector<std::string_view> found;
    for (const std::string& symbol : symbols.imported) {
        if (std::ranges::any_of(split_names(hazard.names),
                                [&](std::string_view name) { return matches(symbol, name); })) {
            found.emplace_back(symbol);
        }
    }
    return found.empty() ? ""
                         : fmt::format("it imports {}: {}", fmt::join(found, ", "), hazard.remedy);
}

bool is_made_of(std::string_view text, std::string_view letters) {
    return !text.empty() && text.find_first_not_of(letters) == std::string_view::npos;
}

void check_interface_id(std::string_view id) {
    const std::size_t slash = id.rfind('/');
    if (slash == 0 || slash == std::string_view::npos ||
        !is_made_of(id.substr(slash + 1), "0123456789")) {
        throw Error(fmt::format(
            R"(the interface "{}" needs a name and a major version, as in "vendor.thing/1")", id));
    }
}

void check_members(const orr_module& module) {
    if (view(module.name).find_first_of("/.: ") != std::string_view::npos) {
        throw Error(
            fmt::format(R"(its name "{}" has a "/", ".", ":" or space, so no save, path or )"
                        "system's name could hold it",
                        view(module.name)));
    }
    for (const orr_names& names : {module.provides, module.needs, module.can_use}) {
        for (const orr_str id : names_in(names)) {
            check_interface_id(view(id));
        }
    }
    for (const orr_schema* schema : tables_in(module)) {
        if (schema == nullptr || schema->layout == nullptr) {
            throw Error("one of its tables has no schema, or no layout");
        }
    }
}

} // namespace

Findings check_descriptor(const Request& request) {
    const std::filesystem::path& file = request.plugin;
    check_library_is_whole(file, file);

    // The kernel would refuse this too, but as one more reason not to load it.
    const FloatMode mode;
    dlopen(file.c_str(), RTLD_NOW);
    try {
        mode.check("while it loaded");
    } catch (const Error& error) {
        return {{Status::blocked, "float_mode failed"},
                Finding{Status::failed, error.what()}.of(check::float_mode)};
    }

    const Library library = open_plugin(request);
    const orr_module& module = library.descriptor();
    check_members(module);
    Value::List provides;
    for (const orr_str id : names_in(module.provides)) {
        provides.emplace_back(view(id));
    }
    return {{.detail = fmt::format("{} {}", library.name(), view(module.version)),
             .facts = Value::Table{{"module", library.name()}, {"provides", provides}}}};
}

Findings check_exports(const Subject& subject) {
    if (subject.is_made()) {
        return {{.status = Status::waived, .detail = no_library}};
    }
    std::set<std::string> exported = read_elf_symbols(subject.request().plugin).exported;
    // Beside the entry, these are what some linkers add to every library.
    for (const char* name : {ORR_MODULE_ENTRY, "_init", "_fini", "_edata", "_end", "__bss_start"}) {
        exported.erase(name);
    }
    // They also mark the ends of a named section, such as a sanitizer's.
    std::erase_if(exported, [](const std::string& name) {
        return name.starts_with("__start_") || name.starts_with("__stop_");
    });
    if (exported.empty()) {
        return {{}};
    }
    const std::size_t shown = std::min(exported.size(), most_exports_shown);
    const auto end = std::next(exported.begin(), static_cast<std::ptrdiff_t>(shown));
    throw Error(fmt::format(
        "it also exports {}{}; such a symbol can pin the library, or clash with the host's",
        fmt::join(exported.begin(), end, ", "),
        shown < exported.size() ? fmt::format(" and {} more", exported.size() - shown) : ""));
}

Findings check_imports(const Subject& subject) {
    if (subject.is_made()) {
        return {{.status = Status::waived, .detail = no_library}};
    }
    if (subject.descriptor().kind != ORR_MODULE_EXACT) {
        return {{.status = Status::waived, .detail = subject.waiver_of_exactness()}};
    }
    const ElfSymbols symbols = read_elf_symbols(subject.request().plugin);
    std::vector<std::string> lines{line_for(maths, symbols, is_form_of),
                                   line_for(extremes, symbols, is_form_of)};
    for (const Hazard& hazard : others) {
        lines.push_back(line_for(hazard, symbols, is_named));
    }
    std::erase(lines, "");
    return {{.status = lines.empty() ? Status::passed : Status::failed,
             .detail = fmt::format("{}", fmt::join(lines, "\n"))}};
}

} // namespace orrery::plugin_check
