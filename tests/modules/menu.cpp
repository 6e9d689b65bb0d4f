// Does in `present` what a game's menus and camera would.
#include <orrery/components/rendering.hpp>
#include <orrery/plugin.hpp>
#include <orrery/shell.hpp>

struct Menu {
    std::uint32_t breaks = 0; ///< Unless it is zero, `present` fails.
    float glide = 0;          ///< The metres a second at which this player's camera moves along X.
};
ORRERY_LOCAL_SINGLETON(Menu, "menu", breaks, glide);

namespace {

using namespace orrery;

class Menus {
public:
    using CanUse = Interfaces<orr_shell>;
    static constexpr Kind kind = Kind::presentation;

    explicit Menus(Setup& setup) {
        setup.system("glide", Phase::present,
                     [](const Tick& tick, Read<Menu> menu, Write<LocalCamera> camera) {
                         if (menu.get().breaks != 0) {
                             throw Error("the menu broke");
                         }
                         camera.edit().position.x += menu.get().glide * tick.frame_seconds;
                     },
                     {.before = "renderer.draw"});
        if (const auto* shell = setup.find<orr_shell>()) {
            setup.command("save", "",
                          [shell] { call(*shell, &orr_shell::save, to_abi("slot-1")); });
            setup.command("save_badly", "",
                          [shell] { call(*shell, &orr_shell::save, to_abi("a/b")); });
            setup.command("load", "",
                          [shell] { call(*shell, &orr_shell::load, to_abi("slot-1")); });
            setup.command("switch_screen", "", [shell] {
                shell->set_full_screen(shell, !shell->is_full_screen(shell));
            });
            setup.command("quit", "", [shell] { shell->quit(shell); });
        }
    }
};

} // namespace

ORRERY_PLUGIN(Menus, "menu", "1.0.0");
