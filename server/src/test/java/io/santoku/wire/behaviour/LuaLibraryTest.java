package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// `cjson`, `cmsgpack`, `struct`, and the string functions that take patterns.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LuaLibraryTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          cjson.encode({1, 'a/b\\n', {k = false}, {}, cjson.null})    | [1,"a\\/b\\n",{"k":false},{},null]
          cjson.encode({d = 1, b = {z = 1, y = 2}, a = 3, [7] = 4})   | {"7":4,"a":3,"b":{"y":2,"z":1},"d":1}
          cmsgpack.pack({b = 1, a = 2, [true] = 3}):byte(1, -1)       | 131 195 3 161 97 2 161 98 1
          cjson.encode({[3] = 0.1})                                   | [null,null,0.1]
          cjson.encode({1766620800000, 2^53, 123456789012345})        | [1766620800000,9.007199254741e+15,1.2345678901234e+14]
          cjson.decode(' {"a": [1, {"b": -2.5e1}]} ').a[2].b          | -25
          cjson.decode('[null]')[1] == cjson.null                     | true
          cjson.decode('"\\\\ud83d\\\\ude00"'):byte(1, -1)            | 240 159 152 128
          cjson.new().encode_sparse_array(true)                       | true 2 10
          cmsgpack.pack({1, -1, 300, 'a', {k = true}}):byte(1, -1)    | 149 1 255 205 1 44 161 97 129 161 107 195
          cmsgpack.pack(1.5):byte(1, -1)                              | 202 63 192 0 0
          cmsgpack.unpack(cmsgpack.pack(0.1, nil, -2^40, 'text'))     | 0.1 nil -1099511627776 text
          cmsgpack.unpack_one('\\1\\2\\3', 1)                         | 2 2
          cmsgpack.unpack_limit('\\1\\2\\3', 5, 1)                    | -1 2 3
          struct.pack('>hI3<hs', -2, 1, 258, 'a'):byte(1, -1)         | 255 254 0 0 1 2 1 97 0
          struct.unpack('dLc0', struct.pack('dLc0', 0.1, 2, 'ab'))    | 0.1 ab 19
          struct.unpack('i9', struct.pack('i9', 255))                 | 255 10
          struct.size('!bd'), struct.size('bd')                       | 16 9
          #(' ' .. ('x '):rep(5000)):match('^%s*(.-)%s*$')            | 9999
          select(2, ('k=v;'):rep(5000):gsub('(.-)=(.-);', '%2%1'))    | 5000
          (('a'):rep(1e6) .. 'b'):find('b' .. ('a'):rep(1e4), 1, true) | nil
          string.find(12345, 34)                                      | 3 4
          """)
  void resultsAreRight(String call, String results) {
    String script =
        """
        local function show(...)
          local texts = {}
          for i = 1, select('#', ...) do texts[i] = tostring((select(i, ...))) end
          return table.concat(texts, ' ')
        end
        return show(CALL)
        """;
    assertThat(evaluate(script.replace("CALL", call))).isEqualTo(results);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          cjson.decode('[1 2]')                        | Expected comma or array end but found T_NUMBER at character 4
          cjson.decode(('['):rep(1e6))                 | Found too many nested data structures (1001) at character 1001
          cjson.decode(false)                          | bad argument #1 to 'decode' (string expected, got boolean)
          cjson.encode({0/0})                          | Cannot serialise number: must not be NaN or Inf
          cjson.encode({[11] = 1})                     | Cannot serialise table: excessively sparse array
          local t = {} t.t = t cjson.encode(t)         | Cannot serialise, excessive nesting (1001)
          local j = cjson.new() j.decode_max_depth(1e9) j.decode(('{"k":'):rep(1e6)) | Found too many nested data structures (2001)
          cmsgpack.unpack('\\221\\255\\255\\255\\255') | Missing bytes in input.
          cmsgpack.unpack('\\193')                     | Bad data format in input.
          cmsgpack.unpack(('\\145'):rep(1e6))          | stack overflow (too many nested tables)
          struct.unpack('i', 'abc')                    | bad argument #2 to 'unpack' (data string too short)
          cjson.encode = nil                           | Attempt to modify a readonly table
          string.find('a', '[')                        | malformed pattern (missing ']')
          string.match(('a'):rep(1e5), '.-.-[')        | malformed pattern (missing ']')
          string.match(nil, 'a')                       | bad argument #1 to 'match' (string expected, got nil)
          """)
  void anErrorIsPlacedAtTheCall(String statement, String message) {
    assertThat(evaluate("\n" + statement)).startsWith("ERR user_script:2: " + message);
  }

  @Test
  void anEmptyArrayCanSurviveARoundTrip() {
    String script =
        """
        local json = cjson.new()
        json.decode_array_with_array_mt(true)
        return json.encode(json.decode('[[],{}]')) .. cjson.encode(cjson.decode('[[],{}]'))
        """;
    assertThat(evaluate(script)).isEqualTo("[[],{}][{},{}]");
  }

  @Test
  void aCycleIsPackedSixteenDeep() {
    assertThat(evaluate("local t = {} t[1] = t return cmsgpack.pack(t)"))
        .isEqualTo("\u0091".repeat(16) + "\u00c0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "('a'):rep(1e4):find('.-.-.-.-b')",
        "('a'):rep(60):match(('a?'):rep(60) .. ('a'):rep(60) .. 'b')",
        "string.match(11111111111111, ('1*'):rep(100) .. 'x')",
        "('a'):rep(1e6):gsub('a*b', '')",
        "('^'):rep(1e6):gmatch('^[%^]*b')()",
        "('('):rep(1e6):find('%b()')",
        "('a'):rep(1e5):find('(a*)%1b')",
        "('a'):rep(1e7):find(('a'):rep(1e6) .. 'b', 1, true)",
        "('a'):rep(1e7):find(('a'):rep(1e6) .. 'b')",
        "('a'):rep(1e6):gsub('', ('%0'):rep(1e5))"
      })
  void aMatchThatWouldTakeAgesCanBeKilled(String call) {
    try (var impatient = ServerUnderTest.start("busy-reply-threshold 50");
        RespClient caller = impatient.connect();
        RespClient other = impatient.connect()) {
      caller.send("EVAL", "return " + call, 0);
      eventually(() -> assertThat(other.call("PING")).startsWith("-BUSY"));

      assertThat(other.query("SCRIPT", "KILL")).isEqualTo(Resp.OK);
      assertThat(caller.read().text()).contains("killed by user");
    }
  }

  private String evaluate(String script) {
    return client.query("EVAL", script, 0).text();
  }
}
