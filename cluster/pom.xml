<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.santoku</groupId>
    <artifactId>santoku-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>santoku-cluster</artifactId>
  <description>Replica sets and sharded clusters, on SOFAJRaft.</description>

  <dependencies>
    <dependency>
      <groupId>io.santoku</groupId>
      <artifactId>santoku-network</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.alipay.sofa</groupId>
      <artifactId>jraft-core</artifactId>
      <version>1.4.1</version>
      <!-- The transport and the log are ours. -->
      <exclusions>
        <exclusion>
          <groupId>com.alipay.sofa</groupId>
          <artifactId>bolt</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.alipay.sofa</groupId>
          <artifactId>hessian</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.rocksdb</groupId>
          <artifactId>rocksdbjni</artifactId>
        </exclusion>
        <exclusion>
          <groupId>net.java.dev.jna</groupId>
          <artifactId>jna</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.code.findbugs</groupId>
          <artifactId>jsr305</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.logging.log4j</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- JRaft's own version: we consume its rings. -->
    <dependency>
      <groupId>com.lmax</groupId>
      <artifactId>disruptor</artifactId>
      <version>3.3.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- Borrows the engine's fixtures. A test jar would break builds that skip tests. -->
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../engine/src/test/java</root>
              </compileSourceRoots>
              <testIncludes>
                <include>io/santoku/cluster/**/*.java</include>
                <include>io/santoku/engine/Client.java</include>
                <include>io/santoku/engine/Contents.java</include>
                <include>io/santoku/engine/Model.java</include>
                <include>io/santoku/engine/disk/Simulated*.java</include>
                <include>io/santoku/engine/testing/*.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
