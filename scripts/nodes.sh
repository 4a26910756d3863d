# shellcheck shell=bash
# For scripts that run a few nodes on this machine, and stop them when they end.
# The caller sets "home", in which the nodes, numbered from 0, get their directories.

santoku=$(dirname "${BASH_SOURCE[0]}")/../santoku
secret=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
pids=()

stop_nodes() {
  local running
  mapfile -t running < <(jobs -pr)
  if ((${#running[@]} > 0)); then
    kill "${running[@]}" 2>/dev/null || true
  fi
  wait
}
trap stop_nodes EXIT
trap 'exit 0' INT TERM

directory_of() {
  echo "${home:?}/node$(($1 + 1))"
}

# Prints the addresses at COUNT ports from FIRST, for raft-peers.
peers_from() {
  seq -s, -f '127.0.0.1:%g' "$1" $(($1 + $2 - 1))
}

# Prints the addresses of the three consoles at the ports from FIRST.
consoles_from() {
  seq -s ' ' -f 'http://127.0.0.1:%g' "$1" $(($1 + 2))
}

# Writes a node's configuration, with the further lines that are given.
configure_node() {
  local directory
  directory=$(directory_of "$1")
  shift
  mkdir -p "$directory"
  # The secret is not for the command line, where every user of the machine could read it.
  (umask 077 && printf '%s\n' "bind 127.0.0.1" "raft-secret $secret" "$@" >"$directory/santoku.conf")
}

# Starts the first COUNT nodes.
start_nodes() {
  local node directory
  # If there is anything to build, it is built once and not by each.
  "$santoku" --version
  for ((node = 0; node < $1; node++)); do
    directory=$(directory_of "$node")
    "$santoku" "$directory/santoku.conf" --dir "$directory" >>"$directory/log" 2>&1 &
    pids+=($!)
  done
}

# Whether the reply at PORT to REQUEST starts with TEXT, after the length if it has one.
answers() {
  local line
  { printf '%s\r\n' "$2" >&3 && read -r -t 2 line <&3 &&
    { [[ $line != '$'* ]] || read -r -t 2 line <&3; }; } 3<>"/dev/tcp/127.0.0.1/$1" &&
    [[ $line == "$3"* ]]
} 2>/dev/null

# Waits until each node, at its port from FIRST, answers REQUEST with TEXT. Exits if one has ended.
await_nodes() {
  local node other
  for node in "${!pids[@]}"; do
    until answers $(($1 + node)) "$2" "$3"; do
      for other in "${!pids[@]}"; do
        if ! kill -0 "${pids[other]}" 2>/dev/null || ((SECONDS > 600)); then
          tail -n 5 "$(directory_of "$other")/log" >&2
          exit 1
        fi
      done
      sleep 0.2
    done
  done
}
