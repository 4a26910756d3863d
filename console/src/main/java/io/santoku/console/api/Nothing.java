package io.santoku.console.api;

/// An empty request or response, `{}`.
public record Nothing() {}
