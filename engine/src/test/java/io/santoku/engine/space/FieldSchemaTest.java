package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.Messages;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FieldSchemaTest extends SpaceFixture {
  private static final int ID = 512;
  private static final String PERSON =
      """
      {"type": "object", "required": ["name"], "additionalProperties": false,
       "properties": {"name": {"type": "string", "pattern": "^[A-Z]"}, "age": {"$ref": "#/$defs/age"}},
       "$defs": {"age": {"type": "integer", "minimum": 0}}}
      """;

  FieldSchemaTest() {
    createSpace(ID, "unsigned");
  }

  @Test
  void aWriteIsAcceptedExactlyIfItsDocumentFits() {
    var random = new Random(1);
    setSchema(PERSON);
    List<Object> values = List.of("Ann", "ann", 7, -1, 1.5, true, List.of(), Messages.unsigned(-1));
    var accepted = new ArrayList<Long>();
    for (long id = 0; id < 2000; id++) {
      var document = new HashMap<String, Object>();
      for (String key : List.of("name", "age", "other")) {
        if (random.nextBoolean()) {
          document.put(key, values.get(random.nextInt(values.size())));
        }
      }
      long key = id;
      if ("Ann".equals(document.get("name"))
          && !document.containsKey("other")
          && List.of(7, Messages.unsigned(-1)).contains(document.getOrDefault("age", 7))) {
        insert(ID, key, document);
        accepted.add(key);
      } else {
        assertThatThrownBy(() -> insert(ID, key, document)).hasMessageContaining("JSON Schema");
      }
    }
    assertThat(ids(ID, 0, IteratorType.ALL)).isNotEmpty().isEqualTo(accepted);
  }

  @Test
  void aNewSchemaIsCheckedAgainstWhatIsThere() {
    insert(ID, 1, Map.of("name", "Ann", "age", -1));
    insert(ID, 2);
    setSchema(Map.of("required", List.of("name")));
    assertThatThrownBy(() -> setSchema(PERSON))
        .hasMessage(
            "Tuple field 2 (doc) does not match its JSON Schema: /age: must have a minimum value of 0");
    insert(ID, 3, Map.of("name", 0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "7",
        "{\"type\": \"text\"}",
        "{\"pattern\": \"(?=a)\"}",
        "{\"$ref\": \"#/no\"}",
        "{\"$ref\": \"classpath:draft-07/schema\"}"
      })
  void aWrongSchemaIsRefused(String schema) {
    assertThatThrownBy(() -> setSchema(schema))
        .hasMessageStartingWith("Wrong space format (field 2): json_schema of 'doc' is invalid: ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"$ref", "$schema", "$dynamicRef"})
  void nothingIsFetched(String keyword) throws IOException {
    try (var listener =
        new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      String address = "http://127.0.0.1:" + listener.getLocalPort() + "/schema";
      assertThatThrownBy(
              () -> {
                setSchema(Map.of(keyword, address));
                insert(ID, 1, 1);
              })
          .isInstanceOf(BoxException.class);
      listener.setSoTimeout(1);
      assertThatThrownBy(listener::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  void workIsBounded() {
    setSchema(
        "{\"$schema\": \"http://json-schema.org/draft-07/schema#\", \"pattern\": \"^(a+)+$\"}");
    assertThatThrownBy(() -> insert(ID, 1, "a".repeat(5000) + "b")).hasMessageContaining("pattern");
    setSchema(Map.of("$ref", "#"));
    assertThatThrownBy(() -> insert(ID, 1, 1)).hasMessageEndingWith("goes too deep");
    assertThatThrownBy(() -> setSchema(Map.of("pattern", "((a{100}){1,100}[)]){100,}")))
        .hasMessageEndingWith("a pattern is too large");
    setSchema(Map.of("pattern", "^([a-z]{1,63}\\.){1,8}[a-z]{2,63}$"));
    assertThatThrownBy(() -> setSchema(chainOfReferences(5000))).hasMessageEndingWith("objects");
    setSchema(chainOfReferences(990));
    assertThatThrownBy(() -> insert(ID, 1, 1)).hasMessageEndingWith("goes too deep");
    setSchema(true);
    Object deep = Stream.<Object>iterate(1, List::of).skip(100).findFirst().orElseThrow();
    assertThatThrownBy(() -> insert(ID, 1, deep)).hasMessageEndingWith("more than 64 deep");
  }

  private static Map<String, Object> chainOfReferences(int length) {
    var links = new HashMap<String, Object>(Map.of("d" + length, true));
    for (int i = 0; i < length; i++) {
      links.put("d" + i, Map.of("$ref", "#/$defs/d" + (i + 1)));
    }
    return Map.of("$ref", "#/$defs/d0", "$defs", links);
  }

  private void setSchema(Object schema) {
    var document = Map.of("name", "doc", "is_nullable", true, "json_schema", schema);
    replace(
        SystemSpaces.SPACE,
        ID,
        1,
        "s",
        "memtx",
        0,
        Map.of(),
        List.of(Map.of("name", "id"), document));
  }
}
