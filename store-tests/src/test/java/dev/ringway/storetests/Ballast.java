package dev.ringway.storetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.testing.RespClient;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Keys that are written once, all over the slots, and must outlast every change. Their values do not compress. */
record Ballast(String prefix, int keys, int valueBytes) {
    private static final int BATCH_BYTES = 200_000;

    void write(RespClient client) {
        for (List<Integer> batch : batches()) {
            assertThat(client.pipeline(batch.stream()
                            .map(key -> List.of("set", prefix + key, value(key)))
                            .toList()))
                    .containsOnly("OK");
        }
    }

    void verify(RespClient client) {
        for (List<Integer> batch : batches()) {
            List<?> found = client.pipeline(
                    batch.stream().map(key -> List.of("get", prefix + key)).toList());
            assertThat(batch.stream().filter(key -> !value(key).equals(found.get(key - batch.get(0)))))
                    .as("the keys of %s that are lost or wrong", prefix)
                    .isEmpty();
        }
    }

    private List<List<Integer>> batches() {
        int size = Math.max(1, BATCH_BYTES / valueBytes);
        return IntStream.iterate(0, first -> first < keys, first -> first + size)
                .mapToObj(first -> IntStream.range(first, Math.min(keys, first + size))
                        .boxed()
                        .toList())
                .toList();
    }

    private String value(int key) {
        byte[] bytes = new byte[valueBytes * 3 / 4];
        new SplittableRandom(key).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
