package io.santoku.sql.query;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Statement;
import io.santoku.sql.ast.Term;
import io.santoku.sql.parser.Parser;
import io.santoku.sql.plan.KeyLookup;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Program;
import io.santoku.sql.runtime.ResultColumn;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What is gathered, and limited, while one statement is compiled.
public final class Compilation {
  /// A query counts as several levels. This is what keeps the stack from overflowing, now and when
  /// the statement runs.
  private static final int MAX_DEPTH = 600;

  private static final int MAX_TABLES = 500;

  /// Views and common tables are compiled wherever they are used, which can multiply them.
  private static final int MAX_EXPANDED_TERMS = 100_000;

  /// Parsing this much text is about as much work as binding a term.
  private static final int CHARS_PER_TERM = 4;

  private final Schema schema;
  private final Parser parser;

  /// How often each space is named.
  private final Map<Space, Integer> reads = new LinkedHashMap<>();

  private final Set<Space> writes = new LinkedHashSet<>();
  private final ParameterTypes parameters = new ParameterTypes();
  private final Set<String> openViews = new HashSet<>();

  private @Nullable Shard place;
  private @Nullable KeyLookup lookup;
  private long termsLeft = Long.MAX_VALUE;
  private int depth;
  private int tables;
  private int expansions;
  private int expandedTerms;
  private int namelessColumns;

  /// The parser is for the text of views and triggers.
  public Compilation(Schema schema, Parser parser) {
    this.schema = schema;
    this.parser = parser;
  }

  public Schema schema() {
    return schema;
  }

  public Parser parser() {
    return parser;
  }

  /// That of the store in its cluster, if the statement is to be routed.
  public @Nullable Shard place() {
    return place;
  }

  /// Before anything is bound.
  public void setPlace(@Nullable Shard place) {
    this.place = place;
  }

  /// From here on, it throws a [CancellationException] once it has done the work of so many terms.
  public void giveUpAfter(long terms) {
    termsLeft = terms;
  }

  /// That of a view or a trigger.
  public Statement parse(String text) {
    spend(text.length() / CHARS_PER_TERM);
    return parser.parse(text).statement();
  }

  /// That of a default.
  public Term parseTerm(String text) {
    spend(text.length() / CHARS_PER_TERM);
    return parser.parseTerm(text);
  }

  /// A table or a view, which the statement will read.
  public Space space(String name) {
    Space space = schema.find(name);
    if (space == null) {
      throw ErrorCode.NO_SUCH_SPACE.with(name);
    }
    return read(space);
  }

  public Space read(Space space) {
    if (space.fields().isEmpty()) {
      throw ErrorCode.UNSUPPORTED.with("SQL", "space without format");
    } else if (space.viewSql() == null && space.findIndex(0) == null) {
      throw ErrorCode.UNSUPPORTED.with("SQL", "spaces without primary key");
    }
    spend(space.fields().size());
    reads.merge(space, 1, Integer::sum);
    return space;
  }

  public int usesOf(Space space) {
    return reads.getOrDefault(space, 0);
  }

  public void write(Space space) {
    writes.add(read(space));
  }

  public Program program(Program.Kind kind, List<ResultColumn> columns, Consumer<Execution> body) {
    return new Program(
        kind,
        columns,
        List.copyOf(reads.keySet()),
        kind == Program.Kind.QUERY ? List.of() : List.copyOf(writes),
        body);
  }

  public ParameterTypes parameters() {
    return parameters;
  }

  /// The first that it makes, if any.
  public @Nullable KeyLookup lookup() {
    return lookup;
  }

  void offer(@Nullable KeyLookup found) {
    lookup = lookup == null ? found : lookup;
  }

  boolean isWritten(Space space) {
    return writes.contains(space);
  }

  String nextColumnName() {
    return "COLUMN_" + ++namelessColumns;
  }

  void countTable(Position position) {
    if (++tables > MAX_TABLES) {
      throw position.refuse(
          "the statement, with its views and triggers, reads more than "
              + MAX_TABLES
              + " tables and subqueries");
    }
  }

  /// Goes down some levels, or with a negative number up again.
  void descend(int levels, Position position) {
    spend(Math.max(levels, 0));
    depth += levels;
    if (depth > MAX_DEPTH) {
      throw position.refuse("the statement, with its views, is nested too deeply");
    } else if (expansions > 0 && levels > 0 && ++expandedTerms > MAX_EXPANDED_TERMS) {
      throw position.refuse(
          "views and common tables expand to more than " + MAX_EXPANDED_TERMS + " terms");
    }
  }

  BoundQuery expand(Supplier<BoundQuery> binding) {
    expansions++;
    BoundQuery bound = binding.get();
    expansions--;
    return bound;
  }

  BoundQuery expandView(Space view, Supplier<BoundQuery> binding) {
    if (!openViews.add(view.name())) {
      throw refusal("view " + view.name() + " is circularly defined");
    }
    BoundQuery bound = expand(binding);
    openViews.remove(view.name());
    return bound;
  }

  public static BoxException refusal(String reason) {
    return ErrorCode.SQL_PARSER_GENERIC.with(reason);
  }

  private void spend(int terms) {
    termsLeft -= terms;
    if (termsLeft < 0) {
      throw new CancellationException();
    }
  }
}
