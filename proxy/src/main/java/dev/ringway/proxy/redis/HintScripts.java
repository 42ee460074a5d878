package dev.ringway.proxy.redis;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.HintStore.Owner;
import dev.ringway.proxy.server.OwnKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The atomic steps of {@link RedisHints}. Some delete before they add, as a server that is out of memory lets a script
 * finish once it has written.
 */
final class HintScripts {
    private static final int MOST_HINTS = 1_000_000;
    private static final int MOST_EARLY_WRITES = 100_000;
    private static final int KEYS_AT_ONCE = 500;
    private static final int BYTES_AT_ONCE = 4 << 20;

    // Before Redis 5, a script that has asked for the time may write only after the first call.
    private static final String COMMON = """
            if redis.replicate_commands then redis.replicate_commands() end
            local function now() local t = redis.call('time') return t[1] * 1000000 + t[2] end
            local function text(stamp) return string.format('%.0f', stamp) end
            """;

    // On a stand-in. The first keys and arguments are those of onStandIn().
    private static final String STAND_IN = COMMON + """
            local hints, about, values = KEYS[1], KEYS[2], ARGV[1]
            local known = redis.call('hmget', about, 'address', 'pool', 'seen', 'since')
            local foreign = known[1] and known[1] ~= ARGV[2] and known[2] ~= ARGV[3] and redis.call('exists', hints) == 1
            local function stamp(key) return not foreign and tonumber(redis.call('zscore', hints, key) or 0) or 0 end
            """;

    // Further keys: the request's. Further arguments: a letter for the use of each, and the oldest stamp to trust.
    private static final String VISIT = STAND_IN + """
            local function use(i) return ARGV[4]:sub(i - 2, i - 2) end
            local function trusted(i) return stamp(KEYS[i]) >= tonumber(ARGV[5]) end
            local function move(from, to) if redis.call('exists', from) == 1 then redis.call('rename', from, to) end end
            local function aside(i) return '%s' .. i end
            """.formatted(OwnKeys.ASIDE);

    /** Gives 1 if the one key has a hint. */
    static final String TRUSTED = VISIT + "return trusted(3) and 1 or 0";

    /** Gives the first stamp, or the number of a refusal. The request then runs on empty keys, which are thrown away. */
    static final String ENTER = VISIT + """
            local refusal
            for i = 3, #KEYS do
              if use(i) == 'C' and not trusted(i) then refusal = 1 end
              if use(i) == 'P' and stamp(KEYS[i]) == 0 and redis.call('zcard', hints) >= %d then refusal = 2 end
              if use(i) ~= 'R' and foreign then refusal = 3 end
              move(KEYS[i], aside(i))
            end
            if refusal then return refusal end
            local top = redis.call('zrevrange', hints, 0, 0, 'withscores')[2]
            local first = math.max(now(), tonumber(ARGV[5]), (top or 0) + 1)
            for i = 3, #KEYS do
              if trusted(i) then move(values .. KEYS[i], KEYS[i]) end
              if use(i) ~= 'R' then
                redis.call('del', values .. KEYS[i])
                redis.call('zadd', hints, text(first + i - 3), KEYS[i])
                redis.call('hset', about, 'address', ARGV[2], 'pool', ARGV[3], 'seen', text(first),
                  'since', top and known[4] or text(first))
              end
            end
            return text(first)""".formatted(MOST_HINTS);

    static final String LEAVE = VISIT + """
            local refused = false
            for i = 3, #KEYS do refused = refused or (use(i) ~= 'R' and not trusted(i)) end
            for i = 3, #KEYS do
              if refused then redis.call('del', KEYS[i]) else move(KEYS[i], values .. KEYS[i]) end
              move(aside(i), KEYS[i])
            end""";

    static final String ATTEND =
            STAND_IN + "if known[1] and not foreign then redis.call('hset', about, 'seen', text(now())) end";

    /** Gives the microseconds since a proxy last showed that it kept clients from the owner. */
    static final String UNATTENDED = STAND_IN + "return text(now() - (known[3] or now()))";

    /**
     * Gives the hints after a stamp, oldest first: each key, its stamp, its life, its kind and, if asked, its value. A
     * portable value is the list of its elements, as another version may refuse a dump.
     */
    static final String FETCH = STAND_IN + """
            local out, bytes = {}, 0
            local page = foreign and {} or
              redis.call('zrangebyscore', hints, '(' .. ARGV[4], '+inf', 'withscores', 'limit', 0, %d)
            for i = 1, #page, 2 do
              local name, value = values .. page[i], ''
              local kind = ARGV[5] ~= 'names' and redis.call('type', name).ok or 'none'
              local list = ARGV[5] == 'portable' and ({hash = {'hgetall', name}, set = {'smembers', name},
                list = {'lrange', name, 0, -1}, zset = {'zrange', name, 0, -1, 'withscores'}})[kind]
              if list then value = cmsgpack.pack(redis.call(unpack(list)))
              elseif kind == 'string' then value = redis.call('get', name)
              elseif kind ~= 'none' then kind, value = 'dump', redis.call('dump', name) end
              local life = redis.call('pttl', name)
              if not value or life == 0 or life == -2 then kind, value = 'none', '' end
              for _, field in ipairs({page[i], text(page[i + 1]), text(math.max(life, 0)), kind, value}) do
                out[#out + 1] = field
              end
              bytes = bytes + #value
              if bytes > %d then break end
            end
            return out""".formatted(KEYS_AT_ONCE, BYTES_AT_ONCE);

    static final String STAMPS = STAND_IN + """
            local out = {}
            for i = 4, #ARGV do out[#out + 1] = text(stamp(ARGV[i])) end
            return out""";

    /** Takes keys and their stamps off the list, and leaves their values. */
    static final String SET_ASIDE = STAND_IN + """
            for i = 4, #ARGV, 2 do
              if text(stamp(ARGV[i])) == ARGV[i + 1] then redis.call('zrem', hints, ARGV[i]) end
            end""";

    /** Removes some hints up to a stamp. After the last, it gives the time of the first. */
    static final String CLEAN = STAND_IN + """
            local page = foreign and {} or redis.call('zrangebyscore', hints, 0, ARGV[4], 'limit', 0, %d)
            for _, key in ipairs(page) do redis.call('unlink', values .. key) redis.call('zrem', hints, key) end
            if #page > 0 then return false end
            if redis.call('exists', hints) == 0 then redis.call('del', about) end
            return known[4] or '0'""".formatted(KEYS_AT_ONCE);

    // On an owner, with the stand-in's name as the first argument. A record of a write that built on a key is negative.
    private static final String OWNER = COMMON + """
            local handed, written = KEYS[1], KEYS[2]
            local function at(record, field) return tonumber(redis.call('hget', record, field) or 0) end
            """;

    /** Gives a token and the last stamp handed, and takes a guess at each. Once the record has gone, the token stops a proxy that was paused. */
    static final String OPEN = OWNER + """
            redis.call('hdel', handed, 'none')
            redis.call('hsetnx', handed, 'token', ARGV[2])
            redis.call('hset', handed, 'last:' .. ARGV[1], text(math.max(ARGV[3], at(handed, 'last:' .. ARGV[1]))))
            return {redis.call('hget', handed, 'token'), text(at(handed, 'last:' .. ARGV[1]))}""";

    /** Gives for each hint 1 if it is done with, 2 if it is to be set aside, or else why it and the rest must wait. */
    static final String APPLY = OWNER + """
            if redis.call('hget', handed, 'token') ~= ARGV[2] then return redis.error_reply('ERR another proxy is done') end
            local function rebuild(key, life, kind, items)
              local reply = redis.pcall('unlink', key)
              if type(reply) == 'table' then return reply end
              for i = 1, kind == 'zset' and #items or 0, 2 do items[i], items[i + 1] = items[i + 1], items[i] end
              local add = ({hash = 'hset', set = 'sadd', list = 'rpush', zset = 'zadd'})[kind]
              for i = 1, #items, 1000 do redis.call(add, key, unpack(items, i, math.min(#items, i + 999))) end
              if life ~= '0' then redis.call('pexpire', key, life) end
            end
            local last, all, out = at(handed, 'last:' .. ARGV[1]), at(written, 'all:' .. ARGV[1]), {}
            for i = 4, #ARGV, 5 do
              local key, stamp, life, kind, value = unpack(ARGV, i, i + 4)
              local later, reply, result = at(written, ':' .. key), nil, 1
              stamp = tonumber(stamp)
              if stamp <= last or stamp <= later then
              elseif stamp <= math.max(all, -later) or ARGV[3] == 'doubted' then result = 2
              elseif kind == 'none' then reply = redis.pcall('unlink', key)
              elseif kind == 'dump' then reply = redis.pcall('restore', key, life, value, 'replace')
              elseif kind ~= 'string' then reply = rebuild(key, life, kind, cmsgpack.unpack(value))
              elseif life == '0' then reply = redis.pcall('set', key, value)
              else reply = redis.pcall('set', key, value, 'px', life) end
              if type(reply) == 'table' and reply.err then
                if not reply.err:find('payload') and not reply.err:find('Bad data') then out[#out + 1] = reply.err break end
                redis.call('unlink', key)
                result = 2
              end
              last = math.max(last, stamp)
              out[#out + 1] = result
            end
            redis.call('hdel', handed, 'none')
            redis.call('hset', handed, 'last:' .. ARGV[1], text(last))
            return out""";

    /** Takes the field of the stamp up to which all is handed back, and then keys and their stamps. */
    static final String ERASE = OWNER + """
            local floor = math.max(at(handed, ARGV[2] .. ARGV[1]), at(written, 'all:' .. ARGV[1]))
            for i = 3, #ARGV, 2 do
              if tonumber(ARGV[i + 1]) > math.max(floor, math.abs(at(written, ':' .. ARGV[i]))) then
                redis.call('unlink', ARGV[i])
              end
            end""";

    static final String SPEND = OWNER + """
            redis.call('hdel', handed, 'none')
            redis.call('hset', handed, 'spent:' .. ARGV[1], ARGV[2])""";

    /** Takes a key, a stamp, and whether to force it. Past its limit, it notes only when the last write was. */
    static final String RECORD = OWNER + """
            local field, stamp = ':' .. ARGV[2], tonumber(ARGV[3])
            if stamp < 0 and (redis.call('exists', ARGV[2]) == 0 or at(written, field) > 0) then return end
            if ARGV[4] == 'forced' then redis.call('hdel', written, 'none') end
            if redis.call('hlen', written) >= %d and at(written, field) == 0 then
              field, stamp = 'all:' .. ARGV[1], math.max(math.abs(stamp), at(written, 'all:' .. ARGV[1]))
            end
            redis.call('hset', written, field, text(stamp))""".formatted(MOST_EARLY_WRITES);

    /** Takes the seconds to remember for, or 0. */
    static final String TIDY = OWNER + """
            redis.call('unlink', written)
            redis.call('hdel', handed, 'token')
            if ARGV[2] ~= '0' then redis.call('expire', handed, ARGV[2])
            elseif redis.call('ttl', handed) < 0 then redis.call('unlink', handed) end""";

    /** Gives the errors of commands that the others need, run so that they can only fail. */
    static final String TRIAL = """
            local out = {}
            for i = 1, #ARGV do
              local reply = redis.pcall(ARGV[i], KEYS[1], KEYS[1])
              out[i] = type(reply) == 'table' and reply.err or ''
            end
            return out""";

    private HintScripts() {}

    /** Returns the start of the names under which a stand-in keeps an owner's values. */
    static String values(Owner owner) {
        return OwnKeys.HINT + owner.name() + ":";
    }

    static byte[] onStandIn(String script, Owner owner, List<String> keys, List<String> arguments) {
        return request(
                script,
                join(List.of(OwnKeys.HINTS + owner.name(), OwnKeys.ABOUT + owner.name()), keys),
                join(List.of(values(owner), owner.address(), owner.pool()), arguments));
    }

    static byte[] onOwner(String script, String standIn, List<String> arguments) {
        return request(script, List.of(OwnKeys.HANDED, OwnKeys.WRITTEN), join(List.of(standIn), arguments));
    }

    static byte[] request(String script, List<String> keys, List<String> arguments) {
        RespWriter out = new RespWriter().array(3 + keys.size() + arguments.size());
        out.bulk("EVAL").bulk(script).bulk(Integer.toString(keys.size()));
        keys.forEach(out::bulk);
        arguments.forEach(out::bulk);
        return out.toArray();
    }

    /** Sends a request whose reply is an array. */
    static List<String> texts(Control server, byte[] request) throws IOException {
        return RedisDialect.call(server, request).items().stream()
                .map(Frame::text)
                .toList();
    }

    static List<String> join(List<String> first, List<String> rest) {
        List<String> all = new ArrayList<>(first);
        all.addAll(rest);
        return all;
    }
}
