# shellcheck shell=bash
# Makes and keeps the builds that ./santoku runs. Sourced after tools.sh and launch.sh, with $root set.
#
# A JVM reads its jars for as long as it runs, so each build is a copy that never changes:
#
#   target/builds/current      the name of the latest complete build
#   target/builds/NAME/
#     started                  dated from before the sources were read
#     lib/                     every jar
#     classes.aot              the JVM's ahead-of-time cache, if one could be made
#     users/PID                one for each server started from this build

readonly builds=${root:?}/target/builds

# Sets build to the directory of the latest build, or fails if there is none.
read_current_build() {
  local name
  [[ -f $builds/current ]] && read -r name <"$builds/current" || return 1
  build=$builds/$name
  [[ -f $build/started ]]
}

# Directories are compared too, since deleting a source changes only its directory.
build_is_fresh() {
  read_current_build || return 1
  [[ -z $(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main "$root"/scripts/jvm.options \
    -newer "$build/started" -print -quit) ]]
}

# Builds, unless another launcher has done so while this one waited for its turn.
build_once() {
  require_maven
  mkdir -p "$builds" || fail "cannot build, because $root is not writable"
  [[ ! -t 2 ]] || echo "santoku: building..." >&2
  (
    lock_descriptor_9
    build_is_fresh || make_build
  ) 9>"$builds/lock" </dev/null
}

# The kernel releases this lock however its holder ends. macOS has no flock command, but has Perl.
lock_descriptor_9() {
  if type -P flock >/dev/null; then
    flock 9
  else
    perl -e 'open(my $lock, ">&=", 9) or die $!; flock($lock, 2) or die $!'
  fi
}

make_build() {
  local new
  new=$(mktemp -d "$builds/XXXXXXXX")
  chmod 755 "$new"
  mkdir "$new/lib" "$new/users"
  touch "$new/started"

  cd "$root" || exit
  rm -rf server/target/lib server/target/santoku-server-*.jar # Maven leaves old versions there.
  if ! "${maven:?}" --batch-mode --quiet -Dstyle.color=never -Dmaven.test.skip=true \
    --projects server --also-make package >"$new/maven.log" 2>&1; then
    cat "$new/maven.log" >&2
    rm -rf "$new"
    fail "the build failed"
  fi
  cp server/target/santoku-server-*.jar server/target/lib/*.jar "$new/lib"
  # A server runs without the cache too, so a failure only leaves training.log behind.
  make_aot_cache "$new" || rm -f "$new"/training.aot*

  echo "${new##*/}" >"$builds/next"
  mv -f "$builds/next" "$builds/current"
  remove_unused_builds "$new"
}

# Records the classes that a short training run of the build in $1 loads, which shortens every
# later start. Further arguments are options for the JVM.
make_aot_cache() {
  set_java_command "$1"
  (cd "$1" && "${java_command[@]:?}" "${@:2}" -XX:AOTCacheOutput=training.aot \
    io.santoku.server.TrainingRun && mv training.aot classes.aot) >"$1/training.log" 2>&1
}

# Removes every build but $1 and those that a server is still running from.
remove_unused_builds() {
  local old
  for old in "$builds"/*/; do
    [[ $old == "$1/" ]] || build_is_in_use "$old" || rm -rf "$old"
  done
}

build_is_in_use() {
  local user
  for user in "$1"users/[0-9]*; do
    # kill cannot see another user's process; /proc, where there is one, can.
    if kill -0 "${user##*/}" 2>/dev/null || [[ -d /proc/${user##*/} ]]; then
      return 0
    fi
  done
  return 1
}

# Sets build, and marks it as used by this process, unless the checkout is read-only.
claim_current_build() {
  read_current_build || fail "the build in $builds has disappeared"
  { true >"$build/users/$$"; } 2>/dev/null || true
}
