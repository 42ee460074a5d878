package dev.ringway.examples.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RingwayPartitionerTest {
    private static final int KEYS = 20_000;

    private static MockProducer<String, String> producer(int partitions) {
        Partitioner configured = new ProducerConfig(Map.of(
                        "bootstrap.servers", "127.0.0.1:9092",
                        "key.serializer", StringSerializer.class.getName(),
                        "value.serializer", StringSerializer.class.getName(),
                        "partitioner.class", RingwayPartitioner.class.getName()))
                .getConfiguredInstance("partitioner.class", Partitioner.class);
        return new MockProducer<>(
                Demo.withPartitions(partitions), true, configured, new StringSerializer(), new StringSerializer());
    }

    private static int send(MockProducer<String, String> producer, String key)
            throws InterruptedException, ExecutionException {
        return producer.send(new ProducerRecord<>(Demo.TOPIC, key, "value"))
                .get()
                .partition();
    }

    @ParameterizedTest
    @CsvSource({"1,2", "11,12", "12,20"})
    void keysMoveOnlyToTheNewPartitions(int from, int to) throws Exception {
        try (var before = producer(from);
                var after = producer(to)) {
            int moved = 0;
            for (int i = 0; i < KEYS; i++) {
                int now = send(after, "customer:" + i);
                if (now != send(before, "customer:" + i)) {
                    assertThat(now).isBetween(from, to - 1);
                    moved++;
                }
            }
            assertThat(moved).isCloseTo(KEYS * (to - from) / to, withinPercentage(8));
        }
    }

    @Test
    void aRecordWithNoKeyGoesToAnyPartition() throws Exception {
        try (var producer = producer(3)) {
            assertThat(send(producer, null)).isBetween(0, 2);
        }
    }
}
