package dev.ringway.scenario;

import dev.ringway.ownership.Movement;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * A plan in bytes and seconds. Each node sends and receives at once, each at the full rate, and all nodes work at the
 * same time, so the busiest decides.
 *
 * @param nodes the busiest first
 * @param rate bytes a second, if it is known
 */
public record Transfer(List<Traffic> nodes, OptionalDouble rate) {
    /** One node's bytes. */
    public record Traffic(String node, double sent, double received) {
        public double busier() {
            return Math.max(sent, received);
        }
    }

    /** Works out the transfer where one copy of all the data takes {@code dataBytes}. */
    public static Transfer of(Movement movement, double dataBytes, OptionalDouble rate) {
        Map<String, Traffic> byNode = new TreeMap<>();
        for (Movement.Flow flow : movement.flows()) {
            double bytes = flow.share() * dataBytes * movement.after().replicas();
            byNode.merge(flow.from().name(), new Traffic(flow.from().name(), bytes, 0), Transfer::sum);
            byNode.merge(flow.to().name(), new Traffic(flow.to().name(), 0, bytes), Transfer::sum);
        }
        return new Transfer(
                byNode.values().stream()
                        .sorted(Comparator.comparingDouble(traffic -> -traffic.busier()))
                        .toList(),
                rate);
    }

    private static Traffic sum(Traffic a, Traffic b) {
        return new Traffic(a.node, a.sent + b.sent, a.received + b.received);
    }

    public double bytes() {
        return nodes.stream().mapToDouble(Traffic::sent).sum();
    }

    /** Returns how long a node is busy. The rate must be known. */
    public double seconds(Traffic traffic) {
        return traffic.busier() / rate.orElseThrow();
    }

    public double seconds() {
        return nodes.isEmpty() ? 0 : seconds(nodes.get(0));
    }
}
