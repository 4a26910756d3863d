package io.santoku.console.monitoring;

import io.santoku.console.host.Vitals;
import java.util.Map;

/// The metrics of requests and clients.
final class TrafficMetrics {
  private TrafficMetrics() {}

  static void addTo(Meters meters, Vitals vitals) {
    Vitals.Traffic traffic = vitals.traffic();
    addRequests(meters, traffic);
    addConnections(meters, traffic);
    vitals.commands().forEach(use -> addCommand(meters.with("command", use.name()), use));
  }

  private static void addRequests(Meters meters, Vitals.Traffic traffic) {
    Map<String, Long> byProtocol =
        Map.of(
            "redis", traffic.redisRequests(),
            "memcached", traffic.memcachedRequests(),
            "tarantool", traffic.tarantoolRequests());
    byProtocol.forEach((protocol, count) ->
        meters.with("protocol", protocol).counter("santoku_requests_total", count, "Requests run"));
  }

  private static void addConnections(Meters meters, Vitals.Traffic traffic) {
    meters.gauge("santoku_clients", traffic.clients(), "Clients that are connected");
    meters.gauge("santoku_clients_limit", traffic.maxClients(), "The setting maxclients");
    meters.counter(
        "santoku_connections_accepted_total",
        traffic.acceptedConnections(),
        "Connections accepted");
    meters.counter(
        "santoku_connections_refused_total", traffic.refusedConnections(), "Connections refused");
    meters.counter("santoku_logins_failed_total", traffic.failedLogins(), "Logins that failed");
    meters.counter(
        "santoku_network_received_bytes_total", traffic.receivedBytes(), "Bytes from clients");
    meters.counter("santoku_network_sent_bytes_total", traffic.sentBytes(), "Bytes to clients");
  }

  private static void addCommand(Meters meters, Vitals.CommandUse use) {
    meters.counter("santoku_commands_total", use.calls(), "Times that a Redis command ran");
    meters.counter(
        "santoku_commands_seconds_total", use.nanos() / 1e9, "Time spent on a Redis command");
    meters.counter(
        "santoku_commands_rejected_total",
        use.rejected(),
        "Times that a Redis command was refused before it ran");
    meters.counter(
        "santoku_commands_failed_total",
        use.failed(),
        "Times that a Redis command ran and answered with an error");
  }
}
