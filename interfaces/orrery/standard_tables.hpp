#pragma once

#include <orrery/components.hpp>
#include <orrery/components/animation.hpp>
#include <orrery/components/audio.hpp>
#include <orrery/components/joint.hpp>
#include <orrery/components/layer.hpp>
#include <orrery/components/overlays.hpp>
#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>

#include <array>

namespace orrery {

/// The tables that every engine has, whichever subsystems it loads.
inline constexpr std::array standard_tables{
    &schema_of<WorldClock>,   &schema_of<Occupant>,
    &schema_of<FreeSlot>,     &schema_of<EventBatch>,
    &schema_of<Name>,         &schema_of<Parent>,
    &schema_of<Transform>,    &schema_of<Velocity>,

    &schema_of<Body>,         &schema_of<Collider>,
    &schema_of<Force>,        &schema_of<PhysicsSettings>,
    &schema_of<ContactEvent>, &schema_of<Joint>,
    &schema_of<JointState>,

    &schema_of<Animator>,

    &schema_of<Sound>,        &schema_of<PlaySound>,
    &schema_of<ImpactSound>,  &schema_of<Listener>,
    &schema_of<ReverbZone>,   &schema_of<AudioSettings>,
    &schema_of<LocalAudio>,

    &schema_of<Sprite>,       &schema_of<Emitter>,
    &schema_of<Hud>,          &schema_of<LocalHud>,
    &schema_of<LocalHudRow>,

    &schema_of<Model>,        &schema_of<Camera>,
    &schema_of<LocalCamera>,  &schema_of<Light>,
    &schema_of<Material>,     &schema_of<SurfaceShader>,
    &schema_of<Sky>,          &schema_of<GraphicsSettings>,

    &schema_of<SceneLayer>,
};

} // namespace orrery
