package io.santoku.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinksTest {
  private static final Path ROOT = Path.of("..");

  @Test
  void everyRelativeLinkOfTheManualResolves() throws IOException {
    var broken = new ArrayList<String>();
    for (Path directory : List.of(ROOT, ROOT.resolve("docs"))) {
      try (Stream<Path> files = Files.list(directory)) {
        for (Path page : files.filter(file -> file.toString().endsWith(".md")).toList()) {
          brokenLinksOf(page).forEach(link -> broken.add(ROOT.relativize(page) + ": " + link));
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void aMissingFileOrHeadingIsFound(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("b.md"), "# Redis's `SET`\n# Twice\n# Twice\n    # Code\n");
    Path page =
        Files.writeString(
            directory.resolve("a.md"),
            """
            # Here
            [1](b.md#rediss-set) [2](b.md#twice-1) [3](#here) [4](https://example.com) `[5](c.md)`
            [6](b.md#code) [7](#there) ![8](c.png)
            """);
    assertThat(brokenLinksOf(page)).containsExactly("b.md#code", "#there", "c.png");
  }

  private static List<String> brokenLinksOf(Path page) throws IOException {
    var broken = new ArrayList<String>();
    for (String link : Outline.of(page).links) {
      URI uri = URI.create(link);
      if (!uri.isAbsolute()) {
        Path target = uri.getPath().isEmpty() ? page : page.resolveSibling(uri.getPath());
        if (!Files.exists(target)
            || (uri.getFragment() != null
                && !Outline.of(target).anchors.contains(uri.getFragment()))) {
          broken.add(link);
        }
      }
    }
    return broken;
  }

  private static final class Outline extends AbstractVisitor {
    final List<String> links = new ArrayList<>();
    final Set<String> anchors = new HashSet<>();

    static Outline of(Path page) throws IOException {
      var outline = new Outline();
      Parser.builder().build().parse(Files.readString(page)).accept(outline);
      return outline;
    }

    @Override
    public void visit(Link link) {
      links.add(link.getDestination());
      visitChildren(link);
    }

    @Override
    public void visit(Image image) {
      links.add(image.getDestination());
    }

    @Override
    public void visit(Heading heading) {
      String title = TextContentRenderer.builder().build().render(heading).strip();
      String anchor = Markdown.anchor(title);
      for (int repeat = 1; !anchors.add(anchor); repeat++) {
        anchor = Markdown.anchor(title) + "-" + repeat;
      }
      visitChildren(heading);
    }
  }
}
