package com.example.visits;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.santoku.junit.SantokuClock;
import io.santoku.junit.SantokuTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@SantokuTest
class VisitsTest {
  @Autowired Visits visits;

  @Test
  void countsFromOne() {
    assertEquals(1, visits.count("ann"));
    assertEquals(2, visits.count("ann"));
  }

  @Test
  void forgetsAfterAnHour(SantokuClock clock) {
    assertEquals(1, visits.count("ann"));
    clock.advance(Duration.ofMinutes(61));
    assertEquals(1, visits.count("ann"));
  }
}
