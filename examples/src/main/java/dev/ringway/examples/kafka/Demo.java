package dev.ringway.examples.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.utils.Utils;

/** {@code Demo [FROM TO]} counts the keys that change partition when a topic grows. It needs no broker. */
public final class Demo {
    public static final String TOPIC = "orders";

    private static final int KEYS = 100_000;

    private Demo() {}

    public static void main(String[] args) {
        if (!String.join(" ", args).matches("|[1-9]\\d{0,3} [1-9]\\d{0,3}")) {
            System.err.println("give the partitions before and after, each from 1 to 9999, such as 11 12");
            System.exit(2);
        }
        int from = args.length == 2 ? Integer.parseInt(args[0]) : 11;
        int to = args.length == 2 ? Integer.parseInt(args[1]) : 12;
        Cluster before = withPartitions(from);
        Cluster after = withPartitions(to);
        int ours = 0;
        int kafkas = 0;
        try (RingwayPartitioner partitioner = new RingwayPartitioner()) {
            for (int i = 0; i < KEYS; i++) {
                byte[] key = ("customer:" + i).getBytes(UTF_8);
                int earlier = partitioner.partition(TOPIC, key, key, null, null, before);
                ours += earlier == partitioner.partition(TOPIC, key, key, null, null, after) ? 0 : 1;
                int hash = Utils.toPositive(Utils.murmur2(key));
                kafkas += hash % from == hash % to ? 0 : 1;
            }
        }
        System.out.printf(
                "From %d to %d partitions, %.1f%% of the keys move. With Kafka's own partitioner, %.1f%% do.%n",
                from, to, 100.0 * ours / KEYS, 100.0 * kafkas / KEYS);
    }

    /** Returns what a producer knows of a topic with that many partitions. */
    public static Cluster withPartitions(int count) {
        Node[] broker = {new Node(0, "127.0.0.1", 9092)};
        List<PartitionInfo> partitions = IntStream.range(0, count)
                .mapToObj(partition -> new PartitionInfo(TOPIC, partition, broker[0], broker, broker))
                .toList();
        return new Cluster("example", List.of(broker), partitions, Set.of(), Set.of());
    }
}
