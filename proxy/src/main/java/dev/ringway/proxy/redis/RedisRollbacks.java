package dev.ringway.proxy.redis;

import static dev.ringway.proxy.redis.RedisDialect.request;

import dev.ringway.net.resp.Frame;
import dev.ringway.proxy.server.Control;
import dev.ringway.proxy.server.Identity;
import dev.ringway.proxy.server.OwnKeys;
import dev.ringway.proxy.server.Rollbacks;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A server's identity, as {@code INFO} gives it and as one key keeps it. */
final class RedisRollbacks implements Rollbacks {
    private static final byte[] ROLE = request("INFO", "replication");
    // master_replid itself is also new when a first replica connects. Only a promotion puts it in the second place.
    private static final Pattern PROMOTION = Pattern.compile("master_replid2:(0*[1-9a-f]\\w*)");

    @Override
    public byte[] askRole() {
        return ROLE;
    }

    @Override
    public Identity withRole(Identity known, byte[] reply) {
        String info = new Frame(reply).text();
        if (!info.contains("role:")) {
            return known;
        }
        boolean replica = !info.contains("role:master");
        Matcher promotion = PROMOTION.matcher(info);
        return new Identity(
                known.run(), replica, !replica && promotion.find() ? promotion.group(1) : "", known.modern());
    }

    @Override
    public byte[] store(Identity identity, boolean replace) {
        String value = identity.run() + " " + identity.promotion();
        return replace ? request("SET", OwnKeys.RUN, value) : request("SET", OwnKeys.RUN, value, "NX");
    }

    @Override
    public @Nullable Identity stored(Control control) throws IOException {
        Frame reply = new Frame(control.call(request("GET", OwnKeys.RUN)));
        String[] words =
                reply.isError() || reply.isNull() ? new String[0] : reply.text().split(" ", -1);
        return words.length == 2 ? new Identity(words[0], false, words[1], true) : null;
    }
}
