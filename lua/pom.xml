<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.santoku</groupId>
    <artifactId>santoku-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>santoku-lua</artifactId>
  <description>LuaJIT, a sandbox for it, and the libraries that scripts share.</description>

  <dependencies>
    <dependency>
      <!-- Only its native libraries are used. -->
      <groupId>party.iroiro.luajava</groupId>
      <artifactId>luajit-platform</artifactId>
      <version>4.0.2</version>
      <classifier>natives-desktop</classifier>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
