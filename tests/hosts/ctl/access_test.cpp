// Who can reach a host, and what they are told when they cannot.
#include "kernel/files.hpp"
#include "tests/services/inspection/host.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

/// Writes NAME.pem and NAME.key.
void make_certificate(const TemporaryFolder& folder, const std::string& name,
                      const std::string& subject) {
    const Finished made =
        run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
             "-nodes", "-subj", "/CN=orrery", "-addext", "subjectAltName=" + subject, "-keyout",
             folder / (name + ".key"), "-out", folder / (name + ".pem")});
    ASSERT_EQ(made.status, 0) << made;
}

/// ASCII, as PowerShell's ">" writes it: UTF-16 with a byte order mark and CRLF.
std::string from_powershell(std::string_view text) {
    std::string bytes = "\xff\xfe";
    for (const char letter : text) {
        if (letter == '\n') {
            bytes += {'\r', '\0'};
        }
        bytes += {letter, '\0'};
    }
    return bytes;
}

TEST(Access, AReadOnlyHostShowsItsWorldAndRefusesToSteer) {
    const TemporaryFolder folder;
    const std::string save = folder / "world.orsave";
    const PausedHost host({DROP_SCENE, "--read-only"});
    const std::string status = host.ctl({"status"}).output;
    EXPECT_EQ(host.get("ball/transform.position.y"), "5");
    EXPECT_EQ(host.ctl({"save", save}).status, 0);

    const std::vector<Arguments> lines{{"pause"},       {"resume"},
                                       {"step"},        {"seek", "0"},
                                       {"speed", "2"},  {"set", "physics.sleep=false"},
                                       {"spawn"},       {"despawn", "ball"},
                                       {"load", save},  {"input", "spawn=1"},
                                       {"delete", "1"}, {"break", "tick > 1"},
                                       {"quit"}};
    for (const Arguments& line : lines) {
        EXPECT_THAT(host.ctl(line).errors, HasSubstr("read-only")) << line.front();
    }
    EXPECT_EQ(host.ctl({"status"}).output, status);
}

TEST(Access, AHostWithATokenAnswersOnlyThoseWhoHaveIt) {
    const TemporaryFolder folder;
    const std::string right = folder.write("right", "a-long-and-secret-word\n");
    const std::string wrong = folder.write("wrong", "a-long-and-secret-wore\n");
    const PausedHost host({DROP_SCENE, "--token-file", right});

    EXPECT_THAT(host.ctl({"status"}).errors, HasSubstr("token"));
    EXPECT_THAT(host.ctl({"watch", "tick", "--token-file", wrong}).errors, HasSubstr("token"));
    EXPECT_EQ(host.ctl({"step", "--token-file", wrong}).status, 2);
    EXPECT_EQ(host.ctl({"step", "--token-file", right}).text("tick"), "1");
    EXPECT_EQ(run({program("orrery-ctl"), "get", "tick"},
                  {"ORRERY_ADDR=" + host.address(), "ORRERY_TOKEN_FILE=" + right})
                  .output,
              "tick = 1\n");
}

TEST(Access, AHostWithTlsIsReachedOnlyWithItsOwnCertificate) {
    const TemporaryFolder folder;
    make_certificate(folder, "host", "IP:127.0.0.1");
    make_certificate(folder, "other", "IP:127.0.0.1");
    const PausedHost host(
        {DROP_SCENE, "--tls-cert", folder / "host.pem", "--tls-key", folder / "host.key"});

    EXPECT_EQ(host.ctl({"step"}).status, 4);
    EXPECT_EQ(host.ctl({"step", "--tls-ca", folder / "other.pem"}).status, 4);
    EXPECT_THAT(host.ctl({"step", "--tls-ca", folder / "host.key"}).errors,
                HasSubstr("holds no PEM certificate"));
    EXPECT_EQ(host.ctl({"step", "--tls-ca", folder / "host.pem"}).text("tick"), "1");
    EXPECT_EQ(run({program("orrery-ctl"), "get", "tick"},
                  {"ORRERY_ADDR=" + host.address(), "ORRERY_TLS_CA=" + folder / "host.pem"})
                  .output,
              "tick = 1\n");
}

TEST(Access, EachWayInWhichTlsFailsIsToldApart) {
    const TemporaryFolder folder;
    make_certificate(folder, "host", "DNS:localhost");
    make_certificate(folder, "other", "DNS:localhost");
    const std::string trusted = folder / "host.pem";
    const PausedHost host({DROP_SCENE, "--tls-cert", trusted, "--tls-key", folder / "host.key"});
    const std::string by_name = "localhost" + host.address().substr(host.address().find(':'));

    EXPECT_EQ(run_ctl(by_name, {"status", "--tls-ca", trusted}).status, 0);
    EXPECT_THAT(host.ctl({"status", "--tls-ca", trusted}).errors,
                HasSubstr("its certificate does not name 127.0.0.1"));
    EXPECT_THAT(run_ctl(by_name, {"status", "--tls-ca", folder / "other.pem"}).errors,
                HasSubstr("its certificate is not trusted"));
    EXPECT_THAT(host.ctl({"status"}).errors, HasSubstr("if it serves TLS"));
    EXPECT_THAT(PausedHost({DROP_SCENE}).ctl({"status", "--tls-ca", trusted}).errors,
                HasSubstr("it does not serve TLS"));
}

TEST(Access, AKeyThatCannotServeIsNamed) {
    const TemporaryFolder folder;
    make_certificate(folder, "host", "DNS:localhost");
    make_certificate(folder, "other", "DNS:localhost");
    run({"openssl", "pkey", "-in", folder / "host.key", "-aes256", "-passout", "pass:word", "-out",
         folder / "locked.key"});
    const auto refusal = [&](const std::string& key) {
        return run_orrery({"run", DROP_SCENE, "--ticks", "0", "--listen", "127.0.0.1:0",
                           "--tls-cert", folder / "host.pem", "--tls-key", folder / key})
            .errors;
    };
    EXPECT_THAT(refusal("host.pem"), HasSubstr("host.pem holds no PEM private key"));
    EXPECT_THAT(refusal("locked.key"), HasSubstr("locked.key needs a passphrase"));
    EXPECT_THAT(refusal("other.key"), HasSubstr("the key is the certificate's"));
}

TEST(Access, FilesThatWereSavedOnWindowsServeAsTheCleanOnes) {
    const TemporaryFolder folder;
    make_certificate(folder, "host", "IP:127.0.0.1");
    const auto saved_again = [&](const std::string& name) {
        return folder.write("mes clés/" + name, from_powershell(read_file(folder / name)));
    };
    folder.write("token", "secret\n");
    const PausedHost host({DROP_SCENE, "--tls-cert", saved_again("host.pem"), "--tls-key",
                           saved_again("host.key"), "--token-file", saved_again("token")});
    const auto status_with = [&](const std::string& token) {
        return host.ctl({"status", "--tls-ca", saved_again("host.pem"), "--token-file",
                         folder.write("typed", token)});
    };
    EXPECT_EQ(status_with("secret").status, 0);
    EXPECT_EQ(status_with("\xef\xbb\xbf secret\r\n").status, 0);
    EXPECT_THAT(status_with("two words").errors, HasSubstr("must hold one word"));
    EXPECT_THAT(status_with(std::string(4097, 'x')).errors, HasSubstr("the limit is 4096 bytes"));
}

TEST(Access, AClientWaitsForAHostThatIsStillStartingOnASocketOfAnyName) {
    const TemporaryFolder folder;
    const std::string socket = folder / "50%25 née #1?";
    Process early(
        {program("orrery-ctl"), "--connect", "unix:" + socket, "--wait", "600", "get", "entities"});
    const Process host({program("orrery"), "run", DROP_SCENE, "--listen", "unix:" + socket});
    EXPECT_EQ(host.address(), "unix:" + socket);
    ASSERT_TRUE(std::filesystem::is_socket(socket));
    EXPECT_EQ(early.wait().output, "entities = 2\n");
}

} // namespace
} // namespace orrery::test
