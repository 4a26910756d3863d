package io.santoku.wire.access;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/// What holds at any node. A subclass starts one, and says how to walk it.
abstract class AccessContract {
  abstract Walk walk();

  @TestFactory
  Stream<DynamicTest> onlyTheOwnerGetsThrough() {
    return walk().everyRoute();
  }

  @Test
  void aGuestWithEveryGrantReachesNoKey() {
    walk().assertNoKeyIsOpenToASuperGuest();
  }

  @Test
  void anAnonymousClientRunsNoCommand() {
    everyCommand().assertAnonymousRunsNone();
  }

  @Test
  void everyKeyOfEveryCommandIsChecked() {
    everyCommand().assertEveryKeyIsChecked();
  }

  @Test
  void commandsWithoutKeysRevealAndChangeNothing() {
    everyCommand().assertThoseWithoutKeysRevealAndChangeNothing();
    everyCommand().assertTheRestrictedUserSteersNoServer();
  }

  private EveryCommand everyCommand() {
    return new EveryCommand(walk().visit(Visitor.OWNER));
  }
}
