<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.santoku</groupId>
    <artifactId>santoku-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>santoku-tarantool</artifactId>
  <description>Tarantool's protocol and application server.</description>

  <dependencies>
    <dependency>
      <groupId>io.santoku</groupId>
      <artifactId>santoku-network</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.santoku</groupId>
      <artifactId>santoku-sql</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.santoku</groupId>
      <artifactId>santoku-lua</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
      <version>${hash4j.version}</version>
    </dependency>
  </dependencies>
</project>
