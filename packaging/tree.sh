# shellcheck shell=bash
# Lays out in $tree what every package holds. Sourced by scripts/package.
#
#   bin/santoku     the launcher
#   lib/            the jars, launch.sh and jvm.options
#   runtime/        the parts of the JDK that Santoku uses
#   classes.aot     the JVM's ahead-of-time cache, for just these jars and this runtime
#   docs/, licenses/, LICENSE, README.md, santoku.conf

# Modules that Santoku's own classes do not name. Netty and JRaft use sun.misc, Bouncy Castle uses
# naming and SQL's dates, and jcmd and the flight recorder are for looking into a running server.
readonly FURTHER_MODULES=jdk.unsupported,java.naming,java.sql,jdk.jcmd,jdk.jfr

make_tree() {
  mkdir -p "${tree:?}"/{bin,lib}
  cp "${build:?}"/lib/*.jar "${root:?}"/scripts/{launch.sh,jvm.options} "$tree/lib"
  install "$root/packaging/santoku" "$tree/bin"
  cp -R "$root"/{docs,LICENSE,README.md} "$tree"
  sed 's|\./santoku |bin/santoku |' "$root/santoku.conf" >"$tree/santoku.conf"
  make_runtime
  write_notices "$tree/licenses"
  make_portable_cache
  chmod -R u+w,go=u-w "$tree"
}

make_runtime() {
  local modules
  modules=$("$JAVA_HOME/bin/jdeps" --multi-release "${JDK_VERSION:?}" --ignore-missing-deps \
    --print-module-deps "$tree"/lib/santoku-*.jar)
  "$JAVA_HOME/bin/jlink" --add-modules "$modules,$FURTHER_MODULES" \
    --no-header-files --no-man-pages --output "$tree/runtime"
}

make_portable_cache() {
  # The cache records the jars' times, of which archives keep only whole seconds.
  touch --date="@$(date +%s)" "$tree"/lib/*.jar
  # Adapters are machine code, which may use instructions that another processor lacks.
  if ! JAVA_HOME=$tree/runtime make_aot_cache "$tree" \
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching; then
    cat "$tree/training.log" >&2
    fail "the training run failed"
  fi
  rm "$tree/training.log"
}
