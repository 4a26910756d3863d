package io.santoku.server.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/// The kinds of value that name a place in the file system.
final class PathTypes {
  private PathTypes() {}

  /// A file as written, or none if empty.
  static ValueType<Optional<Path>> optionalFile() {
    return new OptionalFileType();
  }

  /// An absolute directory. A relative one starts from the one before, as `cd` would.
  static ValueType<Path> directory() {
    return new DirectoryType();
  }

  static Path parsePath(String text) throws BadValueException {
    String name = ByteText.decode(text);
    if (!ByteText.encode(name).equals(text)) {
      throw new BadValueException("the path is not valid UTF-8");
    }
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new BadValueException("not a usable path: " + e.getReason());
    }
  }

  private record OptionalFileType() implements ValueType<Optional<Path>> {
    @Override
    public String describe() {
      return "a path";
    }

    @Override
    public Optional<Path> parse(String text) throws BadValueException {
      return text.isEmpty() ? Optional.empty() : Optional.of(parsePath(text));
    }

    @Override
    public String print(Optional<Path> value) {
      return value.isEmpty() ? "" : ByteText.encode(value.get().toString());
    }
  }

  private record DirectoryType() implements ValueType<Path> {
    @Override
    public String describe() {
      return "a path";
    }

    @Override
    public Path parse(String text) throws BadValueException {
      return amend(Path.of("").toAbsolutePath(), text);
    }

    @Override
    public Path amend(Path current, String text) throws BadValueException {
      if (text.isEmpty()) {
        throw new BadValueException("the path is empty");
      }
      return current.resolve(parsePath(text)).normalize();
    }

    @Override
    public String print(Path value) {
      return ByteText.encode(value.toString());
    }
  }
}
