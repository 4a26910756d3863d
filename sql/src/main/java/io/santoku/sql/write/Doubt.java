package io.santoku.sql.write;

import io.santoku.engine.space.ForeignKey;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.parser.Parser;
import io.santoku.sql.query.Compilation;
import io.santoku.sql.runtime.Execution;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A key that rows may refer to though no parent has it. As a check at commit, it throws if they
/// do.
record Doubt(ForeignKey foreignKey, List<@Nullable Object> key) implements Consumer<Spaces> {
  @Override
  public void accept(Spaces spaces) {
    // The transaction may have changed the schema since.
    Schema schema = spaces.schema();
    if (schema.foreignKeysTo(foreignKey.parentId()).contains(foreignKey)) {
      var compilation = new Compilation(schema, new Parser());
      if (new Reference(compilation, foreignKey)
          .isBroken(Execution.ofConstraint(spaces), key.toArray())) {
        throw ErrorCode.FOREIGN_KEY_CONSTRAINT.with();
      }
    }
  }
}
