#include "support/files.hpp"
#include "support/saved_text.hpp"
#include "support/test_engine.hpp"

#include <orrery/abi/glsl.h>

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

std::string loaded(const std::string& content) {
    const TemporaryFolder folder;
    folder.write("a.glsl", content);
    EngineOptions options = options_for("plugins = ['glsl']");
    options.scene.folder = folder.path();
    const Engine engine(options);
    const orr_resource file = engine.kernel().resources.acquire("a.glsl", ORR_GLSL_ID);
    return std::string(view(static_cast<const orr_glsl*>(file.data)->text));
}

TEST(Glsl, ComesAsUtf8WithNoByteOrderMarkOrNoBreakSpace) {
    EXPECT_EQ(loaded("void\u00a0f();"), "void  f();");
    EXPECT_EQ(loaded("\xef\xbb\xbfvoid f();"), "void f();");
    EXPECT_EQ(loaded(as_utf16("void f();\n")), "void f();\r\n");
}

TEST(Glsl, RefusesWhatIsNoTextOrTooLong) {
    EXPECT_THAT(error_of([] { loaded(as_utf16("void f();").substr(2)); }), HasSubstr("UTF-16"));
    EXPECT_THAT(error_of([] { loaded(std::string("void\0", 5)); }), HasSubstr("a zero byte"));
    EXPECT_THAT(error_of([] { loaded(std::string(1 << 20, ' ') + ' '); }), HasSubstr("1 MiB"));
}

} // namespace
} // namespace orrery::test
