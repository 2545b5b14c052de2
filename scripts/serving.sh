# shellcheck shell=bash
# Helpers for the scripts that start usher. Their background processes stop when the script exits.

temp_directory=$(mktemp -d)
trap 'jobs -p | xargs -r kill -INT 2>/dev/null; wait; rm -rf "$temp_directory"' EXIT
trap 'exit 0' INT TERM

port=${USHER_PORT:-9443}
metrics_port=${USHER_METRICS_PORT:-8080}

# wait_until PID LOG_FILE COMMAND...: polls until COMMAND succeeds. If process PID exits first, prints LOG_FILE and exits.
wait_until() {
  local pid=$1 log_file=$2
  shift 2
  until "$@" &>/dev/null; do
    kill -0 "$pid" 2>/dev/null || { cat "$log_file" >&2 && exit 1; }
    sleep 0.1
  done
}

# start_usher BINARY FLAG...: sets usher_pid, and returns when usher is ready.
start_usher() {
  # Otherwise another server's response could pass the readiness check.
  if (: <"/dev/tcp/127.0.0.1/$metrics_port") 2>/dev/null; then
    echo "port $metrics_port is in use; set USHER_METRICS_PORT" >&2
    exit 1
  fi
  "$1" serve --listen "127.0.0.1:$port" --metrics-listen "127.0.0.1:$metrics_port" "${@:2}" 2>"$temp_directory/usher.log" &
  usher_pid=$!
  wait_until "$usher_pid" "$temp_directory/usher.log" curl -fs --noproxy '*' "http://127.0.0.1:$metrics_port/readyz"
}
