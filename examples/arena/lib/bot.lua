-- Plays a robot through the controls that a player has. It makes up its mind only now and then.
local cargo = require "lib.cargo"
local combat = require "lib.combat"
local layers = require "lib.layers"

local M = {}

-- Its share of full speed, the ticks between decisions, and the chance that it takes an opening.
local SKILLS = {
  easy = { pace = 0.65, patience = 36, nerve = 0.25 },
  fair = { pace = 0.85, patience = 20, nerve = 0.5 },
  hard = { pace = 1, patience = 8, nerve = 0.8 },
}
local DETOURS = { 0, 0.6, -0.6, 1.2, -1.2, 1.9, -1.9, math.pi }

-- Whether there is a tile below a place, with no bumper on it, that is not about to fall.
local function is_firm(place)
  local mask = layers.floor | layers.bumper
  local hit = orrery.cast_ray(vec3(place.x, 3, place.z), vec3(0, -1, 0), 4, { mask = mask })
  return hit and hit.entity.tile and not (hit.entity.crack and hit.entity.crack.age > 0.6)
end

local function nearest_pickup(here)
  local best, best_distance = nil, math.huge
  for entity, pickup, transform in orrery.query("pickup", "transform") do
    local distance = here:distance(transform.position) - (pickup.kind == "crystal" and 0 or 3)
    if distance < best_distance and is_firm(transform.position) then
      best, best_distance = entity, distance
    end
  end
  return best, best_distance
end

local function choose_goal(self)
  local robot, here = self.robot, self.transform.position
  local rival = robot.rival.robot
  local pickup, distance = nearest_pickup(here)
  local is_enough = robot.carried > 0 and robot.score + cargo.worth(robot) >= orrery.world.match.target
  if is_enough or robot.carried == cargo.FULL or (robot.carried >= 3 and distance > 5) then
    return robot.home
  end
  local is_prey = rival.carried > robot.carried + 1 and rival.safe == 0 and robot.recharging < 0.4
  if is_prey and here:distance(robot.rival.transform.position) < 7 then
    return robot.rival
  end
  return pickup or robot.home
end

-- The direction of a dash that would hit the rival, or send a ball at them.
local function find_opening(self)
  local robot, here = self.robot, self.transform.position
  local there = robot.rival.transform.position
  local aim = combat.towards(here, there)
  if robot.recharging > 0 or robot.rival.robot.safe > 0 or not is_firm(here + aim * 4) then
    return nil
  end
  if here:distance(there) < 4 or orrery.cast_ray(here, aim, 3, { mask = layers.ball }) then
    return aim
  end
end

-- Goes round holes and bumpers, and jumps where that is the shorter way.
local function steer(here, wanted, can_jump)
  for _, angle in ipairs(DETOURS) do
    local way = orrery.around(vec3(0, 1, 0), angle) * wanted
    if is_firm(here + way * 0.9) then
      return way, false
    elseif can_jump and is_firm(here + way * 3.2) then
      return way, true
    end
  end
  return wanted, true
end

function M.controls(self)
  local skill, vars, here = SKILLS[orrery.world.match.difficulty], self.vars, self.transform.position
  if not self.character.on_ground then
    return { move = vec3(self.robot.heading) * (is_firm(here) and 0.5 or 1) }
  end
  if orrery.tick() >= (vars.decides_at or 0) then
    vars.decides_at = orrery.tick() + skill.patience + math.random(0, 6)
    vars.goal = choose_goal(self)
    local aim = math.random() < skill.nerve and find_opening(self)
    if aim then
      return { move = aim, dash = true }
    end
  end
  if not (vars.goal and vars.goal.alive) then
    return { move = self.robot.heading * (is_firm(here + self.robot.heading) and 0.3 or 0) }
  end
  local goal = vars.goal.transform.position
  local way, jump = steer(here, combat.towards(here, goal), here:distance(goal) > 3)
  return { move = way * skill.pace, jump = jump }
end

return M
