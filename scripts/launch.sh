# shellcheck shell=bash
# Starts the JVM, for ./santoku and for the packages' launcher. It must work in macOS's bash 3.2.
#
# A "build" here is a directory with every jar in lib/, and perhaps an ahead-of-time cache in
# classes.aot. The caller sets JAVA_HOME, and has jvm.options beside this file.

readonly jvm_options=${BASH_SOURCE[0]%/*}/jvm.options

# The JVM decodes arguments and file names by the locale, and in the C locale would lose all but
# ASCII. On macOS it always uses UTF-8. This also fixes the order of the jars, as the cache needs.
[[ $OSTYPE != linux* ]] || export LC_ALL=C.UTF-8

# Sets java_command to what runs the build in directory $1, up to the main class.
set_java_command() {
  local jars=("$1"/lib/*.jar)
  local IFS=:
  java_command=("$JAVA_HOME/bin/java" "@$jvm_options" -cp "${jars[*]}")
}

# Becomes the server of the build in directory $1, with the further arguments.
exec_server() {
  set_java_command "$1"
  # A cache that suits another JDK or other options is skipped by the JVM, which need not say so.
  # It refuses to start, though, if it is also given class-sharing options.
  if [[ -f $1/classes.aot && ! ${SANTOKU_JAVA_OPTS:-} =~ -Xshare|-XX:Shared|-XX:AOT(Cache|Conf) ]]; then
    java_command+=("-XX:AOTCache=$1/classes.aot")
    [[ ${SANTOKU_JAVA_OPTS:-} == *-XX:AOTMode=on* ]] || java_command+=('-Xlog:aot*=off,cds*=off')
  fi
  shift
  set -f # Split the options into words, but leave any * in them alone.
  # shellcheck disable=SC2086
  exec "${java_command[@]}" ${SANTOKU_JAVA_OPTS:-} io.santoku.server.Main "$@"
}
