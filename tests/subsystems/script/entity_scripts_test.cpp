#include "game.hpp"

#include "support/process.hpp"

#include <cmath>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Script = Game;

TEST_F(Script, CountsInItsVarsAndMovesItsEntity) {
    run(R"(self.vars.count = (self.vars.count or 0) + 1
           self.transform.position.y = math.sin(self.vars.count * dt))",
        60);
    EXPECT_EQ(text("hero/script.vars.count"), "60");
    EXPECT_NEAR(number("hero/transform.position.y"), std::sin(0.5), 1e-6);
}

TEST_F(Script, StartsOnceBeforeTickZeroAndNotAfterARestore) {
    script("hero.lua", "function M.start(self) self.vars.starts = (self.vars.starts or 0) + 1 end");
    const Engine::Snapshot first = start(hero).snapshot();
    EXPECT_EQ(number("hero/script.vars.starts"), 1);
    step(*engine, 3);
    engine->restore(first);
    engine->drop_derived();
    step(*engine, 3);
    EXPECT_EQ(number("hero/script.vars.starts"), 1);
}

TEST_F(Script, ReadsAndWritesEveryKindOfField) {
    run(R"(self.collider = { shape = "box", half_extents = { 1, 2, 3 }, layer = 4, sensor = true }
           self.model = { color = { 2, 1, 0 } }
           self.model.color = vec3(self.model.color) / 2
           self.hud = { text = "Größe " .. self.collider.shape, offset = { y = 7 } }
           self.sprite = { region = { 1, 2, 3, 4 } }
           self.sprite.region[2] = self.sprite.region[4] + #self.sprite.region
           self.joint = { body = self }
           assert(self.joint.body == self and self.joint.base == nil and self.body == nil)
           self.joint = nil
           self.transform.rotation = orrery.around(vec3(0, 1, 0), math.pi / 2)
           self.transform.position = self.transform.rotation * vec3(0, 0, -2) + self.collider.half_extents
           orrery.world.physics.gravity.y = -1)");
    EXPECT_EQ(text("hero/collider.half_extents"), "[1, 2, 3]");
    EXPECT_EQ(number("hero/collider.layer"), 4);
    EXPECT_EQ(text("hero/collider.sensor"), "true");
    EXPECT_EQ(text("hero/model.color"), "[1, 0.5, 0, 1]");
    EXPECT_EQ(text("hero/hud.text"), "\"Größe box\"");
    EXPECT_EQ(text("hero/hud.offset"), "[0, 7]");
    EXPECT_EQ(text("hero/sprite.region"), "[1, 8, 3, 4]");
    EXPECT_NEAR(number("hero/transform.position.x"), -1, 1e-6);
    EXPECT_NEAR(number("hero/transform.position.z"), 3, 1e-6);
    EXPECT_EQ(number("physics.gravity.y"), -1);
    EXPECT_THAT(error_of([&] { (void)text("hero/joint"); }), HasSubstr("joint"));
}

TEST_F(Script, ReachesAPluginsComponentAndOwnedRows) {
    run(R"(self.spin = { radians_per_second = 3 }
           self.animation_parameters = { { name = "a", value = 1 } }
           local list = self.animation_parameters.list
           local first = list[1]
           orrery.spawn { animation_parameters = { { name = "in the way" } } }
           list[#list + 1] = { name = "b", value = 2 }
           table.insert(list, { name = "c", value = 3 })
           first.value = 10
           for index, row in ipairs(list) do self.vars[row.name] = index * row.value end
           table.remove(list))",
        1, "plugins = ['spinner']\n");
    EXPECT_EQ(number("hero/spin.radians_per_second"), 3);
    EXPECT_EQ(number("hero/script.vars.a"), 10);
    EXPECT_EQ(number("hero/script.vars.c"), 9);
    EXPECT_EQ(engine->get("hero/animation_parameters.list").as<Value::List>()->size(), 2U);
}

TEST_F(Script, RearrangesAnArrayOfStructsAsAList) {
    run(R"(self.animation_parameters = { { name = "c", value = 3 }, { name = "a", value = 1 }, { name = "b", value = 2 } }
           local list = self.animation_parameters.list
           local function all()
             local text = ""
             for _, row in ipairs(list) do text = text .. row.name .. math.floor(row.value) end
             return text
           end
           table.sort(list, function(a, b) return a.value < b.value end)
           assert(all() == "a1b2c3", all())
           assert(table.remove(list, 1).name == "a")
           table.insert(list, 1, { name = "z" })
           assert(all() == "z0b2c3", all())
           self.animation_parameters.list = { list[3], list[2] }
           list[2] = { name = "y" }
           self.vars.all = all())");
    EXPECT_EQ(text("hero/script.vars.all"), "\"c3y0\"");
}

TEST_F(Script, AnotherFileStartsBeforeItTicksAndTheOldOneStops) {
    script("old.lua", "function M.tick(self) self.vars.old = orrery.tick() end");
    script("new.lua", R"(function M.start(self) self.vars.new = 0 end
                         function M.tick(self) self.vars.new = self.vars.new + 1 end)");
    run(R"(if orrery.tick() == 1 then orrery.spawn(nil, { name = "b", script = { file = "old.lua" } }) end
           if orrery.tick() == 3 then orrery.find("b").script.file = "new.lua" end)",
        5);
    EXPECT_EQ(text("b/script.vars"), "{ new = 2, old = 2 }");
}

TEST_F(Script, VectorsAndRotationsAgreeWithGeometry) {
    run(R"(local function near(a, b) assert(a:distance(b) < 1e-9, tostring(a)) end
           local v = vec3(3, 0, 4)
           assert(v:length() == 5 and v:dot(v) == 25 and #v == 3 and v[3] == 4)
           near(v:normalized() * 10, vec3(6, 0, 8))
           near(2 * v - v / 2 + -v, v:clamped(2.5))
           near(vec3(1, 0, 0):cross(vec3(0, 1, 0)), vec3 { 0, 0, 1 })
           for _, way in ipairs { v, -v, vec3(0, 0, 1), vec3(0, 0, -1), vec3(1, 2, 3), vec3(0, -1, 0) } do
             near(orrery.facing(way) * vec3(0, 0, -1), way:normalized())
             assert(math.abs((orrery.facing(way) * vec3(1, 0, 0)).y) < 1e-9)
           end
           local turn = orrery.around(vec3(0, 0, 2), 1)
           near(quat():lerp(turn, 0.5) * vec3(1, 0, 0), vec3(math.cos(0.5), math.sin(0.5), 0))
           near(turn:inverse() * turn * v, v)
           near(turn * self.transform.position, vec3())
           self.vars.text = tostring(self) .. self.transform.scale)");
    EXPECT_EQ(text("hero/script.vars.text"), "\"herovec3(1, 1, 1)\"");
}

TEST_F(Script, SpawnsAPrefabWholeWithOverridesAndStartsItInTheSameTick) {
    folder.write("coin.toml", R"(
        [[entity]]
        name = "coin"
        script = { file = "coin.lua", vars = { worth = 1, kind = "gold" } }
        [[entity]]
        parent = "coin"
        transform = { position = [0, 1, 0] }
        character = {}
        collider = { shape = "capsule" }
    )");
    script("coin.lua", R"(function M.start(self) self.vars.twice = 2 * self.vars.worth end
                          function M.tick(self) self.vars.ticked = true end)");
    run(R"(local coin = orrery.spawn("coin.toml", { name = "prize", transform = { position = vec3(5, 0, 0) },
                                                    script = { vars = { worth = 4 } } })
           self.vars.child = coin:children()[1]:world_position()
           assert(orrery.find("prize") == coin and coin:children()[1].parent == coin)
           coin:children()[1]:despawn())");
    EXPECT_EQ(text("prize/script.vars"), R"({ kind = "gold", twice = 8, worth = 4 })");
    EXPECT_EQ(text("hero/script.vars.child"), "[5, 1, 0]");
}

TEST_F(Script, ADespawnedEntityIsDeadAtOnceAndGetsNoMoreCalls) {
    script("victim.lua", "function M.tick(self) orrery.find('hero').vars.called = true end");
    script("hero.lua", R"(function M.tick(self)
        self.vars.victim = self.vars.victim or orrery.find("victim")
        local child = orrery.find("child")
        self.vars.victim:despawn()
        assert(not self.vars.victim.alive and not (child and child.alive) and not orrery.find("victim"))
        self.vars.scripts = 0
        for _ in orrery.query("script") do self.vars.scripts = self.vars.scripts + 1 end
    end)");
    step(start(std::string(hero) + R"(
        [[entity]]
        name = "victim"
        script = { file = "victim.lua" }
        [[entity]]
        name = "child"
        parent = "victim"
        script = { file = "victim.lua" })"),
         2);
    EXPECT_EQ(engine->entity_count(), 1U);
    EXPECT_EQ(number("hero/script.vars.scripts"), 1);
    EXPECT_THAT(text("hero/script.vars"), testing::Not(HasSubstr("called")));
}

TEST_F(Script, SignalsArriveOnceInTheNextTickAndTimersOnTime) {
    script("hero.lua", R"(
        function M.start(self)
          self.vars.log = {}
          self:after(1, "never")
          self:cancel("never")
          self:after(0.01, "once")
          self:after(0.05, "once", { 7 })
          self:every(0.04, "again")
        end
        function M.tick(self)
          if orrery.tick() == 2 then self:send("hello", { to = self }) orrery.send("all") end
        end
        function M.on_event(self, event)
          assert(event.type == "signal" and event.sender == self)
          assert(event.name ~= "hello" or event.data.to == self)
          assert(event.name ~= "once" or event.data[1] == 7)
          table.insert(self.vars.log, event.name .. orrery.tick())
        end)");
    step(start("tick_rate = 100\n" + std::string(hero)), 10);
    EXPECT_EQ(text("hero/script.vars.log"), R"(["hello3", "all3", "again4", "once5", "again8"])");
}

TEST_F(Script, KnowsWhatIsLeftOfATimerAlsoAfterARestore) {
    run(R"(if orrery.tick() == 1 then self:after(0.1, "bell") end
           if orrery.tick() == 5 then self:cancel("bell") self:after(1, "gong") end
           self.vars = { bell = self:time_left("bell"), gong = self:time_left("gong") })",
        3, "tick_rate = 100\n");
    const Engine::Snapshot early = engine->snapshot();
    step(*engine, 3);
    EXPECT_EQ(text("hero/script.vars"), "{ gong = 0.99 }");
    engine->restore(early);
    step(*engine, 1);
    EXPECT_EQ(text("hero/script.vars"), "{ bell = 0.07 }");
}

TEST_F(Script, TakesARotationInDegreesAndTurnsTheShapeOfAQuery) {
    run(R"(self.transform.euler_degrees = { 0, 90, 0 }
           self.vars.x = (self.transform.rotation * vec3(0, 0, -1)).x
           local rod = { shape = "box", half_extents = { 0.1, 0.1, 5 } }
           self.vars.hits = { #orrery.overlap(rod, vec3(0)), #orrery.overlap(rod, self.transform) })",
        1, "[[entity]]\ntransform.position.x = 4\ncollider = {}\n");
    EXPECT_NEAR(number("hero/script.vars.x"), -1, 1e-6);
    EXPECT_EQ(text("hero/script.vars.hits"), "[0, 1]");
}

TEST_F(Script, CastsRaysPushesBodiesAndHearsContacts) {
    script("hero.lua", R"(
        function M.start(self)
          local hit = orrery.cast_ray(self.transform.position, vec3(0, -1, 0), 10, { ignore = self })
          self.vars.drop, self.vars.under = hit.distance, hit.entity.name
          self.vars.swept = orrery.cast_shape({ radius = 1 }, vec3(3, 5, 0), vec3(0, -1, 0)).distance
          self.vars.near = #orrery.overlap({ radius = 3 }, vec3(0, 1, 0))
          assert(orrery.cast_ray(vec3(0, 9, 0), vec3(0, 1, 0)) == nil)
          local ball = orrery.spawn { name = "ball", transform = { position = { 0, 50, 0 } },
                                      body = { mass = 2 }, collider = {} }
          ball:apply_impulse(vec3(6, 0, 0))
        end
        function M.on_event(self, event)
          if event.type == "contact" and event.kind == "begin" then self.vars.met = event.other.name end
        end)");
    step(start(R"(
        [[entity]]
        name = "floor"
        transform = { position = [0, -0.5, 0] }
        collider = { shape = "box", half_extents = [9, 0.5, 9] }
        [[entity]]
        name = "hero"
        transform = { position = [0, 2, 0] }
        body = {}
        collider = {}
        script = { file = "hero.lua" })"),
         90);
    EXPECT_NEAR(number("hero/script.vars.drop"), 2, 1e-4);
    EXPECT_NEAR(number("hero/script.vars.swept"), 4, 1e-2);
    EXPECT_EQ(number("hero/script.vars.near"), 2);
    EXPECT_EQ(text("hero/script.vars.under"), "\"floor\"");
    EXPECT_EQ(text("hero/script.vars.met"), "\"floor\"");
    EXPECT_NEAR(number("ball/velocity.linear.x"), 3, 1e-5);
}

TEST_F(Script, ReadsEachPlayersActions) {
    run(R"(if orrery.pressed("jump", 1) then self.vars.pressed = orrery.tick() end
           if orrery.released("jump", 1) then self.vars.released = orrery.tick() end
           self.vars.sum = (self.vars.sum or 0) + orrery.input("jump", 1)
           assert(not orrery.down("jump")))",
        9, "actions.jump = []\ninput = [{ tick = 3, action = 'jump', player = 1, hold = 4 }]\n");
    EXPECT_EQ(text("hero/script.vars"), "{ pressed = 3, released = 7, sum = 4 }");
}

TEST_F(Script, PlaysSoundsAndClips) {
    run(R"(self:play_sound("recipe:synth?pitch=440", { volume = 0.5 })
           orrery.play_sound("recipe:synth?pitch=220")
           local other = orrery.spawn()
           other:play_clip("Run", { loop = false })
           self.vars.clip = orrery.copy(other.animator)
           other:despawn())");
    EXPECT_EQ(number("play_sound[0].volume"), 0.5);
    EXPECT_EQ(text("play_sound[0].spatial"), "true");
    EXPECT_EQ(text("play_sound[1].spatial"), "false");
    EXPECT_EQ(text("hero/script.vars.clip.clip"), "\"Run\"");
    EXPECT_EQ(text("hero/script.vars.clip.loop"), "false");
}

TEST_F(Script, RandomNumbersAreEvenAndFollowTheSeed) {
    const std::string body = R"(
        local counts, sum = { 0, 0, 0 }, 0
        for _ = 1, 30000 do
          local face = math.random(3)
          counts[face], sum = counts[face] + 1, sum + math.random() + math.random(-1, 1)
        end
        self.vars.first, self.vars.mean = counts[1], sum / 30000)";
    run(body, 1, "seed = 1\n");
    const double mean = number("hero/script.vars.mean");
    EXPECT_NEAR(number("hero/script.vars.first"), 10000, 400);
    EXPECT_NEAR(mean, 0.5, 0.02);
    step(*engine, 1);
    EXPECT_NE(number("hero/script.vars.mean"), mean);
    run(body, 1, "seed = 2\n");
    EXPECT_NE(number("hero/script.vars.mean"), mean);
    run(body, 1, "seed = 1\n");
    EXPECT_EQ(number("hero/script.vars.mean"), mean);
}

TEST_F(Script, ReloadsAFileThatItRequiresAndKeepsItsVars) {
    const std::string library = script("lib/pace.lua", "M.step = 1");
    run("self.vars.count = (self.vars.count or 0) + require('lib.pace').step", 3);
    script("lib/pace.lua", "M.step = 100");
    engine->reload({.files = {library}});
    step(*engine, 1);
    EXPECT_EQ(number("hero/script.vars.count"), 103);

    script("lib/pace.lua", "M.step = = 5");
    EXPECT_THAT(error_of([&] { engine->reload({.files = {library}}); }),
                AllOf(HasSubstr("lib/pace.lua:1"), testing::Not(HasSubstr("lua: lib/pace"))));
    step(*engine, 1);
    EXPECT_EQ(number("hero/script.vars.count"), 203);
}

TEST_F(Script, DespawningInPairsOrderReplaysInANewProcess) {
    script("hero.lua", R"(
        function M.tick(self)
          local all = {}
          for index = 1, 12 do
            all["key" .. math.random(1000) .. index] = orrery.spawn { transform = { position = { index, 0, 0 } } }
          end
          local left = 6
          for _, entity in pairs(all) do
            left = left - 1
            if left >= 0 then entity:despawn() end
          end
        end)");
    const std::string scene = folder.write("game.toml", hero);
    const std::string recording = folder / "run.orrec";
    ASSERT_EQ(run_orrery({"run", scene, "--ticks", "40", "--record", recording}).status, 0);
    for (const Finished& check :
         {run_orrery({"replay", recording}), run_orrery({"verify", scene, "--ticks", "40"})}) {
        EXPECT_EQ(check.status, 0) << check;
    }
}

} // namespace
} // namespace orrery::test
