// orrery-ctl without a verb: on a terminal, and reading a script.
#include "terminal.hpp"

#include "tests/services/inspection/host.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view control_c = "\x03";
constexpr std::string_view control_d = "\x04";
constexpr std::string_view up_arrow = "\x1b[A";

class Script : public testing::Test {
protected:
    [[nodiscard]] Finished run_lines(std::string_view lines) const {
        return Process({program("orrery-ctl")}, {"ORRERY_ADDR=" + host.address()}, lines).wait();
    }

    PausedHost host{{DROP_SCENE}};
};

TEST_F(Script, RunsEachLineUpToExit) {
    const Finished ran = run_lines("# A comment.\n\nstep 3 # Another.\nget tick\nexit\nstep\n");
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.output, testing::EndsWith("\ntick = 3\n"));
    EXPECT_EQ(host.get("tick"), "3");
}

TEST_F(Script, StopsAtTheFirstFailureAndNamesItsLine) {
    const Finished ran = run_lines("step\nstpe\nstep\n");
    EXPECT_EQ(ran.status, 2);
    EXPECT_EQ(ran.errors, "line 2: there is no verb \"stpe\"; did you mean \"step\"?\n");
    EXPECT_EQ(host.get("tick"), "1");

    host.ctl({"quit"});
    host.process().wait();
    EXPECT_EQ(run_lines("status\n").status, 4);
}

TEST_F(Script, TakesAnyLineEndingAndAByteOrderMarkAndNamesWhatElseItCannot) {
    for (const std::string_view lines :
         {"\xef\xbb\xbf# One.\r\n\tget tick\r\n\r\nstpe\r\n", "# One.\rget tick\r\rstpe"}) {
        const Finished ran = run_lines(lines);
        EXPECT_EQ(ran.output, "tick = 0\n");
        EXPECT_THAT(ran.errors, HasSubstr("line 4: there is no verb"));
    }
    using namespace std::string_view_literals;
    EXPECT_THAT(run_lines("\xff\xfe#\0\n\0"sv).errors, HasSubstr("line 1: it is UTF-16"));
    EXPECT_THAT(run_lines("get caf\xe9/name").errors, HasSubstr("is not UTF-8"));
    EXPECT_THAT(run_lines(std::string((1U << 20U) + 1, '#')).errors, HasSubstr("limit of 1 MiB"));
}

TEST_F(Script, TakesTomlValuesAsTheyAreAndQuotedNames) {
    const Finished ran = run_lines(R"(
        spawn name="a \"red\" # ball" transform={ position = [1, 2, 3] }
        set 'a "red" # ball'/transform.scale=[4, 5, 6] ball/name=bob's
    )");
    EXPECT_EQ(ran.status, 0) << ran;
    EXPECT_EQ(host.get("a \"red\" # ball/transform.position.z"), "3");
    EXPECT_EQ(host.get("a \"red\" # ball/transform.scale.y"), "5");
    EXPECT_EQ(host.get("bob's/transform.position.y"), "5");
    EXPECT_THAT(run_lines("set floor/transform.scale=[1, 2\n").errors, HasSubstr("is not closed"));
}

TEST_F(Script, TakesAnExpressionWithOrWithoutQuotes) {
    const Finished ran = run_lines(R"(
        break "tick > 7"
        break ball/body.kind == "kinematic" or tick < -1
        query collider --where collider.shape == 'box' --limit 5
        breaks
    )");
    EXPECT_EQ(ran.status, 0) << ran;
    EXPECT_THAT(ran.output,
                AllOf(HasSubstr("floor"), HasSubstr("\n1 row\n"), HasSubstr("1   0     tick > 7\n"),
                      HasSubstr("ball/body.kind == \"kinematic\" or tick < -1\n")));
}

TEST_F(Script, CtrlCEndsALongStepAndLeavesTheHostStill) {
    Process stepping({program("orrery-ctl"), "--connect", host.address(), "--json"}, {},
                     "step 1000000000000\nset ball/collider.radius=2\n");
    ASSERT_TRUE(eventually([&] { return host.get("tick") != "0"; }));
    stepping.signal(SIGINT);
    const Finished ended = stepping.wait();
    EXPECT_EQ(ended.status, 128 + SIGINT);
    EXPECT_EQ(host.ctl({"wait"}).text("tick"), ended.text("tick"));
    EXPECT_EQ(host.get("ball/collider.radius"), "0.5");
}

class Prompt : public testing::Test {
protected:
    Prompt() { open(); }

    void open() {
        terminal.emplace(Arguments{program("orrery-ctl"), "--connect", host.address()},
                         Arguments{"XDG_STATE_HOME=" + state.path().string()});
        until_prompt();
    }

    std::string until_prompt() {
        const std::string shown = terminal->read_until("orrery> ");
        terminal->wait_until_editing(true);
        return shown;
    }

    /// What is shown after these keys and Enter.
    std::string enter(std::string_view keys) {
        terminal->type(std::string(keys) + '\r');
        terminal->read_until("\n");
        return until_prompt();
    }

    /// What is listed when Tab follows these keys. The line is then dropped.
    std::string choices_after(const std::string& keys) {
        terminal->type(keys + '\t');
        terminal->read_until("\n");
        const std::string listed = until_prompt();
        terminal->type(control_c);
        until_prompt();
        return listed;
    }

    PausedHost host{{DROP_SCENE}};
    TemporaryFolder state;
    std::optional<Terminal> terminal;
};

TEST_F(Prompt, LivesThroughErrorsAndLeavesTheHostRunning) {
    EXPECT_THAT(enter("get bal/transform"), HasSubstr("did you mean \"ball\"?"));
    EXPECT_THAT(enter("help seek"), HasSubstr("seek TICK [--drop-future]"));
    EXPECT_THAT(enter("step 2 --json"), HasSubstr("{\"tick\":2,"));
    terminal->type("exit\r");
    EXPECT_EQ(terminal->wait(), 0);
    EXPECT_EQ(host.get("tick"), "2");
}

TEST_F(Prompt, CompletesVerbsEntitiesComponentsFieldsAndActions) {
    EXPECT_THAT(enter("ge\tfl\ttr\t\tp\t\ty\t"), HasSubstr("floor/transform.position.y = -0.5"));
    EXPECT_THAT(enter("set physics.subs\t2"), HasSubstr("physics.substeps = 2"));
    EXPECT_THAT(enter("query bod\t--l\t1"), HasSubstr("linear_damping"));
    enter("inp\t\t1");
    EXPECT_THAT(enter("step"), HasSubstr("entities 12"));
    EXPECT_THAT(enter("desp\tf\t"), HasSubstr("entities 11"));
}

TEST_F(Prompt, CompletesANameMadeElsewhereAndQuotesIt) {
    host.ctl({"spawn", "name=rød kugle", "collider.radius=0.25"});
    EXPECT_THAT(enter("get rø\tc\t\tra\t"), HasSubstr("rød kugle/collider.radius = 0.25"));
}

TEST_F(Prompt, ListsTheChoicesThatFit) {
    EXPECT_THAT(choices_after("b"), AllOf(HasSubstr("back"), HasSubstr("breaks")));
    EXPECT_THAT(choices_after("get floor/"), AllOf(HasSubstr("collider"), Not(HasSubstr("body"))));
    EXPECT_THAT(choices_after("set floor/"), AllOf(HasSubstr("collider"), HasSubstr("body")));
}

TEST_F(Prompt, CtrlCCancelsALineAWatchAWaitAndALongStep) {
    terminal->type("step 99");
    terminal->read_until("99");
    terminal->type(control_c);
    until_prompt();

    terminal->type("watch tick\r");
    terminal->read_until("tick = 0");
    terminal->type(control_c);
    EXPECT_THAT(until_prompt(), HasSubstr("cancelled"));

    terminal->type("step 1000000000000\r");
    ASSERT_TRUE(eventually([&] { return host.get("tick") != "0"; }));
    terminal->type(control_c);
    const std::string shown = until_prompt();
    EXPECT_THAT(shown, HasSubstr("tick " + host.ctl({"wait"}).text("tick") + " "));

    enter("resume");
    terminal->type("wait\r");
    terminal->wait_until_editing(false);
    terminal->type(control_c);
    until_prompt();
    EXPECT_THAT(enter("status"), HasSubstr("running"));
}

TEST_F(Prompt, KeepsItsHistoryForTheNextTime) {
    enter("step 7");
    terminal->type(control_d);
    EXPECT_EQ(terminal->wait(), 0);
    EXPECT_TRUE(std::filesystem::exists(state / "orrery/ctl_history"));

    open();
    EXPECT_THAT(enter(up_arrow), HasSubstr("tick 14 "));
}

} // namespace
} // namespace orrery::test
