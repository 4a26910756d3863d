# shellcheck shell=bash
# Starts a server and uses it as its clients would. Sourced by scripts/try-packages, which sets
# "home" to a scratch directory and "first_port" to where the search for free ports begins.

checks=$(cd "${BASH_SOURCE[0]%/*}" && pwd)
server=''

# Sets each variable that is named to another port that no socket has.
choose_ports() {
  local name
  for name in "$@"; do
    while grep -qs ":$(printf %04X "${first_port:?}") " /proc/net/tcp{,6}; do
      ((first_port += 1))
    done
    printf -v "$name" %d $((first_port++))
  done
}

# Takes a launcher, a configuration file and options. Sets directory to that of the data.
start_server() {
  directory=$(mktemp -d "${home:?}/data.XXXXXX")
  choose_ports redis memcached tarantool http https
  # In this mode, the JVM refuses to start unless it can use the cache.
  SANTOKU_JAVA_OPTS="-XX:AOTMode=on -Xlog:class+load:file=$directory/classes" \
    "$@" --dir "$directory" --bind 127.0.0.1 \
    --port "${redis:?}" --memcached-port "${memcached:?}" --tarantool-port "${tarantool:?}" \
    --http-port "${http:?}" --http-tls-port "${https:?}" --tls-auth-clients no \
    --tls-cert-file "$home/server.crt" --tls-key-file "$home/server.key" >"$directory/log" 2>&1 &
  server=$!
  await grep -qs 'Ready to accept' "$directory/log"
  expect "classes come from the cache" '*source: shared objects file' \
    "$(grep ' io.santoku.server.Server ' "$directory/classes")"
}

stop_server() {
  kill "$server"
  wait "$server" || give_up "the server did not stop cleanly"
  server=''
}

give_up() {
  cat "$directory/log" >&2
  fail "$@"
}

# Runs a command until it succeeds.
await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    kill -0 "$server" 2>/dev/null || give_up "the server has ended"
    ((SECONDS < deadline)) || give_up "this never succeeded: $*"
    sleep 0.1
  done
}

# Fails the check named $1 unless pattern $2 matches text $3.
expect() {
  # shellcheck disable=SC2053
  [[ $3 == $2 ]] || give_up "check failed: $1" "expected: $2" "got: ${3:0:1000}"
}

# Sends lines to port $1, of which the last must end the connection. Prints the replies on one line.
converse() {
  {
    printf '%s\r\n' "${@:2}" >&3
    timeout 30 cat <&3 | tr -d '\r' | paste -sd ' '
  } 3<>"/dev/tcp/127.0.0.1/$1"
}

get() {
  curl --silent --show-error --fail --max-time 30 --noproxy '*' --cacert "$home/server.crt" "$1"
}

make_certificate() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=santoku \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$home/server.key" -out "$home/server.crt" 2>/dev/null
}

# Takes a launcher and its sample configuration.
check_server() {
  start_server "$1" "$2" --app "$checks/app.lua"
  expect "the launcher becomes the server" "*process $server,*" "$(cat "$directory/log")"
  expect "Redis" '+OK ?5 hello +OK' \
    "$(converse "$redis" 'SET greeting hello' "EVAL \"return redis.call('GET', KEYS[1])\" 1 greeting" QUIT)"
  expect "Memcached" 'STORED VALUE tool 0 5 knife VALUE greeting 0 5 hello END' \
    "$(converse "$memcached" 'set tool 0 0 5' knife 'get tool greeting' quit)"
  expect "Tarantool" knife "$(tarantool "$checks/client.lua" "$tarantool")"
  expect "the console" '*<title>Santoku*' "$(get "http://127.0.0.1:$http/")"
  expect "the console's API, with TLS" '*"default"*' "$(get "https://127.0.0.1:$https/api/caller")"
  expect "metrics" '*# TYPE santoku_*' "$(get "http://127.0.0.1:$http/metrics")"
  stop_server
}

# Takes the same. A cluster uses libraries that a single server never loads.
check_cluster() {
  choose_ports raft
  start_server "$1" "$2" --cluster-enabled yes --cluster-shards 2 --cluster-copies 1 \
    --raft-port "${raft:?}" --raft-peers "127.0.0.1:$raft" --raft-secret "not a secret"
  await takes_a_write
  expect "a cluster" '?5 hello +OK' "$(converse "$redis" 'GET greeting' QUIT)"
  stop_server
}

takes_a_write() {
  [[ $(converse "$redis" 'SET greeting hello' QUIT) == '+OK +OK' ]]
}
