package io.santoku.server.config;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/// One word of the `bind` setting.
///
/// @param host an address, a host name, `*` for all of IPv4, or `::*` for all of IPv6
/// @param optional whether the server starts even if the machine lacks it; written as a leading `-`
public record BindAddress(String host, boolean optional) {
  static final ValueType<List<BindAddress>> LIST_TYPE = new ListType();

  /// The address to listen on. A host name is looked up.
  public InetAddress resolve() throws UnknownHostException {
    return switch (host) {
      case "*" -> InetAddress.getByAddress(new byte[4]);
      case "::*" -> InetAddress.getByAddress(new byte[16]);
      default -> InetAddress.getAllByName(host)[0];
    };
  }

  @Override
  public String toString() {
    return optional ? "-" + host : host;
  }

  private record ListType() implements ValueType<List<BindAddress>> {
    private static final int MAX_ADDRESSES = 16;

    @Override
    public String describe() {
      return "up to " + MAX_ADDRESSES + " addresses or host names";
    }

    @Override
    public List<BindAddress> parse(String text) throws BadValueException {
      List<BindAddress> addresses = new ArrayList<>();
      for (String word : WordTypes.split(text)) {
        boolean optional = word.startsWith("-");
        String host = optional ? word.substring(1) : word;
        if (!couldBeHost(host)) {
          throw new BadValueException("expected addresses or host names, separated by spaces");
        }
        addresses.add(new BindAddress(host, optional));
      }
      if (addresses.size() > MAX_ADDRESSES) {
        throw new BadValueException("at most " + MAX_ADDRESSES + " addresses are allowed");
      }
      return List.copyOf(addresses);
    }

    private static boolean couldBeHost(String host) {
      if (host.equals("*") || host.equals("::*")) {
        return true;
      }
      for (int i = 0; i < host.length(); i++) {
        char c = host.charAt(i);
        if (c >= 0x80 || !(Character.isLetterOrDigit(c) || ".:%-_".indexOf(c) >= 0)) {
          return false;
        }
      }
      return !host.isEmpty();
    }

    @Override
    public String print(List<BindAddress> addresses) {
      StringJoiner words = new StringJoiner(" ");
      for (BindAddress address : addresses) {
        words.add(address.toString());
      }
      return words.toString();
    }

    @Override
    public boolean takesSeveralWords() {
      return true;
    }
  }
}
