package io.santoku.sql.shard;

import io.santoku.engine.space.FieldDefinition;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.MessageWriter;
import java.util.List;
import java.util.zip.CRC32C;

/// Tells whether two stores have compiled a statement from the same definitions. They have not
/// while one of them has yet to hear of a change to the schema. Indexes do not count, so that
/// statements go on while one is built.
public final class Fingerprint {
  private Fingerprint() {}

  public static long of(List<Space> spaces) {
    var facts = new MessageWriter();
    for (Space space : spaces) {
      facts.unsigned(space.id());
      facts.string(String.valueOf(space.viewSql()));
      for (FieldDefinition field : space.fields()) {
        facts.string(field.name() + " " + field.type() + " " + field.options().get("collation"));
      }
    }
    var checksum = new CRC32C();
    checksum.update(facts.array(), 0, facts.length());
    return (long) facts.length() << Integer.SIZE | checksum.getValue();
  }
}
