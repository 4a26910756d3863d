package io.santoku.engine.disk;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.List;

/// For a server that has been given no directory: it holds nothing, and cannot be written.
public final class NoDisk implements Disk {
  @Override
  public String describe(String name) {
    return name;
  }

  @Override
  public boolean exists() {
    return false;
  }

  @Override
  public List<String> list() {
    return List.of();
  }

  @Override
  public Closeable lock() throws IOException {
    throw missing();
  }

  @Override
  public File create(String name) throws IOException {
    throw missing();
  }

  @Override
  public File openToRead(String name) throws IOException {
    throw missing();
  }

  @Override
  public File openToWrite(String name) throws IOException {
    throw missing();
  }

  @Override
  public void rename(String name, String newName) throws IOException {
    throw missing();
  }

  @Override
  public void delete(String name) throws IOException {
    throw missing();
  }

  @Override
  public void syncDirectory() throws IOException {
    throw missing();
  }

  private static IOException missing() {
    return new IOException("the server was started without a dir");
  }
}
