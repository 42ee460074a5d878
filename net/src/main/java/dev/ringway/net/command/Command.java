package dev.ringway.net.command;

import dev.ringway.net.resp.Request;
import java.util.Locale;

/** The commands of Redis and Valkey, each with its arity, its kind and the place of its keys. */
public enum Command {
    // Strings.
    APPEND(3, Kind.WRITE, Keys.FIRST),
    DECR(2, Kind.WRITE, Keys.FIRST),
    DECRBY(3, Kind.WRITE, Keys.FIRST),
    DELEX(-2, Kind.WRITE, Keys.FIRST),
    DELIFEQ(3, Kind.WRITE, Keys.FIRST),
    DIGEST(2, Kind.READ, Keys.FIRST),
    GET(2, Kind.READ, Keys.FIRST),
    GETDEL(2, Kind.WRITE, Keys.FIRST),
    GETEX(-2, Kind.WRITE, Keys.FIRST),
    GETRANGE(4, Kind.READ, Keys.FIRST),
    GETSET(3, Kind.WRITE, Keys.FIRST),
    INCR(2, Kind.WRITE, Keys.FIRST),
    INCRBY(3, Kind.WRITE, Keys.FIRST),
    INCRBYFLOAT(3, Kind.WRITE, Keys.FIRST),
    LCS(-3, Kind.READ, Keys.FIRST_TWO),
    MGET(-2, Kind.READ, Keys.ALL),
    MSET(-3, Kind.WRITE, Keys.PAIRS),
    MSETEX(-4, Kind.WRITE, Keys.COUNTED_PAIRS),
    MSETNX(-3, Kind.WRITE, Keys.PAIRS),
    PSETEX(4, Kind.WRITE, Keys.FIRST),
    SET(-3, Kind.WRITE, Keys.FIRST),
    SETEX(4, Kind.WRITE, Keys.FIRST),
    SETNX(3, Kind.WRITE, Keys.FIRST),
    SETRANGE(4, Kind.WRITE, Keys.FIRST),
    STRLEN(2, Kind.READ, Keys.FIRST),
    SUBSTR(4, Kind.READ, Keys.FIRST),

    // Bitmaps and HyperLogLogs.
    BITCOUNT(-2, Kind.READ, Keys.FIRST),
    BITFIELD(-2, Kind.WRITE, Keys.FIRST),
    BITFIELD_RO(-2, Kind.READ, Keys.FIRST),
    BITOP(-4, Kind.WRITE, Keys.ALL_BUT_FIRST),
    BITPOS(-3, Kind.READ, Keys.FIRST),
    GETBIT(3, Kind.READ, Keys.FIRST),
    SETBIT(4, Kind.WRITE, Keys.FIRST),
    PFADD(-2, Kind.WRITE, Keys.FIRST),
    PFCOUNT(-2, Kind.READ, Keys.ALL),
    PFMERGE(-2, Kind.WRITE, Keys.ALL),

    // Hashes.
    HDEL(-3, Kind.WRITE, Keys.FIRST),
    HEXISTS(3, Kind.READ, Keys.FIRST),
    HEXPIRE(-6, Kind.WRITE, Keys.FIRST),
    HEXPIREAT(-6, Kind.WRITE, Keys.FIRST),
    HEXPIRETIME(-5, Kind.READ, Keys.FIRST),
    HGET(3, Kind.READ, Keys.FIRST),
    HGETALL(2, Kind.READ, Keys.FIRST),
    HGETDEL(-5, Kind.WRITE, Keys.FIRST),
    HGETEX(-5, Kind.WRITE, Keys.FIRST),
    HINCRBY(4, Kind.WRITE, Keys.FIRST),
    HINCRBYFLOAT(4, Kind.WRITE, Keys.FIRST),
    HKEYS(2, Kind.READ, Keys.FIRST),
    HLEN(2, Kind.READ, Keys.FIRST),
    HMGET(-3, Kind.READ, Keys.FIRST),
    HMSET(-4, Kind.WRITE, Keys.FIRST),
    HPERSIST(-5, Kind.WRITE, Keys.FIRST),
    HPEXPIRE(-6, Kind.WRITE, Keys.FIRST),
    HPEXPIREAT(-6, Kind.WRITE, Keys.FIRST),
    HPEXPIRETIME(-5, Kind.READ, Keys.FIRST),
    HPTTL(-5, Kind.READ, Keys.FIRST),
    HRANDFIELD(-2, Kind.READ, Keys.FIRST),
    HSCAN(-3, Kind.READ, Keys.FIRST),
    HSET(-4, Kind.WRITE, Keys.FIRST),
    HSETEX(-6, Kind.WRITE, Keys.FIRST),
    HSETNX(4, Kind.WRITE, Keys.FIRST),
    HSTRLEN(3, Kind.READ, Keys.FIRST),
    HTTL(-5, Kind.READ, Keys.FIRST),
    HVALS(2, Kind.READ, Keys.FIRST),

    // Lists.
    BLMOVE(6, Kind.BLOCKING, Keys.FIRST_TWO),
    BLMPOP(-5, Kind.BLOCKING, Keys.COUNTED_AFTER_ONE),
    BLPOP(-3, Kind.BLOCKING, Keys.ALL_BUT_LAST),
    BRPOP(-3, Kind.BLOCKING, Keys.ALL_BUT_LAST),
    BRPOPLPUSH(4, Kind.BLOCKING, Keys.FIRST_TWO),
    LINDEX(3, Kind.READ, Keys.FIRST),
    LINSERT(5, Kind.WRITE, Keys.FIRST),
    LLEN(2, Kind.READ, Keys.FIRST),
    LMOVE(5, Kind.WRITE, Keys.FIRST_TWO),
    LMPOP(-4, Kind.WRITE, Keys.COUNTED),
    LPOP(-2, Kind.WRITE, Keys.FIRST),
    LPOS(-3, Kind.READ, Keys.FIRST),
    LPUSH(-3, Kind.WRITE, Keys.FIRST),
    LPUSHX(-3, Kind.WRITE, Keys.FIRST),
    LRANGE(4, Kind.READ, Keys.FIRST),
    LREM(4, Kind.WRITE, Keys.FIRST),
    LSET(4, Kind.WRITE, Keys.FIRST),
    LTRIM(4, Kind.WRITE, Keys.FIRST),
    RPOP(-2, Kind.WRITE, Keys.FIRST),
    RPOPLPUSH(3, Kind.WRITE, Keys.FIRST_TWO),
    RPUSH(-3, Kind.WRITE, Keys.FIRST),
    RPUSHX(-3, Kind.WRITE, Keys.FIRST),

    // Sets.
    SADD(-3, Kind.WRITE, Keys.FIRST),
    SCARD(2, Kind.READ, Keys.FIRST),
    SDIFF(-2, Kind.READ, Keys.ALL),
    SDIFFSTORE(-3, Kind.WRITE, Keys.ALL),
    SINTER(-2, Kind.READ, Keys.ALL),
    SINTERCARD(-3, Kind.READ, Keys.COUNTED),
    SINTERSTORE(-3, Kind.WRITE, Keys.ALL),
    SISMEMBER(3, Kind.READ, Keys.FIRST),
    SMEMBERS(2, Kind.READ, Keys.FIRST),
    SMISMEMBER(-3, Kind.READ, Keys.FIRST),
    SMOVE(4, Kind.WRITE, Keys.FIRST_TWO),
    SPOP(-2, Kind.WRITE, Keys.FIRST),
    SRANDMEMBER(-2, Kind.READ, Keys.FIRST),
    SREM(-3, Kind.WRITE, Keys.FIRST),
    SSCAN(-3, Kind.READ, Keys.FIRST),
    SUNION(-2, Kind.READ, Keys.ALL),
    SUNIONSTORE(-3, Kind.WRITE, Keys.ALL),

    // Sorted sets.
    BZMPOP(-5, Kind.BLOCKING, Keys.COUNTED_AFTER_ONE),
    BZPOPMAX(-3, Kind.BLOCKING, Keys.ALL_BUT_LAST),
    BZPOPMIN(-3, Kind.BLOCKING, Keys.ALL_BUT_LAST),
    ZADD(-4, Kind.WRITE, Keys.FIRST),
    ZCARD(2, Kind.READ, Keys.FIRST),
    ZCOUNT(4, Kind.READ, Keys.FIRST),
    ZDIFF(-3, Kind.READ, Keys.COUNTED),
    ZDIFFSTORE(-4, Kind.WRITE, Keys.FIRST_AND_COUNTED),
    ZINCRBY(4, Kind.WRITE, Keys.FIRST),
    ZINTER(-3, Kind.READ, Keys.COUNTED),
    ZINTERCARD(-3, Kind.READ, Keys.COUNTED),
    ZINTERSTORE(-4, Kind.WRITE, Keys.FIRST_AND_COUNTED),
    ZLEXCOUNT(4, Kind.READ, Keys.FIRST),
    ZMPOP(-4, Kind.WRITE, Keys.COUNTED),
    ZMSCORE(-3, Kind.READ, Keys.FIRST),
    ZPOPMAX(-2, Kind.WRITE, Keys.FIRST),
    ZPOPMIN(-2, Kind.WRITE, Keys.FIRST),
    ZRANDMEMBER(-2, Kind.READ, Keys.FIRST),
    ZRANGE(-4, Kind.READ, Keys.FIRST),
    ZRANGEBYLEX(-4, Kind.READ, Keys.FIRST),
    ZRANGEBYSCORE(-4, Kind.READ, Keys.FIRST),
    ZRANGESTORE(-5, Kind.WRITE, Keys.FIRST_TWO),
    ZRANK(-3, Kind.READ, Keys.FIRST),
    ZREM(-3, Kind.WRITE, Keys.FIRST),
    ZREMRANGEBYLEX(4, Kind.WRITE, Keys.FIRST),
    ZREMRANGEBYRANK(4, Kind.WRITE, Keys.FIRST),
    ZREMRANGEBYSCORE(4, Kind.WRITE, Keys.FIRST),
    ZREVRANGE(-4, Kind.READ, Keys.FIRST),
    ZREVRANGEBYLEX(-4, Kind.READ, Keys.FIRST),
    ZREVRANGEBYSCORE(-4, Kind.READ, Keys.FIRST),
    ZREVRANK(-3, Kind.READ, Keys.FIRST),
    ZSCAN(-3, Kind.READ, Keys.FIRST),
    ZSCORE(3, Kind.READ, Keys.FIRST),
    ZUNION(-3, Kind.READ, Keys.COUNTED),
    ZUNIONSTORE(-4, Kind.WRITE, Keys.FIRST_AND_COUNTED),

    // Places.
    GEOADD(-5, Kind.WRITE, Keys.FIRST),
    GEODIST(-4, Kind.READ, Keys.FIRST),
    GEOHASH(-2, Kind.READ, Keys.FIRST),
    GEOPOS(-2, Kind.READ, Keys.FIRST),
    GEORADIUS(-6, Kind.WRITE, Keys.AROUND_POINT),
    GEORADIUS_RO(-6, Kind.READ, Keys.FIRST),
    GEORADIUSBYMEMBER(-5, Kind.WRITE, Keys.AROUND_MEMBER),
    GEORADIUSBYMEMBER_RO(-5, Kind.READ, Keys.FIRST),
    GEOSEARCH(-7, Kind.READ, Keys.FIRST),
    GEOSEARCHSTORE(-8, Kind.WRITE, Keys.FIRST_TWO),

    // Streams. XREAD and XREADGROUP block only if they are told to.
    XACK(-4, Kind.WRITE, Keys.FIRST),
    XACKDEL(-6, Kind.WRITE, Keys.FIRST),
    XADD(-5, Kind.WRITE, Keys.FIRST),
    XAUTOCLAIM(-6, Kind.WRITE, Keys.FIRST),
    XCLAIM(-6, Kind.WRITE, Keys.FIRST),
    XDEL(-3, Kind.WRITE, Keys.FIRST),
    XDELEX(-5, Kind.WRITE, Keys.FIRST),
    XGROUP(-2, Kind.WRITE, Keys.SECOND),
    XINFO(-2, Kind.READ, Keys.SECOND),
    XLEN(2, Kind.READ, Keys.FIRST),
    XPENDING(-3, Kind.READ, Keys.FIRST),
    XRANGE(-4, Kind.READ, Keys.FIRST),
    XREAD(-4, Kind.READ, Keys.STREAMS),
    XREADGROUP(-7, Kind.WRITE, Keys.STREAMS),
    XREVRANGE(-4, Kind.READ, Keys.FIRST),
    XSETID(-3, Kind.WRITE, Keys.FIRST),
    XTRIM(-4, Kind.WRITE, Keys.FIRST),

    // Keys of any type.
    COPY(-3, Kind.WRITE, Keys.FIRST_TWO),
    DEL(-2, Kind.WRITE, Keys.ALL),
    DUMP(2, Kind.READ, Keys.FIRST),
    EXISTS(-2, Kind.READ, Keys.ALL),
    EXPIRE(-3, Kind.WRITE, Keys.FIRST),
    EXPIREAT(-3, Kind.WRITE, Keys.FIRST),
    EXPIRETIME(2, Kind.READ, Keys.FIRST),
    MEMORY(-2, Kind.READ, Keys.SECOND),
    MOVE(3, Kind.WRITE, Keys.FIRST),
    OBJECT(-2, Kind.READ, Keys.SECOND),
    PERSIST(2, Kind.WRITE, Keys.FIRST),
    PEXPIRE(-3, Kind.WRITE, Keys.FIRST),
    PEXPIREAT(-3, Kind.WRITE, Keys.FIRST),
    PEXPIRETIME(2, Kind.READ, Keys.FIRST),
    PTTL(2, Kind.READ, Keys.FIRST),
    RENAME(3, Kind.WRITE, Keys.FIRST_TWO),
    RENAMENX(3, Kind.WRITE, Keys.FIRST_TWO),
    RESTORE(-4, Kind.WRITE, Keys.FIRST),
    SORT(-2, Kind.WRITE, Keys.SORTED),
    SORT_RO(-2, Kind.READ, Keys.FIRST),
    TOUCH(-2, Kind.READ, Keys.ALL),
    TTL(2, Kind.READ, Keys.FIRST),
    TYPE(2, Kind.READ, Keys.FIRST),
    UNLINK(-2, Kind.WRITE, Keys.ALL),

    // All keys.
    DBSIZE(1, Kind.READ, Keys.NONE),
    FLUSHALL(-1, Kind.WRITE, Keys.NONE),
    FLUSHDB(-1, Kind.WRITE, Keys.NONE),
    KEYS(2, Kind.READ, Keys.NONE),
    RANDOMKEY(1, Kind.READ, Keys.NONE),
    SCAN(-2, Kind.READ, Keys.NONE),

    // Scripts and transactions.
    EVAL(-3, Kind.WRITE, Keys.COUNTED_AFTER_ONE),
    EVAL_RO(-3, Kind.READ, Keys.COUNTED_AFTER_ONE),
    EVALSHA(-3, Kind.WRITE, Keys.COUNTED_AFTER_ONE),
    EVALSHA_RO(-3, Kind.READ, Keys.COUNTED_AFTER_ONE),
    FCALL(-3, Kind.WRITE, Keys.COUNTED_AFTER_ONE),
    FCALL_RO(-3, Kind.READ, Keys.COUNTED_AFTER_ONE),
    FUNCTION(-2, Kind.SERVER, Keys.NONE),
    SCRIPT(-2, Kind.SERVER, Keys.NONE),
    DISCARD(1, Kind.TRANSACTION, Keys.NONE),
    EXEC(1, Kind.TRANSACTION, Keys.NONE),
    MULTI(1, Kind.TRANSACTION, Keys.NONE),
    UNWATCH(1, Kind.TRANSACTION, Keys.NONE),
    WATCH(-2, Kind.TRANSACTION, Keys.ALL),

    // The connection.
    AUTH(-2, Kind.CONNECTION, Keys.NONE),
    CLIENT(-2, Kind.CONNECTION, Keys.NONE),
    COMMAND(-1, Kind.CONNECTION, Keys.NONE),
    ECHO(2, Kind.CONNECTION, Keys.NONE),
    HELLO(-1, Kind.CONNECTION, Keys.NONE),
    PING(-1, Kind.CONNECTION, Keys.NONE),
    QUIT(-1, Kind.CONNECTION, Keys.NONE),
    READONLY(1, Kind.CONNECTION, Keys.NONE),
    READWRITE(1, Kind.CONNECTION, Keys.NONE),
    RESET(1, Kind.CONNECTION, Keys.NONE),
    SELECT(2, Kind.CONNECTION, Keys.NONE),
    TIME(1, Kind.CONNECTION, Keys.NONE),

    // Publishing.
    PSUBSCRIBE(-2, Kind.PUBSUB, Keys.NONE),
    PUBLISH(3, Kind.PUBSUB, Keys.NONE),
    PUBSUB(-2, Kind.PUBSUB, Keys.NONE),
    PUNSUBSCRIBE(-1, Kind.PUBSUB, Keys.NONE),
    SPUBLISH(3, Kind.PUBSUB, Keys.FIRST),
    SSUBSCRIBE(-2, Kind.PUBSUB, Keys.ALL),
    SUBSCRIBE(-2, Kind.PUBSUB, Keys.NONE),
    SUNSUBSCRIBE(-1, Kind.PUBSUB, Keys.ALL),
    UNSUBSCRIBE(-1, Kind.PUBSUB, Keys.NONE),

    // The server.
    ACL(-2, Kind.SERVER, Keys.NONE),
    ASKING(1, Kind.SERVER, Keys.NONE),
    BGREWRITEAOF(1, Kind.SERVER, Keys.NONE),
    BGSAVE(-1, Kind.SERVER, Keys.NONE),
    CLUSTER(-2, Kind.SERVER, Keys.NONE),
    CONFIG(-2, Kind.SERVER, Keys.NONE),
    DEBUG(-2, Kind.SERVER, Keys.NONE),
    FAILOVER(-1, Kind.SERVER, Keys.NONE),
    INFO(-1, Kind.SERVER, Keys.NONE),
    LASTSAVE(1, Kind.SERVER, Keys.NONE),
    LATENCY(-2, Kind.SERVER, Keys.NONE),
    MIGRATE(-6, Kind.SERVER, Keys.NONE),
    MODULE(-2, Kind.SERVER, Keys.NONE),
    MONITOR(1, Kind.SERVER, Keys.NONE),
    PSYNC(-3, Kind.SERVER, Keys.NONE),
    REPLICAOF(3, Kind.SERVER, Keys.NONE),
    ROLE(1, Kind.SERVER, Keys.NONE),
    SAVE(1, Kind.SERVER, Keys.NONE),
    SHUTDOWN(-1, Kind.SERVER, Keys.NONE),
    SLAVEOF(3, Kind.SERVER, Keys.NONE),
    SLOWLOG(-2, Kind.SERVER, Keys.NONE),
    SWAPDB(3, Kind.SERVER, Keys.NONE),
    SYNC(1, Kind.SERVER, Keys.NONE),
    WAIT(3, Kind.SERVER, Keys.NONE),
    WAITAOF(4, Kind.SERVER, Keys.NONE);

    /** What a command does. A script counts as a write unless it is declared read-only. */
    public enum Kind {
        READ,
        WRITE,
        /** A write that waits for data. */
        BLOCKING,
        TRANSACTION,
        /** Needs no data: a {@code Session} answers it. */
        CONNECTION,
        PUBSUB,
        SERVER
    }

    private final String label = name().toLowerCase(Locale.ROOT);
    private final int arity;
    private final Kind kind;
    private final Keys keys;

    Command(int arity, Kind kind, Keys keys) {
        this.arity = arity;
        this.kind = kind;
        this.keys = keys;
    }

    /** Returns the name in lower case, as Redis's messages give it. */
    public String label() {
        return label;
    }

    /** Returns the number of arguments with the name, negated if there may be more. */
    public int arity() {
        return arity;
    }

    public boolean accepts(Request request) {
        return arity < 0 ? request.count() >= -arity : request.count() == arity;
    }

    public Kind kind() {
        return kind;
    }

    public boolean writes() {
        return kind == Kind.WRITE || kind == Kind.BLOCKING;
    }

    public Keys keys() {
        return keys;
    }
}
