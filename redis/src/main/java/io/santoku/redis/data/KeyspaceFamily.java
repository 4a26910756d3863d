package io.santoku.redis.data;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.dump.DumpFamily;
import io.santoku.redis.geo.GeoFamily;
import io.santoku.redis.hash.HashFamily;
import io.santoku.redis.list.ListFamily;
import io.santoku.redis.set.SetFamily;
import io.santoku.redis.sort.SortFamily;
import io.santoku.redis.stream.StreamFamily;
import io.santoku.redis.zset.SortedSetFamily;
import java.util.List;

/// Every command on keys of any type, and on whole databases.
public final class KeyspaceFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          KeyCommands.ALL,
          ExpiryCommands.ALL,
          ScanCommands.ALL,
          ObjectCommands.ALL,
          DatabaseCommands.ALL,
          TransactionCommands.ALL,
          HashFamily.ALL,
          SetFamily.ALL,
          ListFamily.ALL,
          SortFamily.ALL,
          SortedSetFamily.ALL,
          GeoFamily.ALL,
          StreamFamily.ALL,
          DumpFamily.ALL);

  private KeyspaceFamily() {}
}
