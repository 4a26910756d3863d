# shellcheck shell=bash
# Finds the JDK and Maven. Sourced by the other scripts; it must work in macOS's bash 3.2.

readonly JDK_VERSION=25
readonly CACHE_HOME=${XDG_CACHE_HOME:-${HOME:-}/.cache}

fail() {
  printf 'santoku: %s\n' "$1" >&2
  shift
  (($# == 0)) || printf '  %s\n' "$@" >&2
  exit 1
}

# Sets jdk_version to the major version of the JDK in directory $1, or fails if there is none.
# Reading its release file is far quicker than asking a JVM.
read_jdk_version() {
  local line
  [[ -x $1/bin/java && -x $1/bin/javac && -r $1/release ]] || return 1
  while IFS= read -r line || [[ -n $line ]]; do
    if [[ $line =~ ^JAVA_VERSION=\"?([0-9]+) ]]; then
      jdk_version=${BASH_REMATCH[1]}
      return 0
    fi
  done <"$1/release"
  return 1
}

# Prints the installation that `java` on PATH belongs to, if there is one.
jdk_on_path() {
  local java link
  java=$(type -P java) || return 0
  while [[ -L $java ]]; do
    link=$(readlink "$java")
    [[ $link == /* ]] || link=${java%/*}/$link
    java=$link
  done
  printf '%s\n' "${java%/bin/java}"
}

# Exports JAVA_HOME as the first JDK 25 found or, failing that, a later one.
find_jdk() {
  local home=${HOME:-} candidate jdk_version later=''
  for candidate in \
    "${JAVA_HOME:-}" \
    "$(jdk_on_path)" \
    /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* \
    "${SDKMAN_DIR:-$home/.sdkman}"/candidates/java/* \
    "$home"/.jdks/* "$home"/.asdf/installs/java/* "$home"/.local/share/mise/installs/java/* \
    /opt/* /opt/java/* /usr/local/*jdk* \
    {"$home",}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "$CACHE_HOME/santoku-jdk/lib/jvm"; do
    read_jdk_version "$candidate" || continue
    [[ $candidate == /* ]] || candidate=$PWD/$candidate
    if ((jdk_version == JDK_VERSION)); then
      export JAVA_HOME=$candidate
      return 0
    elif ((jdk_version > JDK_VERSION)); then
      later=${later:-$candidate}
    fi
  done
  [[ -n $later ]] && export JAVA_HOME=$later
}

require_jdk() {
  find_jdk || fail "JDK $JDK_VERSION is needed, and none was found. Install one, for example with" \
    "apt install openjdk-$JDK_VERSION-jdk-headless   (Debian 13, Ubuntu)" \
    "dnf install java-$JDK_VERSION-openjdk-devel     (Fedora)" \
    "brew install openjdk@$JDK_VERSION               (macOS)" \
    "or, if you have one already, set JAVA_HOME to its directory."
}

# Sets maven to Maven's executable.
find_maven() {
  for maven in \
    "$(type -P mvn)" \
    "${MAVEN_HOME:-}/bin/mvn" \
    "${SDKMAN_DIR:-${HOME:-}/.sdkman}/candidates/maven/current/bin/mvn"; do
    [[ ! -x $maven ]] || return 0
  done
  return 1
}

require_maven() {
  find_maven || fail "Maven is needed to build, and none was found. Install it, for example with" \
    "apt install maven    (Debian, Ubuntu)" \
    "dnf install maven    (Fedora)" \
    "brew install maven   (macOS)"
}

# Compiles the server's tests, and prints what runs them. Call it from the project's root.
test_classpath() {
  scripts/mvn --batch-mode --quiet --projects server --also-make test-compile \
    dependency:build-classpath -Dmdep.outputFile=target/test.classpath >&2 || exit
  echo "$PWD/server/target/test-classes:$PWD/server/target/classes:$(<server/target/test.classpath)"
}
