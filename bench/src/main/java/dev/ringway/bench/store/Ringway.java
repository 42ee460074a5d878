package dev.ringway.bench.store;

import dev.ringway.bench.store.RespLoad.Target;
import dev.ringway.plan.SlotTable;
import dev.ringway.testing.LocalCluster;
import dev.ringway.testing.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Our store, as {@code ringway up} runs it.
 *
 * @param forwards whether clients send any key to any node, and not each to its coordinator
 */
record Ringway(LocalCluster cluster, boolean forwards) implements Contender {
    static Ringway start() {
        return new Ringway(new LocalCluster(3).atFullSpeed().up(), false);
    }

    Ringway withPlainClients() {
        return new Ringway(cluster, true);
    }

    @Override
    public String name() {
        return "Ringway";
    }

    @Override
    public void run(Tally tally) {
        List<Target> targets = new ArrayList<>();
        try (RespClient client = cluster.client(1)) {
            for (Object run : list(client.call("cluster", "slots"))) {
                long first = (Long) list(run).get(0);
                long last = (Long) list(run).get(1);
                long port = (Long) list(list(run).get(2)).get(1);
                Predicate<byte[]> takes = key -> {
                    int slot = SlotTable.slotOf(key);
                    return slot >= first && slot <= last;
                };
                if (tally.load.keys() > 1 || takes.test(tally.load.key(0))) {
                    targets.add(new Target((int) port, forwards || tally.isFilling() ? key -> true : takes));
                }
            }
        }
        RespLoad.run(tally, targets, false);
    }

    private static List<?> list(@Nullable Object reply) {
        return (List<?>) Objects.requireNonNull(reply);
    }

    @Override
    public List<Long> pids() {
        return Stream.of(1, 2, 3).map(cluster::pid).toList();
    }

    @Override
    public void close() {
        cluster.close();
    }
}
