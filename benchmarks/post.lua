-- For wrk: posts each line of the file given after --, in turn, and prints the result as JSON.
-- UNIT in the path goes round 200 assets.
local requests, at = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    local path = wrk.path:gsub("UNIT", "T" .. (#requests % 200))
    requests[#requests + 1] = wrk.format("POST", path, { ["Content-Type"] = "application/json" }, line)
  end
end

function request()
  at = at % #requests + 1
  return requests[at]
end

function done(summary, latency)
  local e = summary.errors
  io.write(string.format('{"rate": %f, "p50": %d, "p99": %d, "errors": %d}\n',
    summary.requests / summary.duration * 1e6, latency:percentile(50), latency:percentile(99),
    e.connect + e.read + e.write + e.status + e.timeout))
end
