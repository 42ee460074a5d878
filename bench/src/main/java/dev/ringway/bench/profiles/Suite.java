package dev.ringway.bench.profiles;

import dev.ringway.bench.Contest;
import dev.ringway.bench.Contest.Run;
import dev.ringway.bench.Keys;
import java.util.List;

/** {@code ./benchmark profiles [PATTERN]}. */
public final class Suite {
    private Suite() {}

    public static void main(String[] args) {
        Contest contest = new Contest(args);
        Run ketama = Run.of("Ketama", Ketama.class, "ringway");
        Run spymemcached = Run.of("spymemcached", Ketama.class, "spymemcached");
        Run slot = Run.of("Redis slot", Numbered.class, "ringway");
        Run jedis = Run.of("Jedis", Numbered.class, "jedis");
        Run replicas = Run.of("Cassandra replicas", Cassandra.class, "ringway");
        Run driver = Run.of("the DataStax driver", Cassandra.class, "driver");
        Run partition = Run.of("Kafka partition", Numbered.class, "ringway");
        Run kafka = Run.of("kafka-clients", Numbered.class, "kafka");
        contest.row(ketama, spymemcached, "3 / 4 / 5×");
        contest.row(slot, jedis, "2.5×", List.of(16_384));
        contest.row(slot, Run.of("Lettuce", Numbered.class, "lettuce"), "2.5×", List.of(16_384));
        contest.row(replicas, driver, "3 / 6 / 8×");
        contest.row(partition, kafka, "ahead", List.of(100));
        for (Keys shape : List.of(Keys.UUIDS, Keys.LONG, Keys.NON_ASCII)) {
            rowOfShape(contest, shape, ketama, spymemcached, 100);
            rowOfShape(contest, shape, slot, jedis, 16_384);
            rowOfShape(contest, shape, replicas, driver, 100);
            rowOfShape(contest, shape, partition, kafka, 100);
        }
        contest.print();
    }

    private static void rowOfShape(Contest contest, Keys shape, Run ours, Run peer, int nodes) {
        String keys = shape == Keys.UUIDS ? "UUID" : shape == Keys.LONG ? "long" : "non-ASCII";
        contest.row(
                Run.of(ours.label() + ", " + keys + " keys", ours.benchmarks(), ours.method())
                        .with("shape", shape),
                peer.with("shape", shape),
                "",
                List.of(nodes));
    }
}
