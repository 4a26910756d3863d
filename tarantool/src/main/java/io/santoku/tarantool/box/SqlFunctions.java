package io.santoku.tarantool.box;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.sql.Prepared;
import io.santoku.sql.ast.Control;
import io.santoku.sql.run.Identity;
import io.santoku.sql.run.Job;
import io.santoku.sql.run.Need;
import io.santoku.sql.run.Outcome;
import io.santoku.sql.run.PackedParameters;
import io.santoku.sql.run.Results;
import io.santoku.sql.run.ResultsRoute;
import io.santoku.sql.run.SqlService;
import io.santoku.sql.run.StatementText;
import io.santoku.sql.run.WriteAdmission;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Program;
import io.santoku.sql.runtime.SessionSetting;
import io.santoku.sql.runtime.SqlSession;
import io.santoku.sql.value.Values;
import io.santoku.tarantool.app.Environment;
import io.santoku.tarantool.sql.SqlBodies;
import io.santoku.tarantool.sql.SqlClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The host functions of `sql.lua`.
final class SqlFunctions {
  private final Environment environment;
  private final SqlService service;
  private final TransactionFunctions transactions;

  /// From `sql_compile` to the call that follows it.
  private @Nullable Prepared compiled;

  /// What the latest statement asks of the fiber's transaction. Lua does that, since it may yield.
  private @Nullable Control requested;

  SqlFunctions(Environment environment, SqlService service, TransactionFunctions transactions) {
    this.environment = environment;
    this.service = service;
    this.transactions = transactions;
  }

  void addTo(Map<String, Consumer<Call>> functions) {
    functions.put("sql_compile", this::compile);
    functions.put("sql_run", this::run);
    functions.put("sql_send", this::send);
    functions.put("sql_take_request", this::takeRequest);
    functions.put("sql_prepare", this::prepare);
    functions.put("sql_unprepare", call -> client().unprepare(call.integer(1)));
    functions.put("settings", this::settings);
    functions.put(
        "change_setting",
        call ->
            client()
                .session()
                .set(
                    SessionSetting.named(call.text(1)),
                    Values.read(new MessageReader(call.bytes(2)))));
  }

  /// Takes a text, or else an id, and gives whether the statement writes here. If it is for a
  /// cluster's shards, it also gives its text.
  private void compile(Call call) {
    Schema schema = environment.spaces().schema(); // With the turn, no schema is uncommitted.
    Prepared statement;
    if (call.flag(1)) {
      statement = service.sql().prepare(StatementText.decode(call.bytes(1)));
    } else {
      SqlClient.Statement known = client().statement(call.integer(2));
      statement = known.under(schema);
      if (statement == null) {
        statement = service.sql().prepare(known.text());
        known.keep(statement);
      }
    }
    compiled = statement;
    call.give(Need.writes(statement));
    if (statement.program().kind() == Program.Kind.ROUTED) {
      call.give(statement.text().getBytes(UTF_8));
    }
  }

  private void prepare(Call call) {
    var body = new MessageWriter();
    SqlBodies.writePrepared(takeCompiled(), client(), body);
    call.give(body.toByteArray());
  }

  /// Takes the parameters, and whether the fiber has a transaction. Gives a body and a list of
  /// rows.
  private void run(Call call) {
    Prepared statement = takeCompiled();
    if (Need.writes(statement)) {
      environment.admitWrite(statement.mayGrow());
    }
    var results = new Collected();
    new FiberRoute(statement, results, call.flag(2))
        .run(service.sql(), statement, environment.spaces(), new PackedParameters(call.bytes(1)));
    call.give(results.body.toByteArray());
    results.rows.forEach(call.giveList());
  }

  /// Starts a task, which gives an array: a body, and a list of rows as strings.
  private void send(Call call) {
    Identity identity = environment.caller().identity(environment.effectiveUserId());
    var results = new Collected();
    var job =
        new Job(
            service.shards().requester(identity, client().session()),
            call.text(1),
            new PackedParameters(call.bytes(2)),
            results);
    environment.await(service.submit(job).thenApply(results::pack));
  }

  /// Gives the name of a function in `sql.lua`, and that of any savepoint.
  private void takeRequest(Call call) {
    List<String> words =
        switch (requested) {
          case null -> List.of();
          case Control.Begin _ -> List.of("begin");
          case Control.Commit _ -> List.of("commit");
          case Control.Rollback _ -> List.of("rollback");
          case Control.Savepoint(String name) -> List.of("savepoint", name);
          case Control.Release(String name) -> List.of("release", name);
          case Control.RollbackTo(String name) -> List.of("rollback_to", name);
          case Control.SetSession _ -> throw new IllegalStateException("it needs no transaction");
        };
    requested = null;
    words.forEach(word -> call.give(word.getBytes(UTF_8)));
  }

  private void settings(Call call) {
    Consumer<byte[]> rows = call.giveList();
    for (SessionSetting setting : SessionSetting.values()) {
      var row = new MessageWriter();
      SqlBodies.writeRow(new Object[] {setting.label(), client().session().get(setting)}, row);
      rows.accept(row.toByteArray());
    }
  }

  private Prepared takeCompiled() {
    Prepared statement = Objects.requireNonNull(compiled);
    compiled = null;
    requested = null;
    return statement;
  }

  private SqlClient client() {
    return environment.caller().sql();
  }

  private final class Collected implements Results {
    /// Of an array, and the reference to it.
    private static final int BYTES_PER_ROW = 16;

    final MessageWriter body = new MessageWriter();
    final List<byte[]> rows = new ArrayList<>();
    private final MessageWriter packed = new MessageWriter();
    private final SqlSession session = client().session();

    @Override
    public void begin(Prepared statement) {
      body.truncate(0);
      rows.clear();
      if (SqlBodies.givesRows(statement)) {
        body.mapHeader(1);
        SqlBodies.writeMetadata(statement, session, body);
      }
    }

    @Override
    public int add(@Nullable Object[] row) {
      packed.truncate(0);
      SqlBodies.writeRow(row, packed);
      rows.add(packed.toByteArray());
      return packed.length() + BYTES_PER_ROW;
    }

    @Override
    public void end(Execution execution) {
      if (body.length() == 0) {
        SqlBodies.writeInfo(execution, body);
      }
    }

    byte[] pack(Outcome outcome) {
      if (outcome.error() != null) {
        throw outcome.error();
      }
      var whole = new MessageWriter();
      whole.arrayHeader(2);
      whole.append(body.array(), 0, body.length());
      whole.arrayHeader(rows.size());
      rows.forEach(whole::string);
      return whole.toByteArray();
    }
  }

  private final class FiberRoute extends ResultsRoute {
    private final Prepared statement;
    private final boolean isInTransaction;

    FiberRoute(Prepared statement, Results results, boolean isInTransaction) {
      super(client().session(), results);
      this.statement = statement;
      this.isInTransaction = isInTransaction;
    }

    @Override
    public void onProgress() {
      environment.checkTime();
      WriteAdmission.checkRoom(statement, environment.transaction());
    }

    @Override
    public boolean seesOneShard() {
      return true;
    }

    @Override
    public boolean isInTransaction() {
      return isInTransaction;
    }

    @Override
    public void control(Control control) {
      requested = control;
    }

    @Override
    public void abortTransaction() {
      requested = isInTransaction ? new Control.Rollback() : null;
    }

    @Override
    public boolean tryDeferToCommit(Consumer<Spaces> check) {
      if (isInTransaction) {
        transactions.defer(check);
      }
      return isInTransaction;
    }
  }
}
