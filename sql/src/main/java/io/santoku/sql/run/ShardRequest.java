package io.santoku.sql.run;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.sql.Prepared;
import io.santoku.sql.runtime.Remote;
import io.santoku.sql.runtime.SqlSession;
import io.santoku.sql.value.Tuples;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A statement that a node sends to a shard's leader, or to the home's.
///
/// @param parameters their values, already typed
/// @param fingerprint of the definitions that the sender has compiled it from
/// @param session a copy of the client's
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ShardRequest(
    Kind kind,
    String text,
    @Nullable Object[] parameters,
    long fingerprint,
    SqlSession session,
    Identity identity) {
  enum Kind {
    WHOLE,
    /// A shard's part of a scattered query.
    PART,
    /// For the home's leader, whose own schema is the one that counts.
    DEFINITION
  }

  byte[] encode() {
    var out = new MessageWriter();
    out.unsigned(kind.ordinal());
    out.string(text);
    out.unsigned(parameters.length);
    out.append(Tuples.of(parameters, parameters.length));
    out.integer(fingerprint);
    out.integer(session.changedSettings());
    out.integer(session.rowCount());
    identity.writeTo(out);
    return out.toByteArray();
  }

  static ShardRequest decode(byte[] bytes) {
    var in = new MessageReader(bytes);
    Kind kind = Kind.values()[(int) in.readInteger()];
    String text = in.readString();
    int count = (int) in.readInteger();
    var parameters = Tuples.read(in.readEncoded(), count);
    long fingerprint = in.readInteger();
    var session = new SqlSession();
    session.setChangedSettings((int) in.readInteger());
    session.setRowCount(in.readInteger());
    return new ShardRequest(kind, text, parameters, fingerprint, session, Identity.read(in));
  }

  /// Returns what is to run here. Throws [Remote#otherSchema] unless it is what the sender has in
  /// mind.
  Prepared compile(Function<String, Prepared> compiler) {
    if (kind == Kind.DEFINITION) {
      return compiler.apply(text);
    }
    Prepared statement;
    try {
      statement = compiler.apply(text);
    } catch (BoxException _) {
      throw Remote.otherSchema();
    }
    Prepared.Sharing sharing = Objects.requireNonNull(statement.sharing());
    if (sharing.fingerprint() != fingerprint) {
      throw Remote.otherSchema();
    }
    return kind == Kind.PART ? statement.with(Objects.requireNonNull(sharing.part())) : statement;
  }
}
