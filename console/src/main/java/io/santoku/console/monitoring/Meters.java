package io.santoku.console.monitoring;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;

/// Puts figures into the registry of one [Scrape], under the names that Prometheus will show.
record Meters(MeterRegistry registry, Tags labels) {
  Meters(MeterRegistry registry) {
    this(registry, Tags.empty());
  }

  Meters with(String label, Object value) {
    return new Meters(registry, labels.and(label, value.toString()));
  }

  void counter(String name, Number total, String help) {
    Counter.builder(name)
        .description(help)
        .tags(labels)
        .register(registry)
        .increment(total.doubleValue());
  }

  void gauge(String name, Number value, String help) {
    Gauge.builder(name, () -> value).description(help).tags(labels).register(registry);
  }

  void flag(String name, boolean isSet, String help) {
    gauge(name, isSet ? 1 : 0, help);
  }
}
