package io.santoku.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.Jazzer;
import io.santoku.wire.Payload;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.tarantool.IprotoSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// The libraries of scripts and of applications. An input is only ever data for two fixed scripts,
/// which raise an error if a library fails by accident or a round trip changes a value.
///
/// Jazzer sees no coverage inside Lua, so this rests on its seeds and words. To make up for some of
/// that, the scripts name each kind of outcome, and a new name counts as new coverage.
final class LuaTarget implements FuzzTarget {
  private static final String CHECKS = Resources.text("checks.lua");

  private final Scratch scratch = Scratch.create();
  private final ServerUnderTest server;
  private final RespClient redis;
  private final IprotoSocket tarantool;
  private final String digest;

  LuaTarget() throws IOException {
    Path app = scratch.path().resolve("init.lua");
    Files.writeString(app, CHECKS + Resources.text("application.lua"));
    server =
        ServerUnderTest.startWithAllProtocols(
            List.of("event-loops 1", "app " + app, "lua-memory-limit 64mb"));
    redis = server.connect();
    tarantool = new IprotoSocket(server.tarantoolPort());
    digest = redis.query("SCRIPT", "LOAD", CHECKS + Resources.text("script.lua")).text();
  }

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "{\"a\":[1,-2.5e3,true,null,{}],\"b\\u00e9\":\"\\ud83d\\ude00\\n\\/\",\"c\":{\"d\":[]}}",
            "[18446744073709551615,-9223372036854775808,1e400,nan,-inf,0x1F] /* a */",
            Payload.hex("96 01 ff c0 c3 a1 61 82 01 90 a1 62 80"),
            Payload.hex(
                "dc 0004 cb 3ff8000000000000 ca 7fc00000 cf ffffffffffffffff d3 8000000000000000"),
            Payload.hex("de 0001 d9 01 61 93 c4 01 00 cd 0100 d1 8000"),
            Payload.hex("92 d6 01 02 01 23 4d d8 02" + "0123456789abcdef".repeat(2)),
            Payload.hex("c7 03 01 ff 01 2c"),
            ">!4bHi3I8c2 sxfd|" + "abcdefgh\0".repeat(5),
            "<Bc0lT|\2abcdefghijklmnopqrstuvwxyz",
            "[".repeat(1100) + "]".repeat(1100),
            Payload.hex("91").repeat(1100) + "a",
            "12.50|-3e-2",
            "99999999999999999999999999999999999999|0.5",
            "0x7fffffffffffffffULL|16",
            "123e4567-e89b-12d3-a456-426614174000",
            "YWJj\nZA==",
            "key=va(l)ue 12|^(%w+)=.-%b()%f[%a][^%d]*()%s?(%d+)$")
        .map(seed -> seed.getBytes(ISO_8859_1))
        .toList();
  }

  @Override
  public List<String> words() {
    return List.of(
        ("| [ ] { } \"\": , \\u \\ud800 \\u0000 null true nan inf e+ e- 1e308 2147483647 4294967296"
                + " 9007199254740993 ULL 0b c0 i16 !8 %b %f[ %1 [^ .- ()")
            .split(" "));
  }

  @Override
  public boolean owns(int port) {
    return port == server.port() || port == server.tarantoolPort();
  }

  @Override
  public void run(byte[] input) {
    Resp ofScript = redis.query("EVALSHA", digest, 0, input);
    assertThat(ofScript.isError()).as("%s", ofScript).isFalse();
    List<?> ofApplication = tarantool.eval("return try_libraries(...)", (Object) input).data();
    Stream.concat(ofScript.texts().stream(), ((List<?>) ofApplication.getFirst()).stream())
        .forEach(
            outcome -> Jazzer.exploreState((byte) (outcome.hashCode() >> 9), outcome.hashCode()));
  }

  @Override
  public void close() {
    tarantool.close();
    server.close();
    scratch.close();
  }
}
