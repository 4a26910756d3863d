# Sidekiq's everyday features. Run by scripts/try-frameworks, and loaded by the workers it starts.
ENV["REDIS_URL"] = "redis://127.0.0.1:#{ENV.fetch("PORT")}/4"
require "sidekiq"
require "sidekiq/api"

PATIENCE_SECONDS = 60

# Debian pairs Sidekiq with a newer client, which otherwise complains at every call.
Redis.silence_deprecations = true
Sidekiq.logger.level = Logger::WARN
Sidekiq.options[:poll_interval_average] = 0.2

# Sidekiq keeps no results, so jobs leave theirs in lists.
def record(list, value) = Sidekiq.redis { |redis| redis.rpush(list, value) }

def recorded(list, count)
  wait_until { Sidekiq.redis { |redis| redis.llen(list) } >= count }
  Sidekiq.redis { |redis| redis.lrange(list, 0, -1) }
end

class Square
  include Sidekiq::Worker

  def perform(number)
    sleep 0.02
    record("pids", Process.pid)
    record("squares", number**2)
  end
end

class Note
  include Sidekiq::Worker

  def perform(list, text = Time.now.to_f) = record(list, text)
end

class SucceedAfter
  include Sidekiq::Worker
  sidekiq_options retry: 1
  sidekiq_retry_in { 1 }

  def perform(list, failures)
    raise "meant to fail" if record(list, "attempt") <= failures

    record("successes", list)
  end
end

def wait_until
  deadline = Time.now + PATIENCE_SECONDS
  until yield
    raise "waited in vain" if Time.now > deadline

    sleep 0.05
  end
end

def expect(actual, expected)
  raise "expected #{expected.inspect}, got #{actual.inspect}" unless actual == expected
end

def with_workers(count, *options)
  pids = Array.new(count) { spawn("sidekiq", "-r", File.expand_path(__FILE__), *options) }
  yield
ensure
  pids&.each { |pid| Process.kill("TERM", pid) }
  Process.waitall
end

def trial(name)
  yield
  puts "ok #{name}"
end

return unless $PROGRAM_NAME == __FILE__

$stdout.sync = true
puts "Sidekiq #{Sidekiq::VERSION}"

with_workers(2, "-c", "3") do
  trial "workers share the jobs" do
    wait_until { Sidekiq::ProcessSet.new.size == 2 }
    Sidekiq::Client.push_bulk("class" => Square, "args" => Array.new(200) { |n| [n] })
    expect recorded("squares", 200).map(&:to_i).sort, Array.new(200) { |n| n**2 }
    expect recorded("pids", 200).uniq.size, 2
  end

  trial "a scheduled job waits" do
    due = Time.now + 2
    Note.perform_at(due, "times")
    expect Sidekiq::ScheduledSet.new.map(&:score), [due.to_f]
    expect recorded("times", 1).first.to_f >= due.to_f, true
  end

  trial "failures are retried, then kept" do
    SucceedAfter.perform_async("lucky", 1)
    SucceedAfter.perform_async("unlucky", 2)
    expect recorded("successes", 1), ["lucky"]
    wait_until { Sidekiq::DeadSet.new.size == 1 }
    Sidekiq::DeadSet.new.retry_all
    expect recorded("successes", 2), %w[lucky unlucky]
  end
end

trial "statistics add up" do
  stats = Sidekiq::Stats.new
  expect [stats.processed, stats.failed, stats.enqueued], [206, 3, 0]
  # The dashboard shows these.
  shown = %w[redis_version uptime_in_days connected_clients used_memory_human used_memory_peak_human]
  expect shown - Sidekiq.redis_info.keys, []
end

trial "queues are served by priority" do
  %w[low high low high].each { |queue| Note.set(queue: queue).perform_async("order", queue) }
  with_workers(1, "-c", "1", "-q", "high", "-q", "low") do
    expect recorded("order", 4), %w[high high low low]
  end
end
