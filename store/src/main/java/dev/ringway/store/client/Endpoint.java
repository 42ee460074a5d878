package dev.ringway.store.client;

import dev.ringway.net.resp.Frame;
import dev.ringway.net.transport.Address;
import dev.ringway.store.client.ServerException.Kind;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A link that outlasts a passing fault: it connects again, to the next of several addresses that serve the same keys. */
public final class Endpoint implements AutoCloseable {
    private static final Duration SILENCE = Duration.ofSeconds(15);
    private static final Duration RETRYING = Duration.ofSeconds(20);
    private static final long PAUSE_MILLIS = 200;

    private final List<Address> addresses;
    private final Login login;
    private final Consumer<RedisLink> greeting;
    private @Nullable RedisLink link;
    private int connects;

    /**
     * Connects, trying each address once.
     *
     * @param greeting prepares each new link, and throws a {@link ServerException} if it leads to the wrong server
     */
    public Endpoint(List<Address> addresses, Login login, Consumer<RedisLink> greeting) {
        this.addresses = addresses;
        this.login = login;
        this.greeting = greeting;
        while (link == null) {
            try {
                link = connect();
            } catch (ServerException e) {
                if (!e.mayPass() || connects == addresses.size()) {
                    throw e;
                }
            }
        }
    }

    private RedisLink connect() {
        RedisLink next = RedisLink.open(addresses.get(connects++ % addresses.size()), login, SILENCE);
        try {
            greeting.accept(next);
            return next;
        } catch (ServerException e) {
            next.close();
            throw e;
        }
    }

    /** Runs work, and again on a new link after each passing fault. One that does not pass is thrown as lasting. */
    public <T> T attempt(Function<RedisLink, T> work) {
        Long deadline = null;
        while (true) {
            try {
                link = link == null ? connect() : link;
                return work.apply(link);
            } catch (ServerException e) {
                close();
                if (!e.mayPass()) {
                    throw e;
                }
                deadline = deadline == null ? System.nanoTime() + RETRYING.toNanos() : deadline;
                if (System.nanoTime() - deadline > 0) {
                    throw new ServerException(Kind.LASTING, String.valueOf(e.getMessage()));
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PAUSE_MILLIS));
            }
        }
    }

    /** Returns by how many milliseconds the server's clock is surely ahead of this machine's. */
    public long clockAhead() {
        return attempt(on -> {
            long before = System.currentTimeMillis();
            List<Frame> time = on.call("TIME").items();
            long after = System.currentTimeMillis();
            long there = time.get(0).integer() * 1000 + time.get(1).integer() / 1000;
            return there - Math.max(before, Math.min(after, there));
        });
    }

    @Override
    public void close() {
        if (link != null) {
            link.close();
            link = null;
        }
    }
}
