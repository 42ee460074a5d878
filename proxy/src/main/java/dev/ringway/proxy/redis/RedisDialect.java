package dev.ringway.proxy.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.resp.ReplyScanner;
import dev.ringway.net.resp.RespWriter;
import dev.ringway.net.wire.Bytes;
import dev.ringway.proxy.config.PoolConfig;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Dialect;
import dev.ringway.proxy.server.HintStore;
import dev.ringway.proxy.server.Identity;
import dev.ringway.proxy.server.NoticeStore;
import dev.ringway.proxy.server.OwnKeys;
import dev.ringway.proxy.server.Rollbacks;
import dev.ringway.proxy.server.Sweep;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the proxy itself talks to Redis and Valkey. */
public final class RedisDialect implements Dialect {
    private static final Pattern RUN_ID = Pattern.compile("run_id:(\\w+)");
    private static final Pattern OLD = Pattern.compile("redis_version:[1-5]\\.");
    private static final byte[] PING = request("PING");
    // PEXPIRE's option LT would do, but only from Redis 7.
    private static final String SHORTEN = "local left = redis.call('pttl', KEYS[1])"
            + " if left == -1 or left > ARGV[1] * 1000 then redis.call('expire', KEYS[1], ARGV[1]) end";

    private final Rollbacks rollbacks = new RedisRollbacks();
    private final HintStore hints = new RedisHints();

    static byte[] request(String... arguments) {
        return new RespWriter().bulks(arguments).toArray();
    }

    /** Sends a request, and throws if it is answered with an error. */
    static Frame call(Control server, byte[] request) throws IOException {
        byte[] reply = server.call(request);
        if (new Frame(reply).isError()) {
            throw new Control.Refusal(complaint(reply));
        }
        return new Frame(reply);
    }

    // An unknown command is quoted with its arguments, which could be the password.
    static String complaint(byte[] reply) {
        return Control.words(reply).replaceFirst(", with args.*", "");
    }

    @Override
    public Framer newFramer() {
        return new ReplyScanner()::scan;
    }

    @Override
    public List<byte[]> greeting(PoolConfig.Connecting settings, boolean resp3) {
        List<byte[]> requests = new ArrayList<>();
        if (!settings.password().isEmpty()) {
            RespWriter auth =
                    new RespWriter().array(settings.user().isEmpty() ? 2 : 3).bulk("AUTH");
            if (!settings.user().isEmpty()) {
                auth.bulk(settings.user().getBytes(UTF_8));
            }
            requests.add(auth.bulk(settings.password().getBytes(UTF_8)).toArray());
        }
        if (settings.database() != 0) {
            requests.add(request("SELECT", Integer.toString(settings.database())));
        }
        if (resp3) {
            requests.add(request("HELLO", "3"));
        }
        requests.add(PING);
        requests.add(request("INFO", "server"));
        requests.add(rollbacks.askRole());
        return requests;
    }

    @Override
    public Identity identity(List<byte[]> replies) throws IOException {
        for (byte[] reply : replies.subList(0, replies.size() - 2)) {
            String words = complaint(reply);
            if (words.startsWith("LOADING") || words.startsWith("BUSY")) {
                throw new IOException(words);
            }
            // As in twemproxy, a password that the server does not want is no fault. One that cannot save still reads.
            if (reply[0] == '-' && !words.matches("MISCONF .*|ERR .*(without any password|no password is set).*")) {
                throw new Control.Refusal("it refuses the proxy: " + words);
            }
        }
        String info = new Frame(replies.get(replies.size() - 2)).text();
        Matcher id = RUN_ID.matcher(info);
        return rollbacks.withRole(
                new Identity(
                        id.find() ? id.group(1) : "",
                        false,
                        "",
                        !OLD.matcher(info).find()),
                replies.get(replies.size() - 1));
    }

    @Override
    public boolean isCrowded(byte[] reply) {
        return Bytes.startsWith(reply, 0, reply.length, "-ERR max number of clients");
    }

    @Override
    public Rollbacks rollbacks() {
        return rollbacks;
    }

    @Override
    public HintStore hints() {
        return hints;
    }

    @Override
    public List<byte[]> sweepTrial() {
        return List.of(request("SCAN", "0", "COUNT", "1"), delete(Bytes.of(OwnKeys.ASIDE)));
    }

    @Override
    public NoticeStore notices() {
        return new RedisNotices();
    }

    @Override
    public byte[] ping() {
        return PING;
    }

    @Override
    public byte[] delete(byte[] key) {
        return new RespWriter().array(2).bulk("UNLINK").bulk(key).toArray();
    }

    @Override
    public byte[] shortenLife(byte[] key, int seconds) {
        return request("EVAL", SHORTEN, "1", Bytes.text(key, 0, key.length), Integer.toString(seconds));
    }

    @Override
    public boolean isError(byte[] bytes, int from, int to) {
        return new Frame(bytes, from, to).isError();
    }

    @Override
    public byte[] error(String message) {
        return new RespWriter().error("ERR " + message).toArray();
    }

    @Override
    public void sweep(Control control, Sweep sweep) throws IOException {
        String cursor = "0";
        do {
            Frame reply = new Frame(control.call(request("SCAN", cursor, "COUNT", "500")));
            if (reply.isError()
                    && new Frame(control.call(request("DBSIZE"))).text().equals("0")) {
                return;
            }
            if (reply.isError()) {
                throw new Control.Refusal("it refuses to list its keys: " + complaint(reply.toArray()));
            }
            List<Frame> page = reply.items();
            cursor = page.get(0).text();
            List<Frame> keys = page.get(1).items();
            control.delete(
                    keys.stream()
                            .map(key -> Bytes.of(key.text()))
                            .filter(sweep.doomed())
                            .toList(),
                    null);
            sweep.pace(keys.size());
        } while (!cursor.equals("0"));
    }
}
