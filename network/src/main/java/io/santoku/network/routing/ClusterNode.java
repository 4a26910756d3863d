package io.santoku.network.routing;

/// One node of a cluster.
///
/// @param id 40 hex digits, as Redis's clients expect, which never change
/// @param name the `host:port` at which other nodes reach it
/// @param zone empty if it names none
/// @param host where clients reach it, at the ports that follow. One that is closed is zero.
public record ClusterNode(
    String id,
    String name,
    String zone,
    String host,
    int redisPort,
    int redisTlsPort,
    boolean isAlive) {
  /// The one to give a client: of the kind that it uses, if that is open.
  public int redisPortFor(boolean usesTls) {
    return redisPort == 0 || (usesTls && redisTlsPort != 0) ? redisTlsPort : redisPort;
  }
}
