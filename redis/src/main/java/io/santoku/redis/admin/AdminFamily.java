package io.santoku.redis.admin;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import java.util.List;

/// Every command about connections, messages and the server.
public final class AdminFamily {
  public static final List<Command> ALL =
      CommandTable.join(
          ConnectionCommands.ALL,
          ClientCommands.ALL,
          ClientFlowCommands.ALL,
          ConfigCommands.ALL,
          KeyHeatCommands.ALL,
          LatencyCommands.ALL,
          MemoryCommands.ALL,
          ModuleCommands.ALL,
          ObservationCommands.ALL,
          IntrospectionCommands.ALL,
          PersistenceCommands.ALL,
          PubSubCommands.ALL,
          RaftCommands.ALL,
          ReplicaOfCommands.ALL,
          RoleCommands.ALL,
          ServerCommands.ALL,
          TrackingCommands.ALL);

  private AdminFamily() {}
}
