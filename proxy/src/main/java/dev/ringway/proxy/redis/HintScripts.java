package dev.ringway.proxy.redis;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.OwnKeys;
import java.io.IOException;
import java.util.List;

/**
 * The atomic steps of {@link RedisHints}. Some delete before they add, as a server that is out of memory lets a script
 * finish once it has written.
 */
final class HintScripts {
    /** The keys of the scripts that run on the owner. Each is a hash from a colon and a key to a stamp. */
    static final List<String> RECORDS = List.of(OwnKeys.HANDED, OwnKeys.WRITTEN);

    private static final int MOST_HINTS = 1_000_000;
    private static final int MOST_EARLY_WRITES = 100_000;
    private static final int BYTES_AT_ONCE = 4 << 20;

    // Before Redis 5, a script that has asked for the time may write only after this call.
    private static final String CLOCK = """
            if redis.replicate_commands then redis.replicate_commands() end
            local function now() local t = redis.call('time') return t[1] * 1000000 + t[2] end
            local function text(stamp) return string.format('%.0f', stamp) end
            """;

    // KEYS: the hash, then the request's. ARGV: the start of a value's name, a letter for each key's use, trustedSince.
    private static final String VISIT = """
            local function use(i) return ARGV[2]:sub(i - 1, i - 1) end
            local function stamp(i) return tonumber(redis.call('hget', KEYS[1], KEYS[i]) or -1) end
            local function trusted(i) return stamp(i) >= tonumber(ARGV[3]) end
            local function move(from, to) if redis.call('exists', from) == 1 then redis.call('rename', from, to) end end
            local function aside(i) return '%s' .. i end
            """.formatted(OwnKeys.ASIDE);

    // Gives the stamp, or the number of a refusal. The request then runs on empty keys, which are thrown away.
    static final Script ENTER = new Script(CLOCK + VISIT + """
            local refusal, at = nil, math.max(now(), tonumber(ARGV[3]))
            for i = 2, #KEYS do
              if use(i) == 'C' and not trusted(i) then refusal = 1 end
              if use(i) == 'P' and stamp(i) < 0 and redis.call('hlen', KEYS[1]) >= %d then refusal = 2 end
              at = math.max(at, stamp(i) + 1)
              move(KEYS[i], aside(i))
            end
            if refusal then return refusal end
            for i = 2, #KEYS do
              if trusted(i) then move(ARGV[1] .. KEYS[i], KEYS[i]) end
              if use(i) ~= 'R' then
                redis.call('del', ARGV[1] .. KEYS[i])
                redis.call('hset', KEYS[1], KEYS[i], text(at))
              end
            end
            return text(at)""".formatted(MOST_HINTS));

    static final Script LEAVE = new Script(VISIT + """
            local refused = false
            for i = 2, #KEYS do refused = refused or (use(i) ~= 'R' and not trusted(i)) end
            for i = 2, #KEYS do
              if refused then redis.call('del', KEYS[i]) else move(KEYS[i], ARGV[1] .. KEYS[i]) end
              move(aside(i), KEYS[i])
            end""");

    // Gives each key, its stamp, its life, its kind and its value. A string is not dumped, so any version can take it.
    static final Script FETCH = new Script("""
            local out, bytes = {}, 0
            for i = 2, #ARGV do
              local name, value = ARGV[1] .. ARGV[i], ''
              local kind = redis.call('type', name).ok
              if kind ~= 'none' then value = redis.call(kind == 'string' and 'get' or 'dump', name) end
              local stamp, life = redis.call('hget', KEYS[1], ARGV[i]) or '0', redis.call('pttl', name)
              if not value or life == 0 or life == -2 then kind, value = 'none', '' end
              for _, field in ipairs({ARGV[i], stamp, string.format('%%.0f', math.max(life, 0)), kind, value}) do
                out[#out + 1] = field
              end
              bytes = bytes + #value
              if bytes > %d then break end
            end
            return out""".formatted(BYTES_AT_ONCE));

    // The token stops a proxy that was paused with old values in its hands, once the record has been removed.
    static final Script OPEN = new Script("""
            redis.call('hdel', KEYS[1], 'none')
            redis.call('hsetnx', KEYS[1], 'token', ARGV[1])
            return redis.call('hget', KEYS[1], 'token')""");

    // Gives for each hint 1 if it is done with, 2 if it is in doubt, or why it failed.
    static final Script APPLY = new Script("""
            if redis.call('hget', KEYS[1], 'token') ~= ARGV[1] then return redis.error_reply('ERR another proxy is done') end
            local function at(record, field) return tonumber(redis.call('hget', record, field) or 0) end
            local out = {}
            for i = 2, #ARGV, 5 do
              local key, stamp, life, kind, value = unpack(ARGV, i, i + 4)
              local result = 1
              if tonumber(stamp) <= math.max(at(KEYS[1], ':' .. key), at(KEYS[2], ':' .. key)) then
              elseif tonumber(stamp) <= at(KEYS[2], 'all') then result = 2
              else
                local reply
                if kind == 'none' then reply = redis.pcall('unlink', key)
                elseif kind ~= 'string' then reply = redis.pcall('restore', key, life, value, 'replace')
                elseif life == '0' then reply = redis.pcall('set', key, value)
                else reply = redis.pcall('set', key, value, 'px', life) end
                if type(reply) == 'table' and reply.err then result = reply.err
                else redis.call('hset', KEYS[1], ':' .. key, stamp) end
              end
              out[#out + 1] = result
            end
            return out""");

    // A hint that has been written again stays. So does the value of one in doubt.
    static final Script DROP = new Script("""
            for i = 2, #ARGV, 3 do
              if redis.call('hget', KEYS[1], ARGV[i]) == ARGV[i + 1] then
                redis.call('hdel', KEYS[1], ARGV[i])
                if ARGV[i + 2] == '1' then redis.call('unlink', ARGV[1] .. ARGV[i]) end
              end
            end""");

    // Past its limit, it notes only when the last write was.
    static final Script RECORD = new Script(CLOCK + """
            redis.call('hdel', KEYS[1], ':' .. ARGV[1])
            redis.call('hset', KEYS[1], redis.call('hlen', KEYS[1]) < %d and ':' .. ARGV[1] or 'all', text(now()))
            """.formatted(MOST_EARLY_WRITES));

    // A record that has been given a life is for a proxy that may yet return.
    static final Script TIDY = new Script("""
            redis.call('unlink', KEYS[2])
            redis.call('hdel', KEYS[1], 'token')
            if ARGV[1] ~= '0' then redis.call('expire', KEYS[1], ARGV[1])
            elseif redis.call('ttl', KEYS[1]) < 0 then redis.call('unlink', KEYS[1]) end""");

    private HintScripts() {}

    /** Returns the start of the names under which a stand-in keeps an owner's values. */
    static String values(String owner) {
        return OwnKeys.HINT + owner + ":";
    }

    record Script(String source) {
        byte[] request(List<String> keys, List<String> arguments) {
            RespWriter out = new RespWriter().array(3 + keys.size() + arguments.size());
            out.bulk("EVAL").bulk(source).bulk(Integer.toString(keys.size()));
            keys.forEach(out::bulk);
            arguments.forEach(out::bulk);
            return out.toArray();
        }

        Frame call(Control server, List<String> keys, List<String> arguments) throws IOException {
            return RedisDialect.call(server, request(keys, arguments));
        }
    }
}
