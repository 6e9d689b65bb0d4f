// The replies that describe an engine rather than its world. Their statuses are left unset.
#pragma once

#include "engine/engine.hpp"
#include "remote/client.hpp"

namespace orrery {

api::SchemaReply describe_schema(const Engine& engine, const api::GetSchemaRequest& request);
api::ModulesReply describe_modules(const Engine& engine);
api::ProfileReply describe_profile(const Profile& profile, const api::GetProfileRequest& request);

} // namespace orrery
