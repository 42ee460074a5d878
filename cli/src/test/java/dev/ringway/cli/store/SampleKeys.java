package dev.ringway.cli.store;

import dev.ringway.store.transfer.Onlooker;
import dev.ringway.testing.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Strings, hashes and deadlines for a transfer to carry. */
final class SampleKeys {
    static final long FAR_OFF = 7_258_118_400_000L;
    static final int KEYS = 5000;

    private SampleKeys() {}

    private static List<Object> write(int key) {
        return switch (key % 3) {
            case 0 -> List.of("set", "k" + key, key);
            case 1 -> List.of("set", "k" + key, "v".repeat(key % 300), "pxat", FAR_OFF + key);
            default -> List.of("hset", "k" + key, "a", key, "b", "x".repeat(key % 50));
        };
    }

    static void fill(RespClient server) {
        server.pipeline(IntStream.range(0, KEYS).mapToObj(SampleKeys::write).toList());
    }

    static List<@Nullable Object> contents(RespClient server) {
        List<List<String>> reads = new ArrayList<>();
        for (int key = 0; key < KEYS; key++) {
            reads.add(List.of(key % 3 == 2 ? "hgetall" : "get", "k" + key));
            reads.add(List.of("pexpiretime", "k" + key));
        }
        return server.pipeline(reads);
    }

    /** Returns an onlooker that passes on progress, and counts the keys that are left out. */
    static Onlooker onlooker(LongConsumer progress, AtomicInteger leftOut) {
        return new Onlooker() {
            @Override
            public void reached(long bytes) {
                progress.accept(bytes);
            }

            @Override
            public void leftOut(byte[] key, String reason) {
                leftOut.incrementAndGet();
            }
        };
    }

    /** Returns progress that causes a fault at the middle key, and so with requests in flight. */
    static LongConsumer halfway(Runnable fault) {
        AtomicInteger keys = new AtomicInteger();
        return bytes -> {
            if (keys.incrementAndGet() == KEYS / 2) {
                fault.run();
            }
        };
    }
}
