package dev.ringway.proxy.redis;

import dev.ringway.net.command.Command;
import dev.ringway.net.resp.Request;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What Redis answers to a read when none of its keys exists. */
final class Misses {
    private static final byte[] NIL = Bytes.of("$-1\r\n");
    private static final byte[] NULL = Bytes.of("_\r\n");
    private static final byte[] ZERO = Bytes.of(":0\r\n");
    private static final byte[] NO_KEY = Bytes.of(":-2\r\n");
    private static final byte[] NO_TYPE = Bytes.of("+none\r\n");
    private static final byte[] NO_TEXT = Bytes.of("$0\r\n\r\n");
    private static final byte[] NO_ITEMS = Bytes.of("*0\r\n");
    private static final byte[] NO_PAIRS = Bytes.of("%0\r\n");
    private static final byte[] NO_MEMBERS = Bytes.of("~0\r\n");
    private static final byte[] LAST_PAGE = Bytes.of("*2\r\n$1\r\n0\r\n*0\r\n");

    private Misses() {}

    static byte[] nil(boolean resp3) {
        return resp3 ? NULL : NIL;
    }

    /** Returns null for a command that has no plain miss. */
    static byte @Nullable [] of(Command command, Request request, boolean resp3) {
        int extras = request.count() - 2;
        return switch (command) {
            case GET, HGET, LINDEX, ZSCORE, GEODIST, DUMP -> nil(resp3);
            case ZRANK, ZREVRANK, LPOS -> extras == 1 ? nil(resp3) : null;
            case HRANDFIELD, SRANDMEMBER, ZRANDMEMBER -> extras == 0 ? nil(resp3) : NO_ITEMS;
            case EXISTS, TOUCH, STRLEN, GETBIT, BITCOUNT, PFCOUNT, HEXISTS, HLEN, HSTRLEN, LLEN, XLEN -> ZERO;
            case SCARD, SISMEMBER, SINTERCARD, ZCARD, ZCOUNT, ZLEXCOUNT, ZINTERCARD -> ZERO;
            case TTL, PTTL, EXPIRETIME, PEXPIRETIME -> NO_KEY;
            case TYPE -> NO_TYPE;
            case GETRANGE, SUBSTR -> NO_TEXT;
            case HKEYS, HVALS, LRANGE, XRANGE, XREVRANGE, SORT_RO, ZDIFF, ZINTER, ZUNION -> NO_ITEMS;
            case ZRANGE, ZRANGEBYLEX, ZRANGEBYSCORE, ZREVRANGE, ZREVRANGEBYLEX, ZREVRANGEBYSCORE -> NO_ITEMS;
            case GEOSEARCH, GEORADIUS_RO, GEORADIUSBYMEMBER_RO -> NO_ITEMS;
            case HGETALL -> resp3 ? NO_PAIRS : NO_ITEMS;
            case SMEMBERS, SDIFF, SINTER, SUNION -> resp3 ? NO_MEMBERS : NO_ITEMS;
            case HSCAN, SSCAN, ZSCAN -> LAST_PAGE;
            case HMGET, ZMSCORE, GEOHASH -> each(extras, resp3, RespWriter::nil);
            case GEOPOS -> each(extras, resp3, RespWriter::nilArray);
            case SMISMEMBER -> each(extras, resp3, out -> out.integer(0));
            default -> null;
        };
    }

    private static byte[] each(int count, boolean resp3, Consumer<RespWriter> item) {
        RespWriter out = new RespWriter(new Bytes(), resp3).array(count);
        for (int i = 0; i < count; i++) {
            item.accept(out);
        }
        return out.toArray();
    }
}
