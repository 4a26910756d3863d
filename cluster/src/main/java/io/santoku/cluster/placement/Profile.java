package io.santoku.cluster.placement;

import io.santoku.cluster.member.Fields;

/// What a node's own settings say of it.
///
/// @param zone empty if it names none, and likewise `hostname`
/// @param port for Redis's clients; zero if it is closed, and likewise `tlsPort`
public record Profile(String zone, String ip, String hostname, int port, int tlsPort)
    implements Fields.Compound {
  public static Profile read(Fields in) {
    return new Profile(in.text(), in.text(), in.text(), in.integer(), in.integer());
  }

  @Override
  public Object[] fields() {
    return new Object[] {zone, ip, hostname, port, tlsPort};
  }
}
