package dev.ringway.bench.rebalance;

import java.util.Base64;
import java.util.SplittableRandom;
import redis.clients.jedis.ClusterPipeline;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisCluster;

/** The keys that every contestant holds. */
final class Dataset {
    private static final int RANDOM_BYTES = 75;
    private static final int BATCH = 5000;
    private static final int PATIENCE_MILLIS = 60_000;

    private Dataset() {}

    static String key(int number) {
        return "key:" + number;
    }

    /** Returns 100 characters that do not compress. */
    static String value(SplittableRandom random) {
        byte[] bytes = new byte[RANDOM_BYTES];
        random.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }

    @SuppressWarnings("deprecation") // Its successor cannot be told a timeout as briefly.
    static void load(int port, int keys) {
        SplittableRandom random = new SplittableRandom(1);
        try (JedisCluster cluster = new JedisCluster(new HostAndPort("127.0.0.1", port), PATIENCE_MILLIS)) {
            for (int first = 0; first < keys; first += BATCH) {
                try (ClusterPipeline pipeline = cluster.pipelined()) {
                    for (int number = first; number < first + BATCH; number++) {
                        pipeline.set(key(number), value(random));
                    }
                }
            }
        }
    }
}
