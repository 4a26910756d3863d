package io.santoku.redis;

import io.santoku.engine.Engine;
import io.santoku.network.Network;
import io.santoku.redis.acl.Acl;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Pause;
import io.santoku.redis.command.Replications;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.pubsub.Broker;
import io.santoku.redis.stats.Monitors;
import io.santoku.redis.stats.Statistics;
import io.santoku.redis.tracking.Tracking;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/// The part of a [ServerState] that is the same for all of a server's stores.
final class Shared {
  final CommandTable commands;
  final Engine engine;
  final Network network;
  final Acl acl;
  final Statistics statistics;
  final Tracking tracking;
  final String runId = ServerState.randomId();
  final Replications replication = new Replications();
  final Broker broker = new Broker();
  final Monitors monitors = new Monitors();
  final Pause pause = new Pause();
  final Map<String, KnownCommand> byDeclaredName = new HashMap<>();
  final List<ServerState> states = new CopyOnWriteArrayList<>();
  final long startedNanos = System.nanoTime();

  Shared(CommandTable commands, Engine engine, Network network) {
    this.commands = commands;
    this.engine = engine;
    this.network = network;
    this.acl = new Acl(commands, network, engine.clock());
    this.statistics = new Statistics(commands.byId().size());
    this.tracking = new Tracking(network, id -> Client.withId(network, id));
    commands.byId().forEach(known -> byDeclaredName.put(known.command().name(), known));
  }
}
