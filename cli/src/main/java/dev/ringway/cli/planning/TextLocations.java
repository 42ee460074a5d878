package dev.ringway.cli.planning;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Placed;
import dev.ringway.placement.Placement;

/** Lines of key, tab and owners. Keys pass through as bytes, and nothing is allocated for one. */
final class TextLocations implements Locations {
    private final Placement placement;
    private final Console.Output out;
    private final int[] owners;
    private final byte[][] names;
    private final int longestSuffix;
    private byte[] buffer = new byte[1 << 18];
    private int size;

    TextLocations(Placed placed, Console.Output out) {
        this.placement = placed.placement();
        this.out = out;
        owners = new int[placed.replicas()];
        names = placement.topology().nodes().stream()
                .map(node -> node.name().getBytes(UTF_8))
                .toArray(byte[][]::new);
        int longestName = 0;
        for (byte[] name : names) {
            longestName = Math.max(longestName, name.length);
        }
        longestSuffix = owners.length * (longestName + 1) + 1;
    }

    @Override
    public void accept(byte[] key, int offset, int length, double weight) {
        placement.replicaIndexesAt(placement.keyHash().hash(key, offset, length), owners);
        if (size + length + longestSuffix > buffer.length) {
            flush();
            buffer = length + longestSuffix > buffer.length ? new byte[length + longestSuffix] : buffer;
        }
        append(key, offset, length);
        for (int i = 0; i < owners.length; i++) {
            buffer[size++] = (byte) (i == 0 ? '\t' : ',');
            append(names[owners[i]], 0, names[owners[i]].length);
        }
        buffer[size++] = '\n';
    }

    private void append(byte[] bytes, int offset, int length) {
        System.arraycopy(bytes, offset, buffer, size, length);
        size += length;
    }

    @Override
    public void flush() {
        out.write(buffer, 0, size);
        size = 0;
    }

    @Override
    public void finish() {
        flush();
    }
}
