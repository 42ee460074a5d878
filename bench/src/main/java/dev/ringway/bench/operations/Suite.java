package dev.ringway.bench.operations;

import java.util.List;

/** {@code ./benchmark operations [transfer] [hashes]}. */
public final class Suite {
    private Suite() {}

    public static void main(String[] args) {
        List<String> parts = args.length == 0 ? List.of("transfer", "hashes") : List.of(args);
        if (parts.contains("transfer")) {
            Transfer.run();
        }
        if (parts.contains("hashes")) {
            LargeHash.run();
        }
    }
}
