# shellcheck shell=bash
# Gathers the licences and notices of the libraries in $tree/lib. Sourced by scripts/package.

# This jar has the standard texts of the licences.
readonly LICENCE_TEXTS=org.codehaus.mojo:license-maven-plugin:2.7.0

# Fills directory $1 with a directory for each library. Fails if one's licence is unknown.
write_notices() {
  local jar name
  unpack_artifact "$LICENCE_TEXTS" "${work:?}/texts"
  for jar in "${tree:?}"/lib/*.jar; do
    name=$(basename "$jar" .jar)
    [[ $name != santoku-* ]] || continue
    mkdir -p "$1/$name"
    copy_notices_in_jar "$jar" "$1/$name" || write_listed_licence "$name" >"$1/$name/LICENSE"
  done
  copy_netty_notice "$1"/netty-common-*
  printf '%s\n' "Each directory is for the jar of that name. The Java runtime's are in its legal/." \
    "The notice for all of Netty is in that of netty-common." >"$1/README"
}

# Unpacks the jar with the Maven coordinates $1 into directory $2.
unpack_artifact() {
  (cd "${root:?}" && "${maven:?}" --batch-mode --quiet --non-recursive \
    dependency:unpack -Dartifact="$1" -DoutputDirectory="$2" -DmarkersDirectory="$2") \
    >"$work/maven.log" 2>&1 || fail "Maven cannot get $1" "$(cat "$work/maven.log")"
}

# One notice covers all of Netty, but the jars that Santoku uses lack it and the licences that it
# names. Takes the directory for netty-common, whose name has the version.
copy_netty_notice() {
  unpack_artifact "io.netty:netty-codec-native-quic:${1##*/netty-common-}:jar:linux-x86_64" "$work/netty"
  cp -R "$work/netty/META-INF"/{NOTICE.txt,license} "$1"
}

# Fails if jar $1 has no licence to copy to directory $2.
copy_notices_in_jar() {
  local entries
  mapfile -t entries < <(unzip -Z1 "$1" | grep -E '(LICENSE|NOTICE)(\.txt|\.md)?$')
  [[ ${entries[*]} == *LICENSE* ]] && unzip -qjn "$1" "${entries[@]}" -d "$2"
}

write_listed_licence() {
  local pattern licence notice
  while read -r pattern _ licence _ notice; do
    # shellcheck disable=SC2053
    [[ $1 == $pattern ]] || continue
    [[ -z $notice ]] || printf '%s\n\n' "$notice"
    print_terms "$licence"
    return
  done <"$root/packaging/libraries.txt"
  fail "$1.jar holds no licence: add it to packaging/libraries.txt"
}

print_terms() {
  local texts=$work/texts/META-INF/licenses
  case $1 in
    Apache-2.0) cat "$root/LICENSE" ;;
    BSD-3-Clause) sed '1,2d; s/[$]{organizationName}/copyright holder/' "$texts/bsd_3/license.txt.ftl" ;;
    MIT) sed 1,4d "$texts/mit/license.txt.ftl" ;;
    Unicode-3.0) sed 1,2d "$tree/runtime/legal/java.base/icu.md" ;; # The JDK has ICU's code too.
    *) fail "there is no text for the licence $1" ;;
  esac
}
