package dev.ringway.examples.kafka;

import dev.ringway.placement.Placement;
import dev.ringway.placement.Placements;
import dev.ringway.placement.Topology;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.jspecify.annotations.Nullable;

/**
 * Set it as a producer's {@code partitioner.class}. When a topic grows to N partitions, each new one takes 1/N of the
 * keys and no other key moves. It needs no map, as Kafka agrees on the count and only ever adds partitions at the end.
 * It places keys otherwise than Kafka's own partitioner, so use it from a topic's start, in all its producers.
 */
public final class RingwayPartitioner implements Partitioner {
    private final Map<Integer, Placement> byCount = new ConcurrentHashMap<>();

    public RingwayPartitioner() {}

    @Override
    public int partition(
            String topic,
            @Nullable Object key,
            byte @Nullable [] keyBytes,
            @Nullable Object value,
            byte @Nullable [] valueBytes,
            Cluster cluster) {
        List<PartitionInfo> all = cluster.partitionsForTopic(topic);
        if (keyBytes == null) {
            List<PartitionInfo> available = cluster.availablePartitionsForTopic(topic);
            List<PartitionInfo> choice = available.isEmpty() ? all : available;
            return choice.get(ThreadLocalRandom.current().nextInt(choice.size()))
                    .partition();
        }
        // Counting a partition that is down too: a failure must not move keys.
        Placement jump = byCount.computeIfAbsent(all.size(), count -> Placements.jump(Topology.numbered(count)));
        return jump.ownerIndexAt(jump.keyHash().hash(keyBytes));
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
