package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The same rules must be described in the same words as by Redis, and allow the same requests.
class AclRulesTest extends BothServers {
  private static final int EDITS_PER_SEED = 60;

  private static final List<String> USER_RULES =
      split(
          "on OFF nopass resetpass >one >two > clearselectors reset skip-sanitize-payload"
              + (" sanitize-payload () #" + "0a".repeat(32)));

  private static final List<String> SELECTOR_RULES =
      split(
          """
          ~a ~b ~a* ~[ab] ~? %R~a %W~a %R~b* %W~b* %rw~c %WR~d %R~* %R ~ ~* allkeys resetkeys
          resetkeys &a &a* &b &? & &* allchannels resetchannels resetchannels +@all -@all +@all
          allcommands nocommands +@read -@read +@write -@WRITE +@string -@fast +@slow -@slow
          +@pubsub -@dangerous +@connection -@admin +@scripting +@keyspace +get -GET +set -set
          +config -config +config|get -config|set +client|id -client +command -command|count
          +select -select +select|0 +SELECT|1 +get|A +sort +publish -auth\
          """);

  private static final List<String> BAD_RULES =
      split(
          """
          bogus +nosuch -@nosuch -select|0 +select| +config|nosuch +config|get|x +get|a|b %~a % %X~a
          %RR~a (on) (+get + - +@ +|\
          """);

  private static final List<String> REQUESTS =
      List.of(
          """
          get a;get b1;get A;strlen a;set a 1;set b 1 get;mset a 1 b 2;mget a c zz;del a b;exists d
          copy a b;rename a c;lpush b x;lpop a;blpop a b 0;zunionstore a 2 b c;zunion 3 a b;type zz
          sort a store b;sort a store b store c;sort_ro a by x*;bitfield a get u4 0;pfcount a
          bitfield a set u4 0 1;xread streams a b 0 0;xreadgroup group g c streams a >;watch a b
          georadius a 0 0 1 m store b;migrate h 1 a 0 1;migrate h 1  0 1 keys a b;eval x 1 a
          eval_ro x 2 a b;eval x 3 a;fcall f 1 b;publish a x;publish ab x;spublish b x;subscribe a b
          psubscribe a*;psubscribe ab*;ssubscribe a zz;unsubscribe zz;sunsubscribe zz;select 0
          select 1;select 2;config get x;config set x y;client id;client list;command;command count
          auth x;hello;reset;flushall;object encoding a;acl whoami;get;config;nosuch;config nosuch\
          """
              .split("[;\n]", -1));

  private RespClient ours;
  private RespClient theirs;

  @BeforeEach
  void connect() {
    ours = santoku.connect();
    theirs = RespClient.connect(redis.port());
    compare(List.of(split("ACL DELUSER u"), split("CONFIG SET acl-pubsub-default resetchannels")));
  }

  @AfterEach
  void disconnect() {
    ours.close();
    theirs.close();
  }

  static IntStream seeds() {
    return IntStream.range(0, 20);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomRulesMeanWhatTheyDoInRedis(int seed) {
    var random = new Random(seed);
    if (seed % 2 == 0) {
      ours.resp3();
      theirs.resp3();
    }
    if (seed % 5 == 0) {
      compare(List.of(split("CONFIG SET acl-pubsub-default allchannels")));
    }
    for (int i = 0; i < EDITS_PER_SEED; i++) {
      var requests = new ArrayList<>(List.of(randomEdit(random)));
      requests.add(split("ACL GETUSER u"));
      requests.add(split("ACL LIST"));
      REQUESTS.forEach(
          request -> requests.add(List.of(("ACL DRYRUN u " + request).split(" ", -1))));
      compare(requests);
    }
  }

  @Test
  void everyCategoryAllowsTheCommandsThatItDoesInRedis() {
    var dryRuns = new ArrayList<List<String>>();
    for (String name : ours.query("COMMAND", "LIST").texts()) {
      Resp description = theirs.query("COMMAND", "INFO", name).get(0);
      if (!description.isNull()) {
        var request = new ArrayList<>(split("ACL DRYRUN u " + name.replace('|', ' ')));
        while (request.size() - 3 < Math.abs(description.get(1).asLong())) {
          request.add("1");
        }
        dryRuns.add(request);
      }
    }
    for (String category : theirs.query("ACL", "CAT").texts()) {
      for (String rules : List.of("-@all +@", "+@all -@")) {
        compare(List.of(split("ACL SETUSER u reset ~* &* " + rules + category), split("ACL LIST")));
        compare(dryRuns);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "acl cat nosuch;acl cat a b;acl users;acl whoami;acl getuser nobody;acl nosuch;acl",
        "acl genpass 0;acl genpass 4097;acl genpass x;acl genpass 1 2;acl load;acl save",
        "acl log reset;acl log;acl log -1;acl log x;acl log 1 2;acl dryrun nobody get a",
        "acl setuser u;acl deluser u u nobody;acl deluser default;client kill user nobody",
        "acl setuser u on >p;auth u q;auth u p;get a;acl whoami;auth p;reset;acl whoami",
        "acl setuser u on nopass +@all ~a &a;auth u p;get b;publish b x;psubscribe a?;multi;get b;exec",
        "acl setuser u on nopass +@all -exec;auth u p;multi;ping;exec",
        "acl setuser u on nopass +@all &a;auth u p;multi;publish a x;ping;acl setuser u -ping resetchannels;publish a x;ping;exec",
        "acl setuser u on nopass +@all ~a;auth u p;sort a by w*;sort a by nosort;sort_ro a get x;sort a get #",
        "acl setuser u on nopass +@all ~a (+sort %R~*);auth u p;sort a by w* get x*;sort_ro a by w*"
      })
  void aConversationGoesAsInRedis(String conversation) {
    for (String request : conversation.split(";", -1)) {
      compare(List.of(split(request)));
    }
  }

  @Test
  void theCategoriesAreRedissAndSql() {
    var expected = new ArrayList<>(theirs.query("ACL", "CAT").texts());
    expected.add("sql");
    assertThat(ours.query("ACL", "CAT").texts()).isEqualTo(expected);
  }

  private void compare(List<List<String>> requests) {
    List<Resp> expected = theirs.pipeline(requests);
    List<Resp> actual = ours.pipeline(requests);
    for (int i = 0; i < requests.size(); i++) {
      assertThat(actual.get(i))
          .as("%s after %s", requests.get(i), requests.getFirst())
          .isEqualTo(expected.get(i));
    }
  }

  private static List<String> randomEdit(Random random) {
    var words = new ArrayList<>(split("ACL SETUSER u"));
    for (int left = random.nextInt(6); left > 0; left--) {
      switch (random.nextInt(30)) {
        case 0 -> words.add(pick(BAD_RULES, random));
        case 1, 2 -> words.add(randomSelector(random));
        case 3 -> words.addAll(split(randomSelector(random)));
        case 4, 5, 6, 7, 8 -> words.add(pick(USER_RULES, random));
        default -> words.add(pick(SELECTOR_RULES, random));
      }
    }
    // An open selector would take in a password, which Redis quotes in its error and Santoku hides.
    if (words.contains("(+get")) {
      words.removeIf(word -> word.startsWith(">") || word.startsWith("#"));
    }
    return words;
  }

  private static String randomSelector(Random random) {
    List<String> rules =
        Stream.generate(() -> pick(SELECTOR_RULES, random)).limit(1 + random.nextInt(5)).toList();
    return "(" + String.join(" ", rules) + ")";
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> split(String words) {
    return List.of(words.split("\\s", -1));
  }
}
