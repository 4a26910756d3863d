package io.santoku.console.host;

/// What monitoring reads.
public interface Vitals {}
