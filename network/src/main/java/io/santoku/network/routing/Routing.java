package io.santoku.network.routing;

/// All that a node of a cluster offers its doors.
public record Routing(Cluster cluster, ShardCalls calls, Forwarder.Source forwarders) {}
