package dev.ringway.bench.rebalance;

import java.io.IOException;
import java.util.List;

/** {@code ./benchmark rebalance [speed] [load] [scale]}. */
public final class Suite {
    private Suite() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> parts = args.length == 0 ? List.of("speed", "load", "scale") : List.of(args);
        if (parts.contains("speed")) {
            Speed.run();
        }
        if (parts.contains("load")) {
            UnderLoad.run();
        }
        if (parts.contains("scale")) {
            Scale.run();
        }
    }
}
