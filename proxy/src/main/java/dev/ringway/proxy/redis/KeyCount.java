package dev.ringway.proxy.redis;

import dev.ringway.net.resp.Frame;
import dev.ringway.proxy.route.Part;
import dev.ringway.proxy.route.Plan;
import dev.ringway.proxy.server.OwnKeys;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The number of keys in a pool: each server's size, less the proxy's own keys. */
record KeyCount(List<Part> sizes, List<Part> own) {
    private static final byte[] DBSIZE = RedisDialect.request("DBSIZE");
    private static final byte[] OWN = RedisDialect.request(
            Stream.concat(Stream.of("EXISTS"), OwnKeys.LASTING.stream()).toArray(String[]::new));

    /** Adds its requests to an empty plan, or returns null if the client must wait. */
    static @Nullable KeyCount ask(Plan plan) {
        if (!plan.addEverywhere(DBSIZE)) {
            return null;
        }
        return new KeyCount(List.copyOf(plan.parts()), plan.mayKeepOwnKeys() ? plan.askAlso(OWN) : List.of());
    }

    /** Returns the reply of a server that gave no size. */
    Optional<byte[]> failure() {
        return sizes.stream()
                .map(Part::reply)
                .filter(reply -> !new Frame(reply).isInteger())
                .findFirst();
    }

    long total() {
        return Math.max(0, sum(sizes) - sum(own));
    }

    // A user that may not ask for the proxy's keys could not have stored them.
    private static long sum(List<Part> parts) {
        return parts.stream()
                .map(part -> new Frame(part.reply()))
                .filter(Frame::isInteger)
                .mapToLong(Frame::integer)
                .sum();
    }
}
