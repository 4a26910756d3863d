package io.santoku.console.host;

/// Copies of the data that the server makes for the console.
public interface Backups {}
