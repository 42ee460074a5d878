package dev.ringway.scenario.workload;

import dev.ringway.hash.KeyHash;
import dev.ringway.ownership.KeyConsumer;
import dev.ringway.placement.PlacementException;
import java.util.Arrays;

/** Sums weights by key. The keys lie end to end in one array, in a quarter of the memory that a map would take. */
final class KeyCounts implements KeyConsumer {
    static final int MAX_KEYS = 20_000_000;
    private static final int MAX_BYTES = 1 << 30;

    private byte[] bytes = new byte[1 << 12];
    // Key i lies from starts[i] up to starts[i + 1].
    private int[] starts = new int[65];
    private double[] weights = new double[64];
    // A key's number plus one, or 0 where free.
    private int[] table = new int[128];
    private int size;
    private double total;

    @Override
    public void accept(byte[] key, int offset, int length, double weight) {
        int entry = find(key, offset, length);
        if (table[entry] == 0) {
            append(key, offset, length);
            table[entry] = size;
        }
        weights[table[entry] - 1] += weight;
        total += weight;
        if (size == weights.length) {
            grow();
        }
    }

    private int find(byte[] key, int offset, int length) {
        int mask = table.length - 1;
        int entry = (int) KeyHash.xxh3().hash(key, offset, length) & mask;
        while (table[entry] != 0
                && !Arrays.equals(
                        bytes, starts[table[entry] - 1], starts[table[entry]], key, offset, offset + length)) {
            entry = (entry + 1) & mask;
        }
        return entry;
    }

    private void append(byte[] key, int offset, int length) {
        int end = starts[size] + length;
        if (size == MAX_KEYS || end > MAX_BYTES) {
            throw new PlacementException(
                    "a simulation takes up to " + MAX_KEYS + " distinct keys, of 1 GiB together; give it a sample");
        }
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, 2L * end));
        }
        System.arraycopy(key, offset, bytes, starts[size], length);
        starts[++size] = end;
    }

    private void grow() {
        weights = Arrays.copyOf(weights, 2 * size);
        starts = Arrays.copyOf(starts, 2 * size + 1);
        table = new int[4 * size];
        for (int key = 0; key < size; key++) {
            table[find(bytes, starts[key], starts[key + 1] - starts[key])] = key + 1;
        }
    }

    int size() {
        return size;
    }

    double total() {
        return total;
    }

    void replay(KeyConsumer consumer) {
        for (int key = 0; key < size; key++) {
            consumer.accept(bytes, starts[key], starts[key + 1] - starts[key], weights[key]);
        }
    }
}
