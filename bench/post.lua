-- A wrk script that posts the file args[1] and prints a JSON summary as the last line. Times are in microseconds.
function init(args)
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/json"
  wrk.body = assert(io.open(args[1], "rb")):read("*a")
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"requests": %d, "failed": %d, "duration": %d, "p50": %d, "p99": %d}',
    summary.requests, errors.connect + errors.write + errors.status + errors.timeout, summary.duration,
    latency:percentile(50), latency:percentile(99)))
end
