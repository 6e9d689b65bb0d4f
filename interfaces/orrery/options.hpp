// A plugin's option. The plugin lists `orr_options` in its `Needs`.
#pragma once

#include <orrery/abi/options.h>
#include <orrery/host.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

ORRERY_INTERFACE(orr_options, ORR_OPTIONS_ID);

namespace orrery {

/// Offers the option for as long as this lives.
class Option {
public:
    /// `choose` gets a place in `choices`, and throws to refuse it. It may be called from here.
    Option(Host host, std::string path, std::string_view choices,
           std::function<void(std::uint32_t)> choose)
        : options_(&host.get<orr_options>()), path_(std::move(path)), choose_(std::move(choose)) {
        const orr_option option{sizeof option, 0, to_abi(path_), to_abi(choices), pass_on, this};
        call(*options_, &orr_options::add, &option);
    }
    Option(const Option&) = delete;
    Option& operator=(const Option&) = delete;
    ~Option() { options_->remove(options_, to_abi(path_)); }

private:
    static orr_status pass_on(void* self, std::uint32_t choice, orr_error* error) {
        return guard(error, [&] { static_cast<Option*>(self)->choose_(choice); });
    }

    const orr_options* options_;
    std::string path_;
    std::function<void(std::uint32_t)> choose_;
};

} // namespace orrery
