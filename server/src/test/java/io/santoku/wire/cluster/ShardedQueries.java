package io.santoku.wire.cluster;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Makes random statements that a cluster must answer just as a single server does.
final class ShardedQueries {
  static final List<String> SCHEMA =
      List.of(
          """
          CREATE TABLE orders (customer INT, id INT, price DOUBLE, amount INT, tag STRING COLLATE \
          "unicode_ci", mixed SCALAR, PRIMARY KEY (customer, id)) WITH SHARD KEY (customer)\
          """,
          "CREATE INDEX by_amount ON orders (amount)",
          "CREATE INDEX by_tag ON orders (tag, price)",
          "CREATE TABLE customers (id INT PRIMARY KEY, name STRING, spent INT)",
          "CREATE TABLE notes (name STRING PRIMARY KEY, score INT) OVER KEYS 'note:*'",
          "CREATE VIEW large AS SELECT customer, id, amount, tag FROM orders WHERE amount > 2",
          "CREATE VIEW totals AS SELECT customer, SUM(amount) AS total FROM orders GROUP BY customer",
          """
          CREATE TRIGGER tally AFTER INSERT ON orders FOR EACH ROW BEGIN UPDATE customers \
          SET spent = spent + IFNULL(NEW.amount, 0) WHERE id = NEW.customer; END\
          """);

  private static final int CUSTOMERS = 24;

  private final Random random;

  ShardedQueries(long seed) {
    this.random = new Random(seed);
  }

  String change() {
    int customer = random.nextInt(CUSTOMERS);
    return switch (random.nextInt(12)) {
      case 0, 1 -> "INSERT INTO customers VALUES (%d, 'c%d', 0)".formatted(customer, customer % 5);
      case 2 ->
          "UPDATE orders SET amount = amount + 1 WHERE customer = %d AND %s"
              .formatted(customer, condition());
      case 3 -> "DELETE FROM orders WHERE id = %d AND customer = '%d'".formatted(small(), customer);
      case 4 -> "REPLACE INTO notes VALUES ('n%d', %d)".formatted(customer, small());
      case 5 ->
          """
          INSERT OR IGNORE INTO orders SELECT customer, id + 20, price, amount, tag, mixed \
          FROM orders WHERE customer = %d AND id < 3\
          """
              .formatted(customer);
      default ->
          pick("INSERT", "REPLACE") + " INTO orders VALUES " + some(() -> order(customer), 3);
    };
  }

  String query() {
    return switch (random.nextInt(10)) {
      case 0, 1, 2 -> plain();
      case 3, 4, 5, 6 -> grouped();
      case 7 -> indirect();
      default -> pinned();
    };
  }

  /// Prices are quarters, whose sums do not depend on their order.
  private String order(int customer) {
    return "(%d, %d, %s, %s, %s, %s)"
        .formatted(
            customer,
            random.nextInt(16),
            pick("NULL", "0.25", "1.5", "-2.75", "8.0"),
            random.nextInt(8) == 0 ? "NULL" : Integer.toString(small()),
            pick("NULL", "'a'", "'A'", "'b'", "'B'", "'c'"),
            pick("NULL", "1", "1.0", "2", "'1'", "'x'", "TRUE", "X'31'"));
  }

  private String plain() {
    return "SELECT "
        + maybe("DISTINCT ")
        + (random.nextInt(6) == 0 ? "*" : some(this::term, 3))
        + " FROM orders"
        + maybe(" WHERE " + condition())
        + maybe(" ORDER BY " + some(() -> pick(term(), term(), "1") + maybe(" DESC"), 2))
        + limit();
  }

  private String grouped() {
    String groups = some(this::term, 2);
    boolean hasGroups = random.nextInt(3) > 0;
    return "SELECT "
        + pick("", "", "DISTINCT ")
        + some(this::aggregate, 3)
        + maybe(", " + (hasGroups ? pick(groups, term()) : term()))
        + " FROM orders"
        + maybe(" WHERE " + condition())
        + (hasGroups ? " GROUP BY " + groups + maybe(" HAVING COUNT(*) > " + small()) : "")
        + maybe(" ORDER BY " + pick("1", aggregate()) + maybe(" DESC"))
        + limit();
  }

  private String indirect() {
    return pick(
                "SELECT tag, amount FROM large WHERE id < %d ORDER BY amount",
                "SELECT * FROM totals WHERE total > %d ORDER BY total DESC",
                "SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM orders WHERE id > %d GROUP BY tag)",
                "SELECT %d + (SELECT SUM(spent) FROM customers)",
                "SELECT name, score FROM notes WHERE score >= %d ORDER BY score DESC",
                "SELECT COUNT(*), SUM(score) + %d FROM notes",
                "SELECT * FROM customers WHERE id = (SELECT %d)",
                "WITH o AS (SELECT * FROM orders WHERE amount = %d) SELECT DISTINCT tag FROM o")
            .formatted(small())
        + limit();
  }

  private String pinned() {
    return pick(
            "SELECT * FROM orders WHERE customer = #",
            "SELECT * FROM orders WHERE customer = #.0 AND id > 3",
            "SELECT * FROM orders WHERE customer = #.5",
            "SELECT * FROM notes WHERE name = 'n' || '#'",
            "SELECT * FROM customers c JOIN orders o ON o.customer = c.id WHERE c.id = # ORDER BY o.id",
            "SELECT * FROM customers c LEFT JOIN totals t ON t.customer = c.id WHERE c.id = #",
            "SELECT * FROM large JOIN totals USING (customer) WHERE customer = # ORDER BY id",
            "SELECT name, (SELECT COUNT(*) FROM orders WHERE customer = c.id) FROM customers c WHERE id = #",
            "SELECT id FROM customers WHERE id = # UNION SELECT id FROM orders WHERE customer = #")
        .replace("#", Integer.toString(random.nextInt(CUSTOMERS)));
  }

  private String aggregate() {
    return switch (random.nextInt(5)) {
      case 0 -> "COUNT(*)";
      case 1 -> pick("MIN(", "MAX(") + term() + ")";
      case 2 -> pick("COUNT(", "GROUP_CONCAT(") + maybe("DISTINCT ") + term() + ")";
      default ->
          pick("SUM(", "AVG(", "TOTAL(") + maybe("DISTINCT ") + pick("price", "amount", "id") + ")";
    };
  }

  private String term() {
    return pick(
        "customer",
        "id",
        "price",
        "amount",
        "tag",
        "mixed",
        "amount % 3",
        "tag COLLATE \"binary\"");
  }

  private String condition() {
    return pick(
            "amount > #",
            "amount = #",
            "amount IS NULL",
            "amount IN (#, 1)",
            "customer IN (#, 7, 11)",
            "customer = # OR customer = 13",
            "customer < #",
            "tag = 'a'",
            "tag > 'a' AND id <> #",
            "price * 2 < #",
            "id < 0")
        .replace("#", Integer.toString(small()))
        .transform(text -> "(" + text + ")");
  }

  private String limit() {
    return maybe(" LIMIT " + random.nextInt(12) + maybe(" OFFSET " + small()));
  }

  private String some(Supplier<String> maker, int most) {
    return Stream.generate(maker).limit(1L + random.nextInt(most)).collect(joining(", "));
  }

  private String maybe(String text) {
    return random.nextBoolean() ? text : "";
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private int small() {
    return random.nextInt(7);
  }
}
