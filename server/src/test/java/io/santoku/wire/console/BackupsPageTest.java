package io.santoku.wire.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class BackupsPageTest {
  @RegisterExtension final Chromium chromium = new Chromium();
  @TempDir Path home;
  @AutoClose ConsoleUnderTest console;

  @Test
  void takesASnapshotAndMakesVerifiesAndDeletesABackup() {
    console = ConsoleUnderTest.start("dir " + home, "appendonly yes", "backup-dir it's here");
    console.redis().call("SET", "k", "v".repeat(300_000));
    Tab tab = chromium.open(console.port(), "backups");
    assertThat(tab.main()).containsText("None in this run");

    tab.button("Take a snapshot").click();
    assertThat(tab.main()).not().containsText("None in this run");
    tab.button("Make a backup").click();
    assertThat(tab.main()).containsText("Made and verified");
    tab.button("Verify").click();
    assertThat(tab.main()).containsText("Nothing is damaged");
    tab.photograph("backups");

    tab.button("Restore…").click();
    assertThat(tab.dialog()).containsText("santoku restore '" + home + "/it'\\''s here/backup-");
    tab.photograph("restore");
    tab.answer("Close");

    tab.button("Delete").click();
    tab.answer("Delete");
    assertThat(tab.main()).containsText("There is no backup yet");
  }
}
