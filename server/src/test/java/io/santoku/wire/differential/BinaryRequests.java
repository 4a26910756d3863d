package io.santoku.wire.differential;

import static io.santoku.wire.MemcachedSocket.ints;

import io.santoku.wire.MemcachedSocket.Packet;
import java.util.List;

/// Random requests in Memcached's binary protocol. Each list of opcodes includes the quiet forms.
final class BinaryRequests {
  private static final List<Integer> GETS = List.of(0x00, 0x09, 0x0C, 0x0C, 0x0D);
  private static final List<Integer> TOUCHES = List.of(0x1C, 0x1D, 0x1E, 0x23, 0x24);
  private static final List<Integer> STORES = List.of(0x01, 0x01, 0x11, 0x02, 0x12, 0x03, 0x13);
  private static final List<Integer> EXTENSIONS = List.of(0x0E, 0x19, 0x0F, 0x1A);
  private static final List<Integer> DELETES = List.of(0x04, 0x14);
  private static final List<Integer> COUNTS = List.of(0x05, 0x15, 0x06, 0x16);
  private static final List<Integer> FLUSHES = List.of(0x08, 0x18);
  private static final List<Integer> QUITS = List.of(0x07, 0x17);
  private static final List<Integer> UNKNOWN = List.of(0x1F, 0x30, 0x70, 0xFF);
  private static final int SET = 0x01;
  private static final int NO_OP = 0x0A;
  private static final int NEVER_CREATE = -1;

  private final Dice dice;
  private final MemcachedArguments arguments;

  BinaryRequests(Dice dice, MemcachedArguments arguments) {
    this.dice = dice;
    this.arguments = arguments;
  }

  MemcachedStep next(boolean isPipelined) {
    if (dice.oneIn(30)) {
      String wire = mayEndConnection();
      return new MemcachedStep(true, _ -> wire, false);
    }
    String key = arguments.key();
    int age = arguments.tokenAge();
    Packet packet = wellFormed(key);
    boolean compares = dice.oneIn(3) && !packet.value().equals(MemcachedArguments.OVERSIZED_VALUE);
    // Memcached pads a number that has become shorter, so a counter is replaced afterwards.
    String after =
        COUNTS.contains(packet.opcode()) ? Packet.of(SET, ints(3, 1000), key, "99").wire() : "";
    return new MemcachedStep(
        true,
        tokens -> packet.comparing(compares ? tokens.of(key, age) : 0).wire() + after,
        isPipelined);
  }

  private Packet wellFormed(String key) {
    return switch (dice.between(0, 13)) {
      case 0, 1, 2 -> Packet.of(dice.from(GETS), "", key, "");
      case 3 -> Packet.of(dice.from(TOUCHES), ints(arguments.expiry()), key, "");
      case 4, 5, 6, 7 ->
          Packet.of(dice.from(STORES), ints(arguments.flags(), arguments.expiry()), key, value());
      case 8, 9 -> Packet.of(dice.from(EXTENSIONS), "", key, value());
      case 10 -> Packet.of(dice.from(DELETES), "", key, "");
      case 11, 12 -> {
        String expiry = ints(dice.oneIn(3) ? NEVER_CREATE : arguments.lifetime());
        yield Packet.of(dice.from(COUNTS), number() + number() + expiry, key, "");
      }
      default ->
          dice.from(
              List.of(
                  Packet.of(NO_OP, "", "", ""),
                  Packet.of(dice.from(FLUSHES), dice.oneOf("", ints(0)), "", ""),
                  // With a key or extras, Memcached would skip too much.
                  Packet.of(dice.from(UNKNOWN), "", "", arguments.value())));
    };
  }

  private String mayEndConnection() {
    Packet packet = wellFormed("a");
    int opcode = UNKNOWN.contains(packet.opcode()) ? NO_OP : packet.opcode();
    return switch (dice.between(0, 5)) {
      case 0 -> Packet.of(dice.from(QUITS), "", "", "").wire();
      case 1 -> Packet.of(opcode, packet.extras() + "x", packet.key(), "").wire();
      case 2 -> Packet.of(opcode, packet.extras(), dice.oneOf("", "k".repeat(251)), "").wire();
      case 3 -> Packet.of(dice.from(dice.oneIn(2) ? GETS : DELETES), "", "a", "surplus").wire();
      case 4 ->
          Packet.of(NO_OP, "", "", "").wire()
              + "\u0081"
              + Packet.of(NO_OP, "", "", "").wire().substring(1);
      default -> {
        // The body is said to be shorter than its key.
        String wire = Packet.of(dice.from(GETS), "", "key", "").wire();
        yield wire.substring(0, 8) + ints(1) + wire.substring(12);
      }
    };
  }

  private String value() {
    return dice.oneIn(300) ? MemcachedArguments.OVERSIZED_VALUE : arguments.value();
  }

  private String number() {
    long number = arguments.number();
    return ints((int) (number >>> 32), (int) number);
  }
}
