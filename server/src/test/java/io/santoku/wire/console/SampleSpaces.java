package io.santoku.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

/// A server with a space of each kind.
final class SampleSpaces {
  static final String APPLICATION = "src/test/resources/io/santoku/wire/console/spaces.lua";
  static final String ODD_NAME = "<script>\"; DROP";

  private SampleSpaces() {}

  static ConsoleUnderTest start() {
    var console = ConsoleUnderTest.start("app " + APPLICATION);
    console.redis().call("HSET", "session:1", "name", "Ann");
    String tables =
        """
        CREATE TABLE sessions (id INTEGER PRIMARY KEY, name STRING) OVER KEYS 'session:*';
        CREATE VIEW emails AS SELECT "email" FROM "people";
        CREATE TABLE "<script>""; DROP" ("<b>" STRING PRIMARY KEY);
        INSERT INTO "<script>""; DROP" VALUES ('<img src=x onerror=alert(1)>')\
        """;
    assertThat(console.api().post("/api/sql", "text", tables).ok().findValues("error"))
        .hasSize(4)
        .allMatch(error -> error.isNull());
    return console;
  }
}
