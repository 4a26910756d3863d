package io.santoku.console.host;

/// The nodes of the server's replica set or cluster.
public interface Members {}
