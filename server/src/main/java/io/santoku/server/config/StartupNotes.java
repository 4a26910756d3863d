package io.santoku.server.config;

import java.lang.System.Logger.Level;
import java.util.List;

/// What a server's owner should be told about the settings it started with.
///
/// @param warnings one for each missing feature that was asked for without stopping the start
/// @param ignoredNames the settings given that have no meaning here, each once
public record StartupNotes(List<String> warnings, List<String> ignoredNames) {
  public StartupNotes {
    warnings = List.copyOf(warnings);
    ignoredNames = List.copyOf(ignoredNames);
  }

  public void logTo(System.Logger logger) {
    if (!ignoredNames.isEmpty()) {
      logger.log(Level.INFO, "Settings with no effect here: " + String.join(", ", ignoredNames));
    }
    for (String warning : warnings) {
      logger.log(Level.WARNING, warning);
    }
  }
}
