package dev.ringway.bench.profiles;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.bench.Keys;
import dev.ringway.compat.Profiles;
import dev.ringway.hash.RedisSlots;
import dev.ringway.placement.Placement;
import dev.ringway.placement.Scheme;
import io.lettuce.core.cluster.SlotHash;
import org.apache.kafka.common.utils.Utils;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Redis Cluster's slot and Kafka's partition, each as a number. */
@OperationsPerInvocation(Keys.COUNT)
@SuppressWarnings("NullAway.Init") // JMH calls setUp.
public class Numbered extends Race {
    private Placement placement;

    @Setup
    public void setUp() {
        if (nodes == RedisSlots.COUNT) {
            placement = Profiles.of(Scheme.of("redis-cluster"));
            start(this::number, JedisClusterCRC16::getSlot);
        } else {
            placement = Profiles.of(Scheme.of("kafka").with("partitions", nodes));
            start(this::number, this::kafkaPartition);
        }
    }

    private int number(String key) {
        return placement.ownerIndexAt(placement.keyHash().hash(key));
    }

    // What the producer's StringSerializer and BuiltInPartitioner do between them.
    private int kafkaPartition(String key) {
        return Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % nodes;
    }

    @Benchmark
    public void ringway(Blackhole sink) {
        for (String key : keys) {
            sink.consume(number(key));
        }
    }

    @Benchmark
    public void jedis(Blackhole sink) {
        for (String key : keys) {
            sink.consume(JedisClusterCRC16.getSlot(key));
        }
    }

    @Benchmark
    public void lettuce(Blackhole sink) {
        for (String key : keys) {
            sink.consume(SlotHash.getSlot(key));
        }
    }

    @Benchmark
    public void kafka(Blackhole sink) {
        for (String key : keys) {
            sink.consume(kafkaPartition(key));
        }
    }
}
