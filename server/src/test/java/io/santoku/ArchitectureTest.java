package io.santoku;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ENGINE = "io.santoku.engine..";
  private static final String NETWORK = "io.santoku.network..";
  private static final String LUA = "io.santoku.lua..";
  private static final String SQL = "io.santoku.sql..";
  private static final String REDIS = "io.santoku.redis..";
  private static final String MEMCACHED = "io.santoku.memcached..";
  private static final String TARANTOOL = "io.santoku.tarantool..";
  private static final String CLUSTER = "io.santoku.cluster..";
  private static final String CONSOLE = "io.santoku.console..";
  private static final String PLATFORM = "java..";
  private static final String NULLNESS = "org.jspecify..";

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.santoku");

  @Test
  void theEngineKnowsNoHigherModuleAndOnlyItsSpacesUseLibraries() {
    classes()
        .that()
        .resideInAPackage(ENGINE)
        .and()
        .haveNameNotMatching(".*\\.space\\.(IcuCollators|FieldSchema|JsonValues)\\b.*")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(ENGINE, PLATFORM, NULLNESS)
        .check(PRODUCT);
    assertUsesOnly(
        ENGINE,
        ENGINE,
        PLATFORM,
        NULLNESS,
        "com.ibm.icu..",
        "com.networknt..",
        "tools.jackson..",
        "com.google.re2j");
  }

  @Test
  void theEngineKnowsNoSockets() {
    noClasses()
        .that()
        .resideInAPackage(ENGINE)
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.net\\..*|java\\.nio\\.channels\\..*Socket.*")
        .check(PRODUCT);
  }

  @Test
  void luaKnowsNothingOfOurs() {
    assertUsesOnly(LUA, LUA, PLATFORM, NULLNESS);
  }

  @Test
  void sqlKnowsOnlyTheEngine() {
    assertUsesOnly(SQL, SQL, ENGINE, PLATFORM, NULLNESS, "org.antlr.v4.runtime..", "com.ibm.icu..");
  }

  @Test
  void theNetworkKnowsNoDoor() {
    assertUsesOnly(
        NETWORK,
        NETWORK,
        ENGINE,
        PLATFORM,
        NULLNESS,
        "io.netty..",
        "jdk.net",
        "javax.net.ssl",
        "javax.security.auth.x500",
        "org.bouncycastle..");
  }

  @Test
  void theRedisDoorKnowsNeitherTheServerNorNetty() {
    assertUsesOnly(
        REDIS,
        REDIS,
        SQL,
        LUA,
        NETWORK,
        ENGINE,
        PLATFORM,
        NULLNESS,
        "org.HdrHistogram",
        "com.dynatrace.hash4j..");
  }

  @Test
  void theMemcachedDoorKnowsOnlyTheEngineAndTheNetwork() {
    assertUsesOnly(MEMCACHED, MEMCACHED, NETWORK, ENGINE, PLATFORM, NULLNESS);
  }

  @Test
  void theTarantoolDoorKnowsNoOtherDoor() {
    assertUsesOnly(
        TARANTOOL,
        TARANTOOL,
        SQL,
        LUA,
        NETWORK,
        ENGINE,
        PLATFORM,
        NULLNESS,
        "com.dynatrace.hash4j..");
  }

  @Test
  void theClusterKnowsNoDoor() {
    assertUsesOnly(
        CLUSTER,
        CLUSTER,
        NETWORK,
        ENGINE,
        PLATFORM,
        NULLNESS,
        "com.alipay.sofa.jraft..",
        "com.google.protobuf",
        "com.lmax.disruptor..",
        "io.netty..",
        "javax.crypto..",
        "javax.net.ssl");
  }

  @Test
  void theConsoleReachesDataOnlyAsAClientOfTheRedisDoor() {
    assertUsesOnly(
        CONSOLE,
        CONSOLE,
        "io.santoku.redis.client",
        "io.santoku.redis.text",
        "io.santoku.engine",
        NETWORK,
        PLATFORM,
        NULLNESS,
        "io.netty..",
        "javax.net.ssl",
        "io.micrometer..",
        "io.prometheus..",
        "tools.jackson..",
        "com.fasterxml.jackson.annotation");
    noClasses()
        .that()
        .resideInAPackage(CONSOLE)
        .should()
        .dependOnClassesThat()
        .haveNameMatching("io\\.santoku\\.engine\\.(?!Threads).*")
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void everyStaticFieldIsFinal() {
    // ANTLR writes two lists of names that are never assigned again.
    fields()
        .that()
        .areStatic()
        .and()
        .areNotDeclaredIn("io.santoku.sql.grammar.SqlLexer")
        .should()
        .beFinal()
        .check(PRODUCT);
  }

  @Test
  void nothingUsesUnsafe() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveFullyQualifiedName("sun.misc.Unsafe")
        .check(PRODUCT);
  }

  @Test
  void onlyTheMemoryAndSystemPackagesAndLuaReachForeignMemory() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.santoku.engine.memory", "io.santoku.engine.system", LUA)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.lang.foreign..")
        .check(PRODUCT);
  }

  private static void assertUsesOnly(String module, String... packages) {
    classes()
        .that()
        .resideInAPackage(module)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(PRODUCT);
  }
}
